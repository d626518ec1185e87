// Reads a value that a template joins from its parts.
import {
  definitionsOf,
  type FieldPlan,
  readsJson,
  type TemplateSource,
  topLists,
  type ValuePlan,
} from '../contract/plan';
import type { Content } from './content';
import type { Extraction } from './extraction';
import type { RecordScope } from './group';
import { pathIn, type ReadField, type Scope } from './scope';
import { resultOf, sourceItemsOf, type Trace, type ValueTrace } from './trace';
import { traceValues } from './value';

/** Returns the field's trace in each scope. */
export function readTemplates(
  extraction: Extraction,
  field: ValuePlan,
  source: TemplateSource,
  scopes: readonly Scope[],
  read: ReadField,
): ValueTrace[] {
  const partsByScope = readParts(extraction, field, source.parts, scopes, read) as ValueTrace[][];
  const failures = partsByScope.map((parts) => parts.find(({ message }) => message !== undefined));
  const validIndexes = [...scopes.keys()].filter((index) => !failures[index]);
  const traces = traceValues(
    extraction,
    field,
    validIndexes.map((index) => scopes[index]!),
    validIndexes.map((index) => ({ found: joinParts(field, source, partsByScope[index]!, scopes[index]!) })),
    (index) => ({ reason: 'none of its parts has one.', range: scopes[validIndexes[index]!]!.anchor }),
  ).values();

  return partsByScope.map((parts, index): ValueTrace => {
    const failure = failures[index];
    if (!failure) return { ...traces.next().value!, parts };
    // The failed part has already reported the error.
    const { name, rule, many } = field;
    const { state, message, range } = failure;
    const isFound = parts.every((part) => part.isFound || part.message === undefined);
    const path = pathIn(scopes[index]!, name);
    return { kind: 'value', name, rule, path, state, isFound, many: !!many, items: [], parts, message, range };
  });
}

/**
 * Returns the parts' traces in each scope. A part's expression can use earlier parts, and the names that the field can
 * use.
 */
export function readParts(
  extraction: Extraction,
  field: ValuePlan,
  parts: readonly FieldPlan[],
  scopes: readonly RecordScope[],
  read: ReadField,
): Trace[][] {
  const traces = scopes.map((): Trace[] => []);
  if (parts.length === 0) return traces;
  const inner = scopes.map((scope) => ({
    ...scope,
    path: pathIn(scope, field.name),
    earlier: [...(scope.earlier ?? [])],
  }));
  for (const part of parts) {
    read(extraction, asPartOf(field, part), inner).forEach((trace, index) => {
      traces[index]!.push(trace);
      inner[index]!.earlier.push(trace);
    });
  }
  return traces;
}

/** If the whole field is optional, its parts become optional too, so that a missing part does not fail. */
function asPartOf({ isOptional, fallback, message }: ValuePlan, part: FieldPlan): FieldPlan {
  const own = { ...part, message: part.message ?? message };
  if (!isOptional || part.isOptional || topLists([part])[0]) return own;
  return { ...own, isOptional, fallback: fallback === undefined ? undefined : null };
}

/** Returns no content if a required part has no value, or if no part has a value. */
function joinParts(
  field: ValuePlan,
  { pieces, parts: plans }: TemplateSource,
  parts: ValueTrace[],
  scope: Scope,
): Content[] {
  const texts = new Map(parts.map((part) => [part.name, textOf(part)]));
  const lacksRequiredPart = plans.some(({ name, isOptional }) => !isOptional && texts.get(name) === undefined);
  if (lacksRequiredPart || [...texts.values()].every((text) => text === undefined)) return [];
  const written = pieces.map((piece, index) => {
    if (typeof piece === 'string') return piece;
    const part = texts.get(piece.part) ?? '';
    const before = pieces[index - 1];
    const isParameter = field.type.name === 'url' && typeof before === 'string' && /[?&][^=]*=$/.test(before);
    // A pagination cursor from JSON is not URL-encoded yet, and a "+" in the cursor is not a space.
    if (isParameter && field.rule === 'next' && isFromJson(plans, piece.part))
      return encodeURIComponent(part.toWellFormed());
    // "&" and "#" would end the parameter. Other characters may be encoded already, and `type: url` encodes them if
    // not.
    return isParameter ? part.replace(/[&#]/g, encodeURIComponent) : part;
  });
  const text = written.join('');
  const range = parts.flatMap(sourceItemsOf)[0]?.range ?? scope.anchor;
  // An absent optional part leaves extra spaces behind.
  return [{ text: text.replace(/ {2,}/g, ' ').trim(), range, origin: 'data', isJoined: true }];
}

function isFromJson(parts: readonly FieldPlan[], name: string): boolean {
  return parts.some((part) => part.name === name && definitionsOf(part).every(({ source }) => readsJson(source)));
}

function textOf(part: ValueTrace): string | undefined {
  const value = resultOf(part);
  if (value === null || typeof value === 'object') return undefined;
  // Keep leading zeros: in cents or minutes, `05` must not become `5`.
  const written = part.items[0]?.steps.at(-1)?.text ?? part.items[0]?.text ?? '';
  return typeof value === 'number' && /^0\d+$/.test(written) && Number(written) === value ? written : String(value);
}
