// The contracts in jobs/ are ports of real scrapers. This script runs each against a loopback server that serves the
// scraper's saved page, and compares the values with the scraper's own output.
// Usage: npx tsx test/measure/jobs.ts FOLDER [NAME]. With NAME, it prints that port's fields.
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { checkUrl, listJobs, loadContract } from '../../library/library';

const [folder, shown] = process.argv.slice(2);
const PORTS = new URL('jobs/', import.meta.url);
const ORIGIN = /https?:\/\/[\w.-]+/g;
/**
 * Fields that the original scraper computes in its own code and does not read from the page: short names, flags and
 * type codes.
 */
const COMPUTED_FIELDS = /^(?:case_name_shorts|blocked_statuses|date_filed_is_approximate|types)$/;
/** The days on which the pages were saved, for the jobs that filter by the date. */
const CLOCKS = { 'meetings-chi_development_fund': '2021-01-06', 'meetings-il_criminal_justice': '2024-07-16T05:00Z' };

/**
 * Returns the paths of a job's page and expected output. They are either NAME/page.* and NAME/expected.json (then
 * page2.* and expected2.json, and so on), or NAME.html and NAME.json.
 */
function filesOf(name, index) {
  const jobFolder = join(folder, name);
  if (!existsSync(jobFolder)) return { page: `${jobFolder}.html`, output: `${jobFolder}.json`, isExact: false };
  const number = index === 0 ? '' : index + 1;
  const page = readdirSync(jobFolder).find((file) => file.startsWith(`page${number}.`));
  return { page: join(jobFolder, page), output: join(jobFolder, `expected${number}.json`), isExact: true };
}

/**
 * Collapses whitespace. Our values have no blank lines or repeated spaces, but some of the original scrapers keep them.
 */
function normalized(written) {
  return written.replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' ')).trim();
}

/**
 * Serialises a value for comparison. Expected outputs in NAME.json files have names in title case and times in minutes.
 */
function serialize(name, value, { isOurs, isExact }) {
  if (!isExact && name.endsWith('_time') && isOurs) return JSON.stringify(value / 60);
  // The expected outputs omit keys that have no value.
  const json = JSON.stringify(value, (_, inner) => {
    if (typeof inner === 'string') return normalized(inner);
    if (inner?.constructor !== Object) return inner;
    return Object.entries(inner)
      .filter(([, each]) => each !== null)
      .toSorted(([a], [b]) => (a < b ? -1 : 1));
  });
  return !isExact && /^(?:case_names|dispositions)$/.test(name) ? json?.toLowerCase() : json;
}

function differences(theirs, ours, isExact) {
  return Object.keys(theirs)
    .filter((name) => isExact || !COMPUTED_FIELDS.test(name))
    .filter(
      (name) =>
        serialize(name, theirs[name], { isOurs: false, isExact }) !==
        serialize(name, ours[name], { isOurs: true, isExact }),
    )
    .map((name) => ({ name, theirs: JSON.stringify(theirs[name]), ours: JSON.stringify(ours[name]) }));
}

/**
 * Compares each expected record with our most similar unmatched record, because the original scrapers sort their
 * output.
 */
function compareRecords(expected, records, isExact) {
  const unmatched = [...records];
  const found = expected.flatMap((theirs) => {
    const distance = (ours) => differences(theirs, ours, isExact).length;
    const [closest] = unmatched.toSorted((a, b) => distance(a) - distance(b));
    unmatched.splice(unmatched.indexOf(closest), 1);
    return differences(theirs, closest ?? {}, isExact);
  });
  return { found, extra: unmatched.length };
}

function compare(expected, fields, list, isExact) {
  if (Array.isArray(expected)) return compareRecords(expected, fields[list] ?? [], isExact);
  const { [list]: records = [], ...values } = expected;
  const { found, extra } = compareRecords(records, fields[list] ?? [], isExact);
  return { found: [...differences(values, fields, isExact), ...found], extra };
}

function report(label, { status, findings, ...result }, { output, isExact }) {
  const fields = result.fields ?? result.partial?.fields ?? {};
  const list = ['opinions', 'cases', 'meetings', 'lots'].find((name) => name in fields);
  const { found, extra } = existsSync(output)
    ? compare(JSON.parse(readFileSync(output, 'utf8')), fields, list, isExact)
    : ({} as any);
  const verdict = found ? `${found.length} values differ, ${extra} records more` : 'no output to compare with';
  console.log(`${label}: ${status}, ${fields[list]?.length ?? 1} records, ${verdict}`);
  for (const { severity, code, message } of findings.slice(0, 5)) console.log(`  ${severity} ${code} ${message}`);
  for (const each of found ?? []) {
    const at = Math.max(
      0,
      Array.from(each.theirs, (letter, index) => letter === each.ours?.[index]).indexOf(false) - 30,
    );
    console.log(`  ${each.name}: ${each.theirs.slice(at, at + 90)} <> ${each.ours?.slice(at, at + 90)}`);
  }
  if (shown) console.log(JSON.stringify(fields));
}

async function main() {
  let served = '';
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (shown) console.log(`${request.method} ${request.url} ${body}`);
    response.setHeader('content-type', served.endsWith('.json') ? 'application/json' : 'text/html');
    response.end(readFileSync(served));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const loopbackOrigin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  // Every origin in the contracts is replaced by the loopback server, so no real host is contacted.
  const copies = mkdtempSync(join(tmpdir(), 'ports-'));
  const sourceOf = (file) => readFileSync(new URL(file, PORTS), 'utf8');
  for (const file of readdirSync(PORTS))
    writeFileSync(join(copies, file), sourceOf(file).replace(ORIGIN, loopbackOrigin));

  for (const file of readdirSync(PORTS).filter((each) => each.startsWith(shown ?? '') && each.includes('.extract.'))) {
    const name = file.replace('.extract.yaml', '');
    const [origin] = sourceOf(file).match(ORIGIN) ?? [loopbackOrigin];
    const contract = loadContract(join(copies, file));
    const jobs = listJobs(contract);
    for (const [index, job] of (jobs.length > 0 ? jobs : [undefined]).entries()) {
      const files = filesOf(name, index);
      served = files.page;
      const options = { job, now: CLOCKS[name], env: { KEY: 'a-key-for-the-stand-in' }, delay: 0 };
      const result = await (/^url:/m.test(sourceOf(file))
        ? checkUrl(contract, options)
        : checkUrl(loopbackOrigin, contract, options));
      report(
        job ? `${name} (${job})` : name,
        JSON.parse(JSON.stringify(result).replaceAll(loopbackOrigin, origin)),
        files,
      );
    }
  }
  server.close();
  rmSync(copies, { recursive: true });
}

void main();
