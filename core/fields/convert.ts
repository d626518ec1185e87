// From the texts that were found to values: the steps, the type, and then the constraints.
import type { Constraint, ValuePlan } from '../contract/plan';
import type { Range } from '../range';
import { detached } from '../result';
import { sourceRanges } from '../text/source-map';
import type { Scalar, Value, ValueType } from '../types/reading';
import { comparable, compareValues, readAs, TYPE_NOUNS } from '../types/types';
import { plural, quote } from '../wording';
import { type Content, rangeOfSpan, type PendingValue, pendingValueOf } from './content';
import { checkDigits } from './digits';
import type { Extraction } from './extraction';
import type { Failure } from './lookup';
import { applySteps } from './steps';
import type { TraceItem } from './trace';

/** With neither a value nor a failure, the text stands for no value. A value that breaks a constraint has both. */
export interface Converted extends Omit<TraceItem, 'value' | 'problem'> {
  value?: Value;
  failure?: Failure;
  warnings: Failure[];
  /** Why it stands for no value. Follows its quoted text. */
  whyNone?: string;
}

/** What each content gives. One that many records share, as they do a heading, is converted once. */
export function convertAll(extraction: Extraction, field: ValuePlan, contents: readonly Content[]): Converted[][] {
  const distinct = field.preceding ? [...new Set(contents)] : contents;
  const starts = distinct.map((content) => pendingValueOf(content, undecodable(extraction, content)));
  const texts = applySteps(field, starts);
  const convert = (text: PendingValue, range: Range): Converted => {
    for (const warning of extraction.concealment.warningsInside(text)) text.warnings.push(warning);
    return typed(extraction, field, text, range);
  };
  if (distinct === contents && !texts.some(({ isPiece }) => isPiece)) {
    return texts.map((text) => [convert(text, text.content.range)]);
  }
  // A cell that spans rows comes once for each, and so do its pieces.
  const byContent = new Map<Content, Map<number, PendingValue>>();
  for (const text of texts) {
    if (!byContent.has(text.content)) byContent.set(text.content, new Map());
    byContent.get(text.content)!.set(text.span.start, text);
  }
  const results = new Map(
    Array.from(byContent, ([content, byStart]) => {
      const pieces = [...byStart.values()];
      const ranges = rangesOf(content, pieces, extraction.page.document.source);
      return [content, pieces.map((piece, index) => convert(piece, ranges[index]!))];
    }),
  );
  return contents.map((content) => results.get(content)!);
}

function rangesOf(content: Content, pieces: readonly PendingValue[], source: string): Range[] {
  if (!pieces.some(({ isPiece }) => isPiece)) return pieces.map(() => content.range);
  const spans = pieces.map(({ span }) => span);
  // What a lookahead keeps may overlap, and has no place of its own then.
  const areInOrder = spans.every(({ start }, index) => start >= (spans[index - 1]?.end ?? 0));
  if (!areInOrder || content.isJoined) return spans.map(() => content.range);
  return content.rendering
    ? sourceRanges(content.rendering, source, spans)
    : spans.map((span) => rangeOfSpan(content, span));
}

function undecodable({ circumstances }: Extraction, { text, range }: Content): Failure | undefined {
  if (!circumstances.hasReplacements || !text.includes('\ufffd')) return undefined;
  const message = `${quote(text)} holds a byte that could not be decoded. Set input.encoding.`;
  return { code: 'undecodable-field', message, range };
}

/** The last step that changed the text, and what that step was given. */
function lastChange({ content, steps }: PendingValue): { key: string; given: string } | undefined {
  const givenTo = (index: number): string => steps[index - 1]?.text ?? content.text;
  const index = steps.findLastIndex(({ text }, at) => text !== givenTo(at));
  return index < 0 ? undefined : { key: steps[index]!.key, given: givenTo(index) };
}

/** The text that the type was given, and which step made it so. */
function shown(text: PendingValue): string {
  const change = lastChange(text);
  const written = quote(String(text.value));
  if (change) return `${written}, which "${change.key}" made of ${quote(change.given)}`;
  return text.content.isJoined ? `${written}, which "template" made` : written;
}

