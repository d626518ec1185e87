// Builds a contract for each site's list by simulating the clicks of a user who knows the correct values. Then checks
// the site's later page with that contract.
// Usage: teaching.ts SITES [NAME-PART]
import { occurrencesOf } from '../../assist/infer/occurrences';
import { lettersOf } from '../../assist/infer/page-index';
import { indexOfPage } from '../../assist/pages';
import type { FieldPick } from '../../assist/teach/lesson';
import { writtenFieldsOf } from '../../assist/edits/fields';
import { teach } from '../../assist/teach/teach';
import { pickedValuesOf } from '../../assist/teach/values';
import { parseContract } from '../../core/contract/contract';
import { checked, sitesOf } from './support';

const MAX_CLICKS = 4;
const contract = parseContract('version: 1\nurl: https://example.org/\n');
const counts = { lists: 0, oneClick: 0, withinFour: 0, rightLater: 0, failsLater: 0, wrongLater: 0 };

for (const { name, read, listIn } of sitesOf('steady')) {
  const page = checked(name, read('before.html'), contract);
  const context = { contract, page, fixtures: [] };
  const index = indexOfPage(page, contract);
  const occurrencesFor = (example: string) =>
    occurrencesOf({ index, scope: index.scope, example }, 'whole').filter(({ attr }) => !attr);
  const truthOf = (file: string, key?: string) => listIn(file).map((item) => String(key ? item[key] : item));
  // For a list of records, use the first field in which every value is the whole text of an element.
  const keys = typeof listIn('before.json')[0] === 'string' ? [undefined] : Object.keys(listIn('before.json')[0]);
  const at = keys.findIndex((key) => truthOf('before.json', key).every((text) => occurrencesFor(text)[0]));
  if (at < 0) {
    console.log(`${name}: its values are not whole elements`);
    continue;
  }
  counts.lists++;
  const truth = truthOf('before.json', keys[at]);
  const idOf = (element) => index.extraction.order().indexOf(element);
  const longest = truth.toSorted((a, b) => b.length - a.length)[0]!;
  const start = occurrencesFor(longest)[0]!.element;
  const nearest = (text: string) =>
    occurrencesFor(text).toSorted(
      (a, b) => Math.abs(a.element.start - start.start) - Math.abs(b.element.start - start.start),
    );
  const pick: FieldPick = { name: 'value', examples: [idOf(start)], removed: [], wider: 0, attr: '' };
  const isCorrect = (texts: string[], wanted: string[]) => texts.map(lettersOf).join() === wanted.map(lettersOf).join();
  let clicks = 1;
  for (; clicks <= MAX_CLICKS; clicks++) {
    const { matches } = pickedValuesOf(context, { picks: [pick] }).values[0]!;
    const letters = matches.map((match) => index.lettersIn(match));
    if (isCorrect(letters, truth)) break;
    const missed = truth.find((text) => !letters.includes(lettersOf(text)));
    const wrong = matches.find((match) => !truth.map(lettersOf).includes(index.lettersIn(match))) ?? matches.at(-1)!;
    if (missed) pick.examples.push(idOf(nearest(missed)[0]!.element));
    else pick.removed.push(idOf(wrong));
  }
  if (clicks > 1) console.log(`${name}: ${clicks > MAX_CLICKS ? 'not taught' : `${clicks} clicks`}`);
  if (clicks > MAX_CLICKS) continue;
  try {
    const { trial, names } = teach(context, { picks: [pick] });
    const fields = writtenFieldsOf(trial.contract);
    counts.withinFour++;
    counts.oneClick += Number(clicks === 1);
    const { result } = checked(name, read('after.html'), trial.contract).analysis;
    const texts = [result.fields?.[names[0]!]].flat().map((item: any) => String(item?.value ?? item));
    const score = !result.fields
      ? 'failsLater'
      : isCorrect(texts, truthOf('after.json', keys[at]))
        ? 'rightLater'
        : 'wrongLater';
    counts[score]++;
    if (score !== 'rightLater') console.log(`${name}: ${score}: ${JSON.stringify(fields)}`);
  } catch (error) {
    console.log(`${name}: ${(error as Error).message}`);
  }
}
console.log(counts);
