// Checks the pages of real jobs against their ports in jobs/, and compares the values with each job's own output.
// Usage: npx tsx test/measure/jobs.ts FOLDER [NAME]. With NAME, it prints that port's fields.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { check, parseContract } from '../../library/library';

const [folder, shown] = process.argv.slice(2);
const PORTS = new URL('jobs/', import.meta.url);
/** What the other project's own code makes: short names, flags and type codes. */
const OWN_CODE = /^(?:case_name_shorts|blocked_statuses|date_filed_is_approximate|types)$/;

/** The jobs write names in title case, and times in minutes. */
function spelled(name, value, isOurs) {
  if (name.endsWith('_time') && isOurs) return JSON.stringify(value / 60);
  const text = JSON.stringify(value, (_, inner) =>
    inner?.constructor === Object ? Object.entries(inner).toSorted(([a], [b]) => (a < b ? -1 : 1)) : inner,
  );
  return /^(?:case_names|dispositions)$/.test(name) ? text?.toLowerCase() : text;
}

function differences(theirs, ours) {
  return Object.keys(theirs)
    .filter((name) => !OWN_CODE.test(name) && spelled(name, theirs[name], false) !== spelled(name, ours[name], true))
    .map((name) => ({ name, theirs: JSON.stringify(theirs[name]), ours: JSON.stringify(ours[name]) }));
}

/** Each of their records against the closest of ours that is left. */
function compare(expected, fields) {
  const left = Array.isArray(expected) ? [...fields.opinions] : [fields];
  const found = [expected].flat().flatMap((theirs) => {
    const [closest] = left.toSorted((a, b) => differences(theirs, a).length - differences(theirs, b).length);
    left.splice(left.indexOf(closest), 1);
    return differences(theirs, closest ?? {});
  });
  return { found, extra: left.length };
}

for (const file of readdirSync(PORTS).filter((each) => each.startsWith(shown ?? ''))) {
  const name = file.replace('.extract.yaml', '');
  const contract = parseContract(readFileSync(new URL(file, PORTS), 'utf8'), file);
  const { status, findings, ...result } = check(readFileSync(join(folder, `${name}.html`)), contract);
  const fields = result.fields ?? result.partial?.fields ?? {};
  const output = join(folder, `${name}.json`);
  const { found, extra } = existsSync(output) ? compare(JSON.parse(readFileSync(output, 'utf8')), fields) : ({} as any);
  const records = fields.opinions?.length ?? fields.meetings?.length ?? 1;
  const verdict = found ? `${found.length} values differ, ${extra} records more` : 'no output to compare with';
  console.log(`${name}: ${status}, ${records} records, ${verdict}`);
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
