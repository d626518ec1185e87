// Converts found texts to values: applies the steps, then the type, then the constraints.
import type { Constraint, ValuePlan } from '../contract/plan';
import type { CheckedText } from '../findings/value';
import type { Range } from '../range';
import { copyString } from '../result';
import type { PageText } from '../text/page-text';
import { renderElement } from '../text/render';
import { sourceRanges } from '../text/source-map';
import { withoutCurrency } from '../types/currency';
import type { Scalar, Value } from '../types/reading';
import { comparablePartOf, compareValues, readAs, TYPE_NOUNS } from '../types/types';
import { type Content, rangeOfSpan, type PendingValue, pendingValueOf } from './content';
import { currencyOrZoneDoubt } from './context';
import { checkDigits } from './digits';
import type { Extraction } from './extraction';
import { type FieldProblem, fieldProblem } from './lookup';
import { applySteps } from './steps';
import type { TraceItem } from './trace';
import { unitBeside } from './units';

/** If neither `value` nor `failure` is set, the text means "no value". A value that breaks a constraint has both. */
export interface Conversion extends Omit<TraceItem, 'value' | 'problem'> {
  value?: Value;
  failure?: FieldProblem;
  doubts: FieldProblem[];
  /** For a number: the currency sign or unit that was found beside it. */
  unit?: string;
  /** Why the text has no value. In the message, this follows the quoted text. */
  noValueReason?: string;
}

/**
 * Converts the content at an index. Call it once for each index. The steps have already run for all contents at once.
 * The remaining work is lazy, so that a long list never keeps the intermediate results of all its values in memory.
 */
type Converter = (index: number) => Conversion[];

export function converterOf(extraction: Extraction, field: ValuePlan, contents: readonly Content[]): Converter {
  const convert = visibleTextConverter(extraction, field, contents);
  const steps = field.writtenSteps;
  if (!steps) return convert;
  const convertAsWritten = visibleTextConverter(extraction, { ...field, steps }, contents);
  return (index) => {
    const actual = convert(index);
    const doubt = stepOrderDoubt(field, steps, actual, convertAsWritten(index));
    if (doubt) actual[0]!.doubts.push(doubt);
    return actual;
  };
}

/** Converts the visible text. If the pattern does not match the visible text, retries with the concealed text too. */
function visibleTextConverter(extraction: Extraction, field: ValuePlan, contents: readonly Content[]): Converter {
  const visible = contents.map((content) => extraction.concealment.visiblePart(content));
  const convert = plainConverter(extraction, field, visible);
  const partlyConcealed = new Map<number, Conversion[]>();
  visible.forEach((content, index) => content === contents[index] || partlyConcealed.set(index, convert(index)));
  if (partlyConcealed.size === 0) return convert;
  const unmatched = [...partlyConcealed.keys()].filter((index) => partlyConcealed.get(index)!.every(isPatternMismatch));
  const wholeContents = unmatched.map((index) => contents[index]!);
  const convertWhole = plainConverter(extraction, field, wholeContents);
  unmatched.forEach((index, position) => {
    const result = convertWhole(position);
    if (!result.every(isPatternMismatch)) partlyConcealed.set(index, result);
  });
  return (index) => partlyConcealed.get(index) ?? convert(index);
}

export function isPatternMismatch(conversion: Conversion): boolean {
  return conversion.failure?.code === 'pattern-mismatch';
}

/** Returns a doubt if running the steps in the order written in the contract would produce a different value. */
function stepOrderDoubt(
  field: ValuePlan,
  steps: ValuePlan['steps'],
  actual: Conversion[],
  written: Conversion[],
): FieldProblem | undefined {
  const valuesOf = (all: Conversion[]): string =>
    JSON.stringify(field.many ? all.map(({ value }) => value) : (all[0]!.value ?? null));
  const asWritten = valuesOf(written);
  if (written.some((each) => each.failure) || asWritten === valuesOf(actual)) return undefined;
  // If a step has no effect in the written order, the author did not intend that order.
  const usedKeys = new Set(written.flatMap(keysThatChanged));
  if (actual.flatMap(keysThatChanged).some((key) => !usedKeys.has(key) && key !== 'pattern')) return undefined;
  const position = steps.findIndex((step, index) => step.kind !== field.steps[index]!.kind);
  const [early, late] = [steps[position]!.kind, field.steps[position]!.kind];
  return fieldProblem('step-order', { early, late, asWritten }, actual[0]!.range);
}

