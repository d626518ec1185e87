// From the texts that were found to values: the steps, the type, and then the constraints.
import type { Constraint, ValuePlan } from '../contract/plan';
import type { ShownText } from '../findings/value';
import type { Range } from '../range';
import { detached } from '../result';
import { sourceRanges } from '../text/source-map';
import { withoutCurrency } from '../types/currency';
import type { Scalar, Value } from '../types/reading';
import { comparable, compareValues, readAs, TYPE_NOUNS } from '../types/types';
import { type Content, rangeOfSpan, type PendingValue, pendingValueOf } from './content';
import { contextDoubt } from './context';
import { checkDigits } from './digits';
import type { Extraction } from './extraction';
import { type Failure, failure } from './lookup';
import { applySteps } from './steps';
import type { TraceItem } from './trace';
import { unitBeside } from './units';

/** With neither a value nor a failure, the text stands for no value. A value that breaks a constraint has both. */
export interface Converted extends Omit<TraceItem, 'value' | 'problem'> {
  value?: Value;
  failure?: Failure;
  doubts: Failure[];
  /** For a number: the currency sign or unit that it was read beside. */
  unit?: string;
  /** Why it stands for no value. Follows its quoted text. */
  whyNone?: string;
}

/** What each content gives. */
export function convertAll(extraction: Extraction, field: ValuePlan, contents: readonly Content[]): Converted[][] {
  const results = convertVisible(extraction, field, contents);
  if (field.writtenSteps) doubtStepOrder(extraction, field, field.writtenSteps, contents, results);
  return results;
}

/** Reads what a reader sees. Only where the pattern finds nothing in that, it gets the concealed words too. */
function convertVisible(extraction: Extraction, field: ValuePlan, contents: readonly Content[]): Converted[][] {
  const parts = new Map<Content, Content>();
  for (const content of contents) {
    if (!parts.has(content)) parts.set(content, extraction.concealment.visiblePart(content));
  }
  const visible = contents.map((content) => parts.get(content)!);
  const results = convertEach(extraction, field, visible);
  const unmatched = [...contents.keys()].filter(
    (index) => visible[index] !== contents[index] && results[index]!.every(isMismatch),
  );
  if (unmatched.length === 0) return results;
  const wholes = unmatched.map((index) => contents[index]!);
  convertEach(extraction, field, wholes).forEach((result, place) => {
    if (!result.every(isMismatch)) results[unmatched[place]!] = result;
  });
  return results;
}

export function isMismatch(converted: Converted): boolean {
  return converted.failure?.code === 'pattern-mismatch';
}

/** Adds a doubt where the steps, in the order that the contract writes them, would give another value. */
function doubtStepOrder(
  extraction: Extraction,
  field: ValuePlan,
  steps: ValuePlan['steps'],
  contents: readonly Content[],
  results: Converted[][],
): void {
  const place = steps.findIndex((step, index) => step.kind !== field.steps[index]!.kind);
  const [early, late] = [steps[place]!.kind, field.steps[place]!.kind];
  const valuesOf = (all: Converted[]): string =>
    JSON.stringify(field.many ? all.map(({ value }) => value) : (all[0]!.value ?? null));
  convertVisible(extraction, { ...field, steps }, contents).forEach((written, index) => {
    const actual = results[index]!;
    const asWritten = valuesOf(written);
    if (written.some((each) => each.failure) || asWritten === valuesOf(actual)) return;
    // If that order leaves a step with nothing to do, it is not the order that the author had in mind.
    const usedKeys = new Set(written.flatMap(keysThatChanged));
    if (actual.flatMap(keysThatChanged).some((key) => !usedKeys.has(key) && key !== 'pattern')) return;
    actual[0]!.doubts.push(failure('step-order', { early, late, asWritten }, actual[0]!.range));
  });
}

function keysThatChanged({ text, steps }: Converted): string[] {
  return steps.filter((step, index) => step.text !== (steps[index - 1]?.text ?? text)).map(({ key }) => key);
}

