// Drafts fields that might read the example values from a page's JSON-LD or other JSON.
import type { Range } from '../../core/range';
import { combineDrafts, conversionsFor, dataTextMatches, type FieldDraft, typingsFor } from './conversions';
import { dataPathsIn } from './data';
import { ElementExample } from './examples';
import { sharesStemWith } from './labels';
import { NUMBER, type SoughtValue, spansOf } from './occurrences';
import { WEIGHTS } from './weights';

const MODIFICATION_WORD = /modif|updat|revis/i;
const MAX_ITEMS = 200;
/** Limits on the number and length of the strings that are tried when the value is only a part of a string. */
const MAX_CONTAINING_STRINGS = 6;
const MAX_CONTAINING_LENGTH = 500;

/** True if the property is about the last modification (`dateModified`) but the field's name is not. */
export function isUnwantedRevision(property: string | undefined, name: string): boolean {
  return MODIFICATION_WORD.test(property ?? '') && !MODIFICATION_WORD.test(name);
}

/** Returns a draft for each JSON or JSON-LD path that contains the values. The caller must verify the drafts. */
export function dataDrafts(values: readonly SoughtValue[], isMany: boolean, name: string): FieldDraft[] {
  const [first] = values as [SoughtValue];
  const { index, scope, example } = first;
  if (example instanceof ElementExample) return [];
  const typings = typingsFor(example, index.page);
  const isAmount = typeof example === 'object';
  const gives = (text: string): boolean =>
    isAmount ? Number(text) === example.amount : dataTextMatches(text, example, typings, index);
  const wholeConversions = (text: string): FieldDraft[] => {
    // JSON-LD states the currency separately from the amount, and a number in JSON has no locale.
    if (isAmount) return typings.filter(({ locale }) => !locale).map((keys, at) => ({ field: keys, cost: at }));
    const isNumber = /^-?\d+(?:\.\d+)?$/.test(text);
    return conversionsFor([{ ...first, text }]).map((draft) =>
      isNumber ? { ...draft, field: { ...draft.field, locale: undefined } } : draft,
    );
  };
  const items = values.filter((value) => value.scope === scope);
  let containingStrings = 0;
  return dataPathsIn(index, scope).flatMap(({ field, cost: own, texts, member }) => {
    const whole = texts.slice(0, isMany ? MAX_ITEMS : 1).find(gives);
    const spans = whole === undefined ? spansIn(texts[0] ?? '', items) : [];
    if (whole === undefined && !spans[0]) return [];
    const isNamed = sharesStemWith(member, name);
    if (spans[0] && !isNamed && ++containingStrings > MAX_CONTAINING_STRINGS) return [];
    const parts = spans.map((span, at) => ({ ...items[at]!, text: texts[0]!, span }));
    const conversions = whole === undefined ? conversionsFor(parts, parts.length > 1) : wholeConversions(whole);
    const picks = !isMany && new Set(texts).size > 1;
    const cost =
      own +
      (isNamed ? WEIGHTS.namedByPath : spans[0] ? WEIGHTS.partOfData : 0) +
      (isUnwantedRevision(member, name) ? WEIGHTS.revised : 0) +
      (picks ? WEIGHTS.pick : 0);
    const source = { field: { ...field, pick: picks ? ('first' as const) : undefined }, cost };
    const origin = { key: JSON.stringify(field), isNamed };
    return combineDrafts([source], conversions).map((draft) => ({ ...draft, origin }));
  });
}

/** Returns the range of each value in the text, in order, or an empty array if any value is missing. */
function spansIn(text: string, values: readonly SoughtValue[]): Range[] {
  const spans: Range[] = [];
  for (const { example } of text.length <= MAX_CONTAINING_LENGTH ? values : []) {
    const found =
      typeof example === 'string'
        ? text.toLowerCase().includes(example.toLowerCase())
          ? spansOf(example, text)
          : []
        : [...text.matchAll(NUMBER)].flatMap(({ 0: digits, index }) =>
            Number(digits.replaceAll(',', '')) === example ? { start: index, end: index + digits.length } : [],
          );
    const span = found.find(({ start }) => start >= (spans.at(-1)?.end ?? 0));
    if (!span) return [];
    spans.push(span);
  }
  return spans;
}
