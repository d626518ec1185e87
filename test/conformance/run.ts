// npm run conformance -- FOLDER [--fuzz COUNT] [--seed N]
// Compares both parsing paths with parse5 on a folder's pages (*.html) and html5lib tree-construction files (*.dat).
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { globSync } from 'tinyglobby';
import { analyse } from '../../core/analyse';
import { parseContract } from '../../core/contract/contract';
import { compare } from './compare';
import { fuzzed } from './generate';
import { dumpReference } from './trees';

const MIN_FAST_SHARE = 0.95;
const KNOWN_FAILURES = join(__dirname, 'known-failures.txt');

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    fuzz: { type: 'string', default: '20000' },
    seed: { type: 'string', default: '1' },
    record: { type: 'boolean' },
  },
});
const failures: string[] = [];

function compareAll(label: string, inputs: Iterable<{ name: string; source: string; scripting?: boolean }>) {
  const reasons = new Map<string, number>();
  let [total, fast, different] = [0, 0, 0];
  for (const { name, source, scripting } of inputs) {
    const { difference, gaveUp } = compare(source, scripting);
    total++;
    if (difference && ++different) failures.push(`${name}: ${difference}`);
    if (gaveUp) reasons.set(gaveUp, (reasons.get(gaveUp) ?? 0) + 1);
    else fast++;
  }
  console.log(`${label}: ${total} compared, ${different} different, ${fast} on the fast path`);
  if (label === 'pages') for (const [reason, count] of reasons) console.log(`  ${count} gave up: ${reason}`);
  return fast / total;
}

function filesOf(extension: string) {
  return globSync(`**/*.${extension}`, { cwd: positionals[0], absolute: true }).toSorted();
}

function readPages() {
  const contract = parseContract('version: 1\ninput: { onDecodeError: replace }');
  return filesOf('html').map((path) => {
    const { source, result } = analyse(readFileSync(path), contract, { now: '', textOnly: true });
    if (source === undefined) failures.push(`${path}: ${result.findings[0]!.message}`);
    return { name: basename(path), source: source ?? '' };
  });
}

function readTreeCases() {
  return filesOf('dat').flatMap((path) =>
    `\n${readFileSync(path, 'utf8')}`
      .split('\n#data\n')
      .slice(1)
      .map((text, index) => ({
        name: `${basename(path)} ${index + 1}`,
        source: `\n${text}`.split('\n#errors')[0]!.slice(1),
        scripting: !text.includes('\n#script-off\n'),
        isFragment: text.includes('\n#document-fragment\n'),
        tree: text
          .split('\n#document\n')[1]
          ?.replace(/^\| <!DOCTYPE.*\n/m, '')
          .trimEnd(),
      }))
      .filter(({ isFragment }) => !isFragment),
  );
}

/** Checks that known-failures.txt lists exactly the cases in which parse5 itself does not build the expected tree. */
function checkKnownFailures(cases: ReturnType<typeof readTreeCases>) {
  const failing = cases
    .filter(({ source, scripting, tree }) => dumpReference(source, scripting).tree !== tree)
    .map(({ name }) => name);
  if (values.record) writeFileSync(KNOWN_FAILURES, `${failing.join('\n')}\n`);
  const known = readFileSync(KNOWN_FAILURES, 'utf8').split('\n');
  for (const { name } of cases) {
    if (known.includes(name) !== failing.includes(name)) failures.push(`${name}: known-failures.txt is wrong about it`);
  }
  console.log(
    `  parse5 gives the expected tree on ${cases.length - failing.length}; the rest are in known-failures.txt`,
  );
}

if (!positionals[0]) throw new Error('Usage: npm run conformance -- FOLDER [--fuzz COUNT] [--seed N]');
const pages = readPages();
const cases = readTreeCases();
if (pages.length + cases.length === 0) failures.push(`${positionals[0]} holds no *.html or *.dat file`);
if (compareAll('pages', pages) < MIN_FAST_SHARE) failures.push('Under 95% of the pages stay on the fast path');
compareAll('tree-construction cases', cases);
checkKnownFailures(cases);
compareAll('generated and mutated documents', fuzzed(pages, Number(values.fuzz), Number(values.seed)));
for (const failure of failures.toSorted((a, b) => a.length - b.length).slice(0, 20)) console.error(failure);
process.exitCode = failures.length > 0 ? 1 : 0;