function keysThatChanged({ text, steps }: Conversion): string[] {
  return steps.filter((step, index) => step.text !== (steps[index - 1]?.text ?? text)).map(({ key }) => key);
}

/** Converts the contents as given. A content that many records share, such as a heading, is converted only once. */
function plainConverter(extraction: Extraction, field: ValuePlan, contents: readonly Content[]): Converter {
  const start = (content: Content): PendingValue => pendingValueOf(content, decodingProblem(extraction, content));
  const convert = (text: PendingValue, range = text.content.range): Conversion => {
    for (const doubt of extraction.concealment.partialConcealmentDoubts(text)) text.doubts.push(doubt);
    return parseAsType(extraction, field, text, range);
  };
  if (!field.preceding && field.steps.length === 0) return (index) => [convert(start(contents[index]!))];
  const texts = applySteps(field, (field.preceding ? [...new Set(contents)] : contents).map(start));
  if (!field.preceding && !texts.some(({ isPiece }) => isPiece)) return (index) => [convert(texts[index]!)];
  // A cell that spans rows occurs once for each row, and so do its pieces. Keep only one copy.
  const byContent = new Map<Content, Map<number, PendingValue>>();
  for (const text of texts) {
    if (!byContent.has(text.content)) byContent.set(text.content, new Map());
    byContent.get(text.content)!.set(text.span.start, text);
  }
  const results = new Map(
    Array.from(byContent, ([content, byStart]) => {
      const pieces = [...byStart.values()];
      const ranges = rangesOf(content, pieces, extraction.page);
      return [content, pieces.map((piece, index) => convert(piece, ranges[index]!))];
    }),
  );
  return (index) => results.get(contents[index]!)!;
}

function rangesOf(content: Content, pieces: readonly PendingValue[], { document, rules }: PageText): Range[] {
  if (!pieces.some(({ isPiece }) => isPiece)) return pieces.map(() => content.range);
  const spans = pieces.map(({ span }) => span);
  // Spans captured by a lookahead may overlap. The pieces then all get the content's whole range.
  const areInOrder = spans.every(({ start }, index) => start >= (spans[index - 1]?.end ?? 0));
  if (!areInOrder || content.isJoined) return spans.map(() => content.range);
  const { element, attribute } = content;
  const rendering =
    content.rendering ?? (element && attribute === undefined ? renderElement(element, rules) : undefined);
  return rendering ? sourceRanges(rendering, document.source, spans) : spans.map((span) => rangeOfSpan(content, span));
}

function decodingProblem({ pageContext }: Extraction, { text, range }: Content): FieldProblem | undefined {
  if (!pageContext.hasReplacements || !text.includes('\ufffd')) return undefined;
  return fieldProblem('undecodable-field', { text }, range);
}

/** Returns the key and the input of the last step that changed the text. */
function lastChange({ content, steps }: PendingValue): { key: string; given: string } | undefined {
  const inputOf = (index: number): string => steps[index - 1]?.text ?? content.text;
  const index = steps.findLastIndex(({ text }, at) => text !== inputOf(at));
  return index < 0 ? undefined : { key: steps[index]!.key, given: inputOf(index) };
}

/** Returns, for messages, the text that was parsed as the type and the step that produced that text. */
function textForMessage(pending: PendingValue): CheckedText {
  const madeBy = lastChange(pending) ?? (pending.content.isJoined ? { key: 'template' } : undefined);
  return { text: String(pending.value), madeBy };
}

