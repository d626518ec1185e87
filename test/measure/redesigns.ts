// How often explain repairs a seeded redesign to the true values, and whether it ever gives others.
// Usage: npx tsx test/measure/redesigns.ts FOLDER [SEED] [PAGES]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { analyse } from '../../core/analyse';
import { type Contract, defaultContract, parseContract } from '../../core/contract/contract';
import type { Edit } from '../../core/contract/contract-error';
import { applyEdits } from '../../core/contract/edit';
import { explain } from '../../assist/explain/explain';
import { editPage } from '../../assist/page-source';
import { contentOf, passes, type Result } from '../../core/result';
import { outcomeOf, sameOutcome } from '../../project/expectation';
import { NEW_WORDING, NEWS, REDESIGNS, type Target, TRAPS } from './redesigns/changes';
import { contractFor, given } from './redesigns/contracts';
import { type Random, randomFrom } from './redesigns/random';

const [folder, seed = '1', count = '60'] = process.argv.slice(2);
if (!folder) throw new Error('Usage: redesigns.ts FOLDER [SEED] [PAGES]');
const SAMPLES = join(__dirname, '../../fixtures');

const tally = new Map<string, { cases: number; repaired: number; wrong: number }>();

/** `truth` is what the page would give without the redesign; none if nothing on it is right. */
function judge(kind: string, name: string, contract: Contract, good: string, bad: string, truth: Result | undefined) {
  if (passes(analyse(bad, contract, given).result.status)) return;
  const expected = outcomeOf(analyse(good, contract, given).result);
  const fixture = {
    name,
    input: good,
    given,
    isRecorded: true,
    isExpected: (result: Result) => sameOutcome(expected, outcomeOf(result)),
  };
  const { explanation } = explain(contract, { name, input: bad, given }, [fixture], [fixture]);
  const { repair, changes, whyNoRepair } = explanation;
  const result = repair && analyse(bad, parseContract(applyEdits(contract.source, repair.edits)), given).result;
  const isRight = result && truth && givesSame(result, truth, kind in TRAPS);
  const row = tally.get(kind) ?? tally.set(kind, { cases: 0, repaired: 0, wrong: 0 }).get(kind)!;
  row.cases++;
  if (repair) row[isRight ? 'repaired' : 'wrong']++;
  if (repair ? !isRight : !(kind in TRAPS)) {
    const said = changes.map(({ rule, message }) => `\n    ${rule}: ${message}`).join('');
    console.error(`${repair ? 'WRONG' : 'no repair'}: ${name}, ${kind}. ${whyNoRepair ?? ''}${said}`);
  }
}

function givesSame(result: Result, truth: Result, onlyFields: boolean) {
  const [found, wanted] = [contentOf(result), contentOf(truth)];
  // A changed tag or a wrapper may move a line break, which is the new page's own.
  const squeezed = (text: string) => text.replace(/\s/g, '');
  const parts = found.text.split(NEW_WORDING).map(squeezed);
  const text = squeezed(wanted.text);
  const hasText =
    parts.length === 1
      ? parts[0] === text
      : text.startsWith(parts[0]!) && text.endsWith(parts.at(-1)!) && parts.every((part) => text.includes(part));
  return passes(result.status) && isDeepStrictEqual(found.fields, wanted.fields) && (onlyFields || hasText);
}

function redesign(name: string, good: string, contract: Contract, random: Random) {
  const changed = (source: string, change: (target: Target) => Edit[]) =>
    editPage(source, change({ analysis: analyse(source, contract, given), config: contract.config, random }));
  const kinds = Object.keys(REDESIGNS);
  for (const kind of [...kinds, 'two at once']) {
    // One in three also has another day's content.
    const news = random.below(3) === 0 ? changed(good, random.pick(NEWS)!) : good;
    const today = passes(analyse(news, contract, given).result.status) ? news : good;
    const steps = kind in REDESIGNS ? [kind] : [random.pick(kinds)!, random.pick(kinds)!];
    // Wording changes first, while the contract can still tell which words its fields read.
    const rankOf = (step: string) => Number(!/heading|column/.test(step));
    const bad = steps
      .toSorted((a, b) => rankOf(a) - rankOf(b))
      .reduce((source, step) => changed(source, REDESIGNS[step]!), today);
    judge(kind, name, contract, good, bad, analyse(today, contract, given).result);
  }
  for (const [kind, trap] of Object.entries(TRAPS)) {
    const { edits, truth } = trap({ analysis: analyse(good, contract, given), config: contract.config, random });
    judge(
      kind,
      name,
      contract,
      good,
      editPage(good, edits),
      truth && analyse(editPage(good, truth), contract, given).result,
    );
  }
}

for (const job of ['releases', 'prices', 'articles']) {
  const contract = parseContract(readFileSync(join(SAMPLES, `${job}.extract.yaml`), 'utf8'));
  const good = readFileSync(join(SAMPLES, job, 'good.html'), 'utf8');
  for (const round of [1, 2, 3]) redesign(job, good, contract, randomFrom(`${seed} ${job} ${round}`));
}
const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.html'));
const places = new Map(names.map((name) => [name, randomFrom(`${seed} ${name}`).below(2 ** 31)]));
for (const name of names.toSorted((a, b) => places.get(a)! - places.get(b)!).slice(0, Number(count))) {
  const random = randomFrom(`${seed} contract ${name}`);
  const { source } = analyse(readFileSync(join(folder, name)), defaultContract(), given);
  const contract = source && contractFor(source, random);
  if (contract) redesign(name, source, contract, random);
}

console.table(Object.fromEntries(tally));
for (const isTrap of [false, true]) {
  const rows = [...tally].filter(([kind]) => kind in TRAPS === isTrap).map(([, row]) => row);
  const [cases, repaired, wrong] = (['cases', 'repaired', 'wrong'] as const).map((key) =>
    rows.reduce((sum, row) => sum + row[key], 0),
  );
  const share = ((100 * repaired!) / cases!).toFixed(1);
  console.log(
    `${cases} ${isTrap ? 'traps' : 'failing redesigns'}: ${repaired} repaired to the true values (${share}%), ${wrong} to others`,
  );
  if (wrong) process.exitCode = 1;
}
