// Decodes Nuxt's payload: a flat array written by devalue, in which every member of an object or array is an index.
import type { ParseOperations } from 'devalue';
import type { Node } from 'jsonc-parser';
import { devalue } from '../libraries';
import type { JsonValue } from './json-path';

/**
 * Holes in sparse arrays cost memory but no source text, so they are limited. Even a tiny payload may have this many.
 */
const MIN_HOLE_BUDGET = 100_000;

/** A node in the syntax tree of a JSON block. */
export interface JsonSyntaxNode extends Pick<Node, 'type' | 'offset' | 'length' | 'value'> {
  children?: JsonSyntaxNode[];
  /** The value's JSON text, if it differs from the payload's source at this range. */
  written?: string;
}

/** A value with its syntax node. In a payload, values may be shared or circular. */
export interface JsonWithSyntax {
  value: JsonValue;
  syntax: JsonSyntaxNode;
}

/** Detects a payload by its first entries, because a `_payload.json` file has no other marker. */
export function isNuxtPayload(value: JsonValue): boolean {
  if (!Array.isArray(value)) return false;
  const wraps = (entry: JsonValue | undefined, index: number): boolean =>
    Array.isArray(entry) && (entry[0] === 'Reactive' || entry[0] === 'ShallowReactive') && entry[1] === index;
  const [root] = value;
  if (wraps(root, 1)) return true;
  if (typeof root !== 'object' || root === null || Array.isArray(root)) return false;
  const indices = Object.values(root);
  if (indices[0] !== 1 || !indices.every((index) => Number.isInteger(index) && Number(index) < value.length))
    return false;
  return 'data' in root && ('prerenderedAt' in root || 'serverRendered' in root || wraps(value[1], 2));
}

/**
 * Returns the data that a payload encodes. Each value has its entry's source range. Throws if the payload is malformed.
 */
export function decodeNuxtPayload({ value, syntax }: JsonWithSyntax): JsonWithSyntax {
  if (!Array.isArray(value)) throw new Error('It is not an array');
  // devalue does not pass the current entry to its operations, but reads the entry just before, which a proxy can see.
  let currentEntry = syntax;
  const entries = new Proxy([...value], {
    get(target, key) {
      if (typeof key === 'string') currentEntry = syntax.children![Number(key)] ?? currentEntry;
      return Reflect.get(target, key) as unknown;
    },
  });
  const operations = parseOperations(() => currentEntry, Math.max(MIN_HOLE_BUDGET, syntax.length));
  return devalue().unflatten(entries, reviversFor(value), { operations }) as JsonWithSyntax;
}

/**
 * Vue's wrappers and an application's own types, such as `["Ref", 5]`, are replaced by the entry that they refer to.
 */
function reviversFor(entries: readonly JsonValue[]): Record<string, (inner: JsonWithSyntax) => JsonWithSyntax> {
  const wrappers = entries.flatMap((entry) => {
    const [tag, index] = Array.isArray(entry) && entry.length === 2 ? entry : [];
    return typeof tag === 'string' && tag !== 'Set' && typeof index === 'number' ? tag : [];
  });
  const unwrap = (inner: JsonWithSyntax): JsonWithSyntax => inner;
  return { ...Object.fromEntries(wrappers.map((tag) => [tag, unwrap])), EmptyRef: emptyRef, EmptyShallowRef: emptyRef };
}

/** Nuxt writes the value of a falsy ref as text. */
const FALSY_VALUES = new Map<JsonValue, JsonValue>([
  ['0', 0],
  ['0n', 0],
  ['false', false],
  ['""', ''],
]);

function emptyRef({ value: text, syntax }: JsonWithSyntax): JsonWithSyntax {
  const value = FALSY_VALUES.get(text) ?? null;
  return { value, syntax: { ...syntax, written: JSON.stringify(value) } };
}

/**
 * Builds JSON values and their syntax nodes together. A Date or URL becomes a string, a Set an array, and a Map an
 * object.
 */
function parseOperations(currentEntry: () => JsonSyntaxNode, maxHoles: number): Partial<ParseOperations> {
  let holesLeft = maxHoles;
  const scalar = (value: JsonValue): JsonWithSyntax => ({ value, syntax: currentEntry() });
  const container = (type: 'array' | 'object', value: JsonValue, children: JsonSyntaxNode[] = []): JsonWithSyntax => {
    const { offset, length } = currentEntry();
    return { value, syntax: { type, offset, length, children } };
  };
  const array = (length = 0): JsonWithSyntax =>
    container(
      'array',
      Array.from({ length }, () => null),
      Array.from({ length }, currentEntry),
    );
  const object = (): JsonWithSyntax => container('object', Object.create(null) as JsonValue);
  const set = (target: JsonWithSyntax, key: string | number, { value, syntax }: JsonWithSyntax): void => {
    (target.value as Record<string | number, JsonValue>)[key] = value;
    const children = target.syntax.children!;
    if (typeof key === 'number') children[key] = syntax;
    else children.push({ ...syntax, type: 'property', children: [{ ...syntax, value: key }, syntax] });
  };
  return {
    fromPrimitive(value) {
      if (typeof value === 'bigint') return scalar(String(value));
      if (Object.is(value, -0)) return { value: 0, syntax: { ...currentEntry(), written: '0' } };
      return scalar(typeof value === 'number' && !Number.isFinite(value) ? null : (value ?? null));
    },
    fromISOString: scalar,
    fromStringValue: (_tag, text) => scalar(text),
    fromRegExpInfo: scalar,
    fromArrayBuffer: () => scalar(null),
    fromViewInfo: () => scalar(null),
    createArray: array,
    createSparseArray(length) {
      if ((holesLeft -= length) < 0) throw new Error('Its sparse arrays are too long');
      return array(length);
    },
    createSet: array,
    createObject: object,
    createNullPrototypeObject: object,
    createMap: object,
    set,
    addValue: (target: JsonWithSyntax, item: JsonWithSyntax) => set(target, target.syntax.children!.length, item),
    addEntry(target: JsonWithSyntax, { value: key }: JsonWithSyntax, item: JsonWithSyntax) {
      // A Map key that is an object cannot be a member name, so the entry is named by its position.
      set(target, typeof key === 'object' ? `#${target.syntax.children!.length}` : String(key), item);
    },
  };
}