function parseAsType(
  { page, pageContext }: Extraction,
  field: ValuePlan,
  text: PendingValue,
  range: Range,
): Conversion {
  const { content, value, doubts, isConstant, steps } = text;
  // Every key is set here, so that all results have the same object shape, which is faster.
  const conversion: Conversion = {
    text: content.text,
    range,
    steps,
    doubts,
    value: undefined,
    failure: text.failure,
    noValueReason: text.failure ? undefined : whyNoValue(text),
    unit: undefined,
  };
  if (conversion.failure || conversion.noValueReason) return conversion;

  const { type } = field;
  const { origin: kind, attribute, currency, isJoined } = content;
  const isCut = text.match !== undefined || text.isPiece || text.isRewritten || isJoined;
  const isNumber = type.name === 'number' || type.name === 'integer' || type.name === 'money';
  const written = isNumber && !isConstant && !isCut ? (content.number ?? value) : value;
  const adjacentUnit = isNumber && !isConstant ? unitBeside(text, type.units) : undefined;
  const unit = adjacentUnit?.unit;
  const baseUrl = type.name === 'url' ? page.baseUrlAt(content.range.start) : undefined;
  const { now, encoding } = pageContext;
  const origin = {
    kind,
    attribute,
    isCut,
    isConstant,
    baseUrl,
    encoding,
    now,
    currency,
    unit,
    signAfter: adjacentUnit?.signAfter,
  };
  const { isRefused, doubt } = checkDigits(text, field);
  if (isRefused) {
    const data = { expected: expectedTypeOf(field), text: String(value), hasSeparateDigits: true } as const;
    return { ...conversion, failure: fieldProblem('wrong-type', data, range) };
  }
  const reading = readAs(written!, type, origin);
  if ('advice' in reading) {
    const data = { ...textForMessage(text), expected: expectedTypeOf(field), advice: reading.advice };
    return { ...conversion, failure: fieldProblem('wrong-type', data, range) };
  }

  if (doubt) doubts.push(doubt);
  const contradiction = currencyOrZoneDoubt(page, field, text, reading.value, unit);
  if (contradiction) doubts.push(contradiction);
  if (reading.warning) doubts.push(fieldProblem(reading.warning.code, reading.warning.data, range));
  for (const constraint of field.constraints) {
    conversion.failure ??= checkConstraint(constraint, field, comparablePartOf(reading.value), { text, range, now });
  }
  conversion.value = typeof reading.value === 'string' ? copyString(reading.value) : reading.value;
  // Money keeps its currency in its value.
  conversion.unit = type.name === 'money' ? withoutCurrency(unit ?? '') || undefined : (unit ?? currency);
  return conversion;
}

/** Returns the reason why the text means "no value", or undefined if the text has a value. */
function whyNoValue(text: PendingValue): string | undefined {
  if (text.value === null) return 'stands for none';
  if (text.isConstant || String(text.value).trim()) return undefined;
  const key = lastChange(text)?.key;
  return key === 'pattern' ? "leaves the pattern's group empty" : `is empty after "${key}"`;
}

function expectedTypeOf({ type, partOf }: ValuePlan): string {
  return type.name === 'text' ? `part of ${TYPE_NOUNS[partOf ?? 'text']}` : TYPE_NOUNS[type.name];
}

const DAY_MS = 86_400_000;

/** `now` is an ISO 8601 instant. */
function checkConstraint(
  constraint: Constraint,
  { type }: ValuePlan,
  value: Scalar,
  { text, range, now }: { text: PendingValue; range: Range; now: string },
): FieldProblem | undefined {
  const { rule } = constraint;
  switch (constraint.kind) {
    case 'oneOf':
      if (constraint.value.includes(value)) return undefined;
      return fieldProblem('value-not-allowed', { ...textForMessage(text), allowed: constraint.value }, range, rule);
    case 'minValue':
      if (compareValues(value, constraint.value, type) >= 0) return undefined;
      return fieldProblem('value-too-low', { ...textForMessage(text), limit: String(constraint.value) }, range, rule);
    case 'maxValue':
      if (compareValues(value, constraint.value, type) <= 0) return undefined;
      return fieldProblem('value-too-high', { ...textForMessage(text), limit: String(constraint.value) }, range, rule);
    case 'maxAgeDays': {
      // A date's age is the number of midnights (UTC) that have passed since.
      const today = type.name === 'date' ? Math.floor(Date.parse(now) / DAY_MS) * DAY_MS : Date.parse(now);
      const age = (today - Date.parse(String(value))) / DAY_MS;
      if (age <= constraint.value) return undefined;
      const data = { ...textForMessage(text), maxDays: constraint.value, days: Math.ceil(age * 10) / 10, now };
      return fieldProblem('value-too-old', data, range, rule);
    }
  }
}