/** A content that many records share, as they do a heading, is converted once. */
function convertEach(extraction: Extraction, field: ValuePlan, contents: readonly Content[]): Converted[][] {
  const distinct = field.preceding ? [...new Set(contents)] : contents;
  const starts = distinct.map((content) => pendingValueOf(content, undecodable(extraction, content)));
  const texts = applySteps(field, starts);
  const convert = (text: PendingValue, range: Range): Converted => {
    for (const doubt of extraction.concealment.doubtsInside(text)) text.doubts.push(doubt);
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
  return failure('undecodable-field', { text }, range);
}

/** The last step that changed the text, and what that step was given. */
function lastChange({ content, steps }: PendingValue): { key: string; given: string } | undefined {
  const givenTo = (index: number): string => steps[index - 1]?.text ?? content.text;
  const index = steps.findLastIndex(({ text }, at) => text !== givenTo(at));
  return index < 0 ? undefined : { key: steps[index]!.key, given: givenTo(index) };
}

/** The text that the type was given, and which step made it so. */
function shown(pending: PendingValue): ShownText {
  const madeBy = lastChange(pending) ?? (pending.content.isJoined ? { key: 'template' } : undefined);
  return { text: String(pending.value), madeBy };
}

function typed({ page, circumstances }: Extraction, field: ValuePlan, text: PendingValue, range: Range): Converted {
  const { content, value, doubts, isConstant, steps } = text;
  // One shape, written out: spreading takes most of the time of a long list.
  const converted = (result?: Value, reason?: Failure, whyNone?: string, unit?: string): Converted => ({
    text: content.text,
    range,
    steps,
    doubts,
    value: result,
    failure: reason,
    whyNone,
    unit,
  });
  if (text.failure) return converted(undefined, text.failure);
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
  const expected = type.name === 'text' ? `part of ${TYPE_NOUNS[field.partOf ?? 'text']}` : TYPE_NOUNS[type.name];

  const { origin: kind, attribute, currency, isJoined } = content;
  const isCut = text.match !== undefined || text.isPiece || text.isRewritten || isJoined;
  const isNumber = type.name === 'number' || type.name === 'integer' || type.name === 'money';
  const written = isNumber && !isConstant && !isCut ? (content.number ?? value) : value;
  const unit = isNumber && !isConstant ? unitBeside(text, type.units) : undefined;
  const baseUrl = type.name === 'url' ? page.baseUrlAt(content.range.start) : undefined;
  const { now, encoding } = circumstances;
  const origin = { kind, attribute, isCut, isConstant, baseUrl, encoding, now, currency, unit };
  const { isRefused, doubt } = checkDigits(text, field);
  if (isRefused) {
    return converted(
      undefined,
      failure('wrong-type', { expected, text: String(value), hasSeparateDigits: true }, range),
    );
  }
  const reading = readAs(written, type, origin);
  if ('advice' in reading) {
    return converted(undefined, failure('wrong-type', { ...shown(text), expected, advice: reading.advice }, range));
  }

  if (doubt) doubts.push(doubt);
  const contradiction = contextDoubt(page, field, text, reading.value, unit);
  if (contradiction) doubts.push(contradiction);
  if (reading.warning) doubts.push(failure(reading.warning.code, reading.warning.data, range));
  let broken: Failure | undefined;
  for (const constraint of field.constraints) {
    broken ??= breachOf(constraint, field, comparable(reading.value), { text, range, now });
  }
  const result = typeof reading.value === 'string' ? detached(reading.value) : reading.value;
  // Money keeps its currency in its value.
  const lost = type.name === 'money' ? withoutCurrency(unit ?? '') || undefined : (unit ?? currency);
  return converted(result, broken, undefined, lost);
}

const DAY_MS = 86_400_000;

/** `now` is an ISO 8601 instant. */
function breachOf(
  constraint: Constraint,
  { type }: ValuePlan,
  value: Scalar,
  { text, range, now }: { text: PendingValue; range: Range; now: string },
): Failure | undefined {
  const { rule } = constraint;
  switch (constraint.kind) {
    case 'oneOf':
      if (constraint.value.includes(value)) return undefined;
      return failure('value-not-allowed', { ...shown(text), allowed: constraint.value }, range, rule);
    case 'minValue':
      if (compareValues(value, constraint.value, type) >= 0) return undefined;
      return failure('value-too-low', { ...shown(text), limit: String(constraint.value) }, range, rule);
    case 'maxValue':
      if (compareValues(value, constraint.value, type) <= 0) return undefined;
      return failure('value-too-high', { ...shown(text), limit: String(constraint.value) }, range, rule);
    case 'maxAgeDays': {
      // A day is as old as the count of midnights (UTC) since it.
      const today = type.name === 'date' ? Math.floor(Date.parse(now) / DAY_MS) * DAY_MS : Date.parse(now);
      const age = (today - Date.parse(String(value))) / DAY_MS;
      if (age <= constraint.value) return undefined;
      const data = { ...shown(text), maxDays: constraint.value, days: Math.ceil(age * 10) / 10, now };
      return failure('value-too-old', data, range, rule);
    }
  }
}
