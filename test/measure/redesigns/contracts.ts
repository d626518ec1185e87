// A contract for any page, of the kind that someone would write for it: a root, skips, a heading, values and records.
import { stringify } from 'yaml';
import { analyse } from '../../../core/analyse';
import { type Contract, defaultContract, parseContract } from '../../../core/contract/contract';
import { tableModelOf } from '../../../core/fields/table-model';
import { ancestorsOf, descendantsOf, type Element, parentOf } from '../../../core/parse/tree';
import { selectorsFor, usesPosition } from '../../../assist/infer/selector';
import { likelyRecordsIn } from '../../../assist/elements';
import type { Random } from './random';

export const given = { now: '2026-03-06T00:00:00Z' };

export function contractFor(source: string, random: Random): Contract | undefined {
  const { page } = analyse(source, defaultContract(), given);
  if (!page) return undefined;
  const { document } = page;
  const selectorOf = (targets: Element[], scopes?: Element[]) => {
    const found: string[] = [];
    for (const selector of selectorsFor(document, targets, { scopes })) {
      if (usesPosition(selector) || found.push(selector) === 4) break;
    }
    return random.pick(found);
  };
  const isShown = (element: Element) => ![element, ...ancestorsOf(element)].some((one) => page.rules.skipRule(one));
  const isValue = (element: Element) => isShown(element) && /^.{3,100}$/.test(page.lineOf(element));

  let draft: Record<string, any> = { version: 1, text: {}, require: [], fields: {} };
  const contractOf = (data: object) => parseContract(stringify(data, { lineWidth: 0 }));
  /** Keeps a rule only if the page still passes with it. */
  const attempt = (change: (data: Record<string, any>) => unknown) => {
    const next = structuredClone(draft);
    if (change(next) && analyse(source, contractOf(next), given).result.status === 'ok') draft = next;
  };

  const heading = page.headings().find(({ element, text }) => /h[12]/.test(element.name) && text.length > 5);
  const region = (heading ? ancestorsOf(heading.element) : []).find(
    (element) => !/html|body/.test(element.name) && page.lineOf(element).length > page.text.length / 3,
  );
  attempt((data) => region && (data.text.root = selectorOf([region])));
  attempt((data) => heading && data.require.push({ heading: heading.text.split(' ', 6).join(' ') }));
  const named = descendantsOf(region ?? document).filter((element) => element.attribute('class'));
  const aside = random.pick(
    named
      .filter((element) => /div|ul|aside/.test(element.name))
      .slice(0, 60)
      .filter(isValue),
  );
  attempt((data) => (data.text.skip = ['aside', (aside && selectorOf([aside])) ?? []].flat()));
  attempt((data) => heading && (data.fields.title = selectorOf([heading.element])));
  for (const name of ['first', 'second']) {
    const element = random.pick(named.slice(0, 150).filter((one) => descendantsOf(one).length < 2 && isValue(one)));
    attempt((data) => element && (data.fields[name] = selectorOf([element])));
  }

  const records = likelyRecordsIn(region ?? page.roots[0]!, 3).filter(isShown);
  const each = records.length > 2 && selectorOf(records);
  if (each && parentOf(records[0]!)) {
    attempt((data) => (data.fields.items = { each, fields: { text: {} } }));
    descendantsOf(records[0]!)
      .filter(isValue)
      .slice(0, 3)
      .forEach((part, index) => {
        const select = selectorOf([part], [records[0]!]);
        const attr = part.name === 'a' ? 'href' : undefined;
        const field = { select, attr, optional: index === 2 || undefined };
        attempt((data) => select && data.fields.items && (data.fields.items.fields[`part${index}`] = field));
      });
  }
  for (const table of document.elements.filter(({ name }) => name === 'table').slice(0, 10)) {
    const model = tableModelOf(page, table);
    const headers = model?.columns.filter(({ cell, header }) => cell?.name === 'th' && header).slice(0, 3) ?? [];
    if (draft.fields.rows || headers.length < 2 || model!.rows.length < 3) continue;
    const fields = Object.fromEntries(headers.map(({ header }, index) => [`column${index}`, { column: header }]));
    attempt((data) => (data.fields.rows = { table: selectorOf([table]), fields }).table);
  }
  return Object.keys(draft.fields).length > 0 || draft.text.root ? contractOf(draft) : undefined;
}
