// Clicks the title, the link and one more value of an item in each page's main list, and counts the outcomes.
// Usage: clicking.ts FOLDER [STRIDE] [OFFSET]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writtenFieldsOf } from '../../assist/edits/fields';
import { DATE } from '../../assist/infer/occurrences';
import { indexOfPage } from '../../assist/pages';
import type { FieldPick } from '../../assist/teach/lesson';
import { teach } from '../../assist/teach/teach';
import { elementWithAttribute } from '../../assist/teach/values';
import { maxBy } from '../../core/collections';
import { parseContract } from '../../core/contract/contract';
import { UserError } from '../../core/errors';
import { fieldsOf } from '../../core/fields/trace';
import { type Element, parentOf } from '../../core/parse/tree';
import { groupsIn } from '../../assist/infer/likeness';
import { checked } from './support';

const [folder, stride = '1', offset = '0'] = process.argv.slice(2);
const contract = parseContract('version: 1\nurl: https://example.org/\n');
const counts = { pages: 0, noRule: 0, nearestRule: 0, dates: 0, datesAsText: 0, linksAsText: 0 };
const names = readdirSync(folder!, { recursive: true, encoding: 'utf8' }).filter((name) => /\.html?$/.test(name));

for (const name of names.toSorted().filter((_, at) => at % Number(stride) === Number(offset))) {
  const page = checked(name, readFileSync(join(folder!, name)), contract);
  if (!page.analysis.page) continue;
  const index = indexOfPage(page, contract);
  const textParentsIn = (item: Element) => [...new Set(index.textNodesIn(item).map(({ node }) => parentOf(node)!))];
  const isDate = (element: Element) => index.textOf(element).match(DATE)?.[0] === index.textOf(element);
  const titleIn = (item: Element) =>
    maxBy(
      textParentsIn(item).filter((each) => (each.name === 'a' || parentOf(each)!.name === 'a') && !isDate(each)),
      (each) => index.sizeOf(each),
    );
  // The main list is the largest group of short items that each have a link and other text. Lists with dates are
  // preferred.
  const isItem = (item: Element) => index.sizeOf(item) < 600 && textParentsIn(item).length > 1 && titleIn(item);
  const lists = groupsIn(index).filter((group) => group.length > 3 && group.slice(0, 4).every(isItem));
  const item = maxBy(
    lists,
    (group) => Math.min(index.sizeOfAll(group), 3000) * (textParentsIn(group[1]!).some(isDate) ? 10 : 1),
  )?.[1];
  if (!item) continue;
  const title = titleIn(item)!;
  const others = textParentsIn(item).filter((each) => each !== title);
  const other = others.find(isDate) ?? maxBy(others, (each) => index.sizeOf(each))!;
  const pick = (field: string, element: Element, attr?: string): FieldPick => ({
    name: field,
    examples: [index.extraction.order().indexOf(element)],
    removed: [],
    wider: 0,
    attr,
  });
  const picks = [pick('title', title), pick('other', other)];
  if (elementWithAttribute(title, 'href')) picks.push(pick('link', title, 'href'));
  counts.pages++;
  const label = `${name.slice(0, 40)} at ${title.start}, ${other.start}`;
  try {
    const { trial, warnings } = teach({ contract, page, fixtures: [] }, { picks });
    const fields = writtenFieldsOf(trial.contract);
    const rules: any = (Object.values(fields).find((field: any) => field.fields) as any)?.fields ?? fields;
    const isDateText = isDate(other) && !rules.other?.type;
    const isLinkText = rules.link !== undefined && !rules.link.type;
    const isNearest = warnings.some((warning) => warning.startsWith('No rule'));
    counts.nearestRule += Number(isNearest);
    counts.dates += Number(isDate(other));
    counts.datesAsText += Number(isDateText);
    counts.linksAsText += Number(isLinkText);
    const values = Object.entries(fieldsOf(trial.analysisOf().trace!)).map(([key, value]) =>
      Array.isArray(value) ? `${key}: ${value.length}, ${JSON.stringify(value[1])?.slice(0, 200)}` : key,
    );
    const faults = `${isNearest ? ' NEAREST' : ''}${isDateText ? ' DATE AS TEXT' : ''}${isLinkText ? ' LINK AS TEXT' : ''}`;
    console.log(`${label}${faults}\n  ${JSON.stringify(fields)}\n  ${values.join('\n  ')}`);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    counts.noRule++;
    console.log(`${label} NO RULE: ${error.message}`);
  }
}
console.log(counts);
