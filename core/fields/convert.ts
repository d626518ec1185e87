// From a text to a value: `pattern`, `map`, `type`, and then the constraints.
import type { Field } from '../contract/field-schema';
import type { FieldNode } from '../contract/field-tree';
import { originOf, valueTypeOf } from '../contract/value-type';
import { PATTERN_FLAGS } from '../pattern';
import { normalizeLine } from '../whitespace';
import { mapWithinTimeLimit } from '../time-limit';
import { plural, quote } from '../wording';
import type { Content } from './content';
import type { Extraction, Failure } from './extraction';
import type { Scalar } from '../types/reading';
import { compareValues, readAs, readConstant, TYPE_NOUNS } from '../types/types';

/** With neither a value nor a failure, the text stands for no value. A value that breaks a constraint has both. */
export interface Converted extends Content {
  value?: Scalar;
  failure?: Failure;
}

type Breach = Omit<Failure, 'range'>;

const DAY_MS = 86_400_000;

export function convertAll(extraction: Extraction, node: FieldNode, contents: readonly Content[]): Converted[] {
  const { field } = node;
  const { now, hasReplacements } = extraction.circumstances;
  const parts = field.pattern === undefined ? undefined : applyPattern(field.pattern, node.rule, contents);
  const map = new Map(Object.entries(field.map ?? {}).map(([text, value]) => [normalizeLine(text), value]));
  const baseUrl = field.type === 'url' ? extraction.page.baseUrl() : undefined;
  const isNumeric = field.type === 'number' || field.type === 'integer';
  const breachOf = constraintsOf(field, now);
  return contents.map(({ text, range, number, spliced }, index): Converted => {
    const failed = (breach: Breach): Converted => ({ text, range, failure: { ...breach, range } });
    if (hasReplacements && text.includes('\ufffd')) {
      const message = `${quote(text)} holds a byte that could not be decoded. Set input.encoding.`;
      return failed({ code: 'undecodable-field', message });
    }
    const part = parts ? parts[index] : text;
    if (part === undefined) {
      const message = `expected a match for /${field.pattern}/, but found ${quote(text)}.`;
      return failed({ code: 'pattern-mismatch', message, key: '.pattern' });
    }
    const mapped = map.get(part);
    if (mapped === null || (mapped === undefined && !part.trim())) return { text, range };
    const reading = readAs(
      mapped ?? (isNumeric && !parts ? number : undefined) ?? part,
      valueTypeOf(field),
      originOf(field, baseUrl),
    );
    if ('advice' in reading) {
      const message = `expected ${TYPE_NOUNS[field.type!]}, but found ${quote(part)}. ${reading.advice}`.trimEnd();
      return failed({ code: 'wrong-type', message });
    }
    if (spliced && mapped === undefined && part.replace(/\s/g, '').includes(spliced)) {
      const message = `expected ${TYPE_NOUNS[field.type!]}, but the digits of ${quote(part)} are in separate elements, as cents or an old price would be. Select one of them, or an attribute.`;
      return failed({ code: 'wrong-type', message });
    }
    const breach = breachOf(reading.value, text);
    return { text, range, value: reading.value, failure: breach && { ...breach, range } };
  });
}

/** Each text's first group that took part, or else its whole match. Undefined without a match. */
function applyPattern(pattern: string, rule: string, contents: readonly Content[]): (string | undefined)[] {
  const expression = new RegExp(pattern, PATTERN_FLAGS);
  const step = { rule: `${rule}.pattern`, kind: 'pattern' } as const;
  const partOf = ({ text }: Content): string | undefined => {
    const [whole, ...groups] = expression.exec(text) ?? [];
    return groups.length > 0 ? (groups.find((group) => group !== undefined) ?? '') : whole;
  };
  return mapWithinTimeLimit(step, contents, ({ text }) => 5 + text.length / 20, partOf);
}

function constraintsOf(field: Field, now: string): (value: Scalar, text: string) => Breach | undefined {
  // The contract's validation has read each of these once already.
  const constant = (written: Scalar): Scalar => (readConstant(written, valueTypeOf(field)) as { value: Scalar }).value;
  const allowed = field.oneOf?.map(constant);
  const [min, max] = [field.minValue, field.maxValue].map((bound) => (bound === undefined ? bound : constant(bound)));
  // A day is as old as the count of midnights (UTC) since it.
  const today = field.type === 'date' ? Math.floor(Date.parse(now) / DAY_MS) * DAY_MS : Date.parse(now);
  return (value, text) => {
    const breach = (code: string, key: string, expected: string, detail = ''): Breach => ({
      code,
      message: `expected ${expected}, but found ${quote(text)}${detail}.`,
      key: `.${key}`,
    });
    if (allowed?.includes(value) === false) {
      return breach('value-not-allowed', 'oneOf', `one of ${allowed.map((each) => JSON.stringify(each)).join(', ')}`);
    }
    if (min !== undefined && compareValues(value, min, valueTypeOf(field)) < 0) {
      return breach('value-too-low', 'minValue', `at least ${min}`);
    }
    if (max !== undefined && compareValues(value, max, valueTypeOf(field)) > 0) {
      return breach('value-too-high', 'maxValue', `at most ${max}`);
    }
    if (field.maxAgeDays === undefined) return undefined;
    const age = (today - Date.parse(String(value))) / DAY_MS;
    if (age <= field.maxAgeDays) return undefined;
    const detail = `, which is ${plural(Math.ceil(age * 10) / 10, 'day')} before ${now}`;
    return breach('value-too-old', 'maxAgeDays', `a date at most ${plural(field.maxAgeDays, 'day')} old`, detail);
  };
}