function typed({ page, circumstances }: Extraction, field: ValuePlan, text: PendingValue, range: Range): Converted {
  const { content, value, failure, warnings, isConstant, steps } = text;
  // One shape, written out: spreading takes most of the time of a long list.
  const converted = (result?: Value, reason?: Failure, whyNone?: string): Converted => ({
    text: content.text,
    range,
    steps,
    warnings,
    value: result,
    failure: reason,
    whyNone,
  });
  if (failure) return converted(undefined, failure);
  if (value === null) return converted(undefined, undefined, 'stands for none');
  if (!isConstant && !String(value).trim()) {
    const key = lastChange(text)?.key;
    return converted(
      undefined,
      undefined,
      key === 'pattern' ? "leaves the pattern's group empty" : `is empty after "${key}"`,
    );
  }
  const { type } = field;
  const wrongType = (problem: string): Converted => {
    const expected = type.name === 'text' ? `part of ${TYPE_NOUNS[field.partOf ?? 'text']}` : TYPE_NOUNS[type.name];
    const message = `expected ${expected}, but ${problem}`.trimEnd();
    return converted(undefined, { code: 'wrong-type', message, range });
  };

  const { origin: kind, attribute, currency, isJoined } = content;
  const isCut = text.match !== undefined || text.isPiece || text.isRewritten || isJoined;
  const isNumber = type.name === 'number' || type.name === 'integer' || type.name === 'money';
  const written = isNumber && !isConstant && !isCut ? (content.number ?? value) : value;
  const baseUrl = type.name === 'url' ? page.baseUrl() : undefined;
  const { now } = circumstances;
  const reading = readAs(written, type, { kind, attribute, isCut, isConstant, baseUrl, now, currency });
  if ('advice' in reading) return wrongType(`found ${shown(text)}. ${reading.advice}`);

  const { refusal, warning } = checkDigits(text, field);
  if (refusal) return wrongType(refusal);
  if (warning) warnings.push(warning);
  if (reading.warning) warnings.push({ ...reading.warning, range });
  const broken = brokenConstraint(field, comparable(reading.value), { shown: () => shown(text), range }, now);
  return converted(typeof reading.value === 'string' ? detached(reading.value) : reading.value, broken);
}

const DAY_MS = 86_400_000;

interface Breach {
  code: string;
  expected: string;
  detail?: string;
}

/** The first constraint that the value breaks. `now` is an ISO 8601 instant. */
function brokenConstraint(
  { constraints, type }: ValuePlan,
  value: Scalar,
  { shown, range }: { shown: () => string; range: Range },
  now: string,
): Failure | undefined {
  for (const constraint of constraints) {
    const breach = breachOf(constraint, value, type, now);
    if (!breach) continue;
    const message = `expected ${breach.expected}, but found ${shown()}${breach.detail ?? ''}.`;
    return { code: breach.code, message, range, rule: constraint.rule };
  }
  return undefined;
}

function breachOf(constraint: Constraint, value: Scalar, type: ValueType, now: string): Breach | undefined {
  switch (constraint.kind) {
    case 'oneOf': {
      if (constraint.value.includes(value)) return undefined;
      const allowed = constraint.value.map((each) => JSON.stringify(each));
      return { code: 'value-not-allowed', expected: `one of ${allowed.join(', ')}` };
    }
    case 'minValue':
      if (compareValues(value, constraint.value, type) >= 0) return undefined;
      return { code: 'value-too-low', expected: `at least ${constraint.value}` };
    case 'maxValue':
      if (compareValues(value, constraint.value, type) <= 0) return undefined;
      return { code: 'value-too-high', expected: `at most ${constraint.value}` };
    case 'maxAgeDays': {
      // A day is as old as the count of midnights (UTC) since it.
      const today = type.name === 'date' ? Math.floor(Date.parse(now) / DAY_MS) * DAY_MS : Date.parse(now);
      const age = (today - Date.parse(String(value))) / DAY_MS;
      if (age <= constraint.value) return undefined;
      return {
        code: 'value-too-old',
        expected: `a date at most ${plural(constraint.value, 'day')} old`,
        detail: `, which is ${plural(Math.ceil(age * 10) / 10, 'day')} before ${now}`,
      };
    }
  }
}
