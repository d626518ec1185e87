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
export interface Syntax extends Pick<Node, 'type' | 'offset' | 'length' | 'value'> {
  children?: Syntax[];
  /** The value's JSON text, if it differs from the payload's source at this range. */
  written?: string;
}

/** A value with its syntax node. In a payload, values may be shared or circular. */
export interface PlacedJson {
  value: JsonValue;
  syntax: Syntax;
}

/** Detects a payload by its first entries, because a `_payload.json` file has no other marker. */
export function isPayload(value: JsonValue): boolean {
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
export function decodePayload({ value, syntax }: PlacedJson): PlacedJson {
  if (!Array.isArray(value)) throw new Error('It is not an array');
  // devalue does not pass the current entry to its operations, but reads the entry just before, which a proxy can see.
  let place = syntax;
  const entries = new Proxy([...value], {
    get(target, key) {
      if (typeof key === 'string') place = syntax.children![Number(key)] ?? place;
      return Reflect.get(target, key) as unknown;
    },
  });
  const operations = operationsAt(() => place, Math.max(MIN_HOLE_BUDGET, syntax.length));
  return devalue().unflatten(entries, reviversFor(value), { operations }) as PlacedJson;
}

/**
 * Vue's wrappers and an application's own types, such as `["Ref", 5]`, are replaced by the entry that they refer to.
 */
function reviversFor(entries: readonly JsonValue[]): Record<string, (inner: PlacedJson) => PlacedJson> {
  const wrappers = entries.flatMap((entry) => {
    const [tag, index] = Array.isArray(entry) && entry.length === 2 ? entry : [];
    return typeof tag === 'string' && tag !== 'Set' && typeof index === 'number' ? tag : [];
  });
  const unwrap = (inner: PlacedJson): PlacedJson => inner;
  return { ...Object.fromEntries(wrappers.map((tag) => [tag, unwrap])), EmptyRef: emptyRef, EmptyShallowRef: emptyRef };
}

/** Nuxt writes the value of a falsy ref as text. */
const FALSY = new Map<JsonValue, JsonValue>([
  ['0', 0],
  ['0n', 0],
  ['false', false],
  ['""', ''],
]);

function emptyRef({ value: text, syntax }: PlacedJson): PlacedJson {
  const value = FALSY.get(text) ?? null;
  return { value, syntax: { ...syntax, written: JSON.stringify(value) } };
}

/**
 * Builds JSON values and their syntax nodes together. A Date or URL becomes a string, a Set an array, and a Map an
 * object.
 */
function operationsAt(place: () => Syntax, maxHoles: number): Partial<ParseOperations> {
  let holesLeft = maxHoles;
  const scalar = (value: JsonValue): PlacedJson => ({ value, syntax: place() });
  const container = (type: 'array' | 'object', value: JsonValue, children: Syntax[] = []): PlacedJson => {
    const { offset, length } = place();
    return { value, syntax: { type, offset, length, children } };
  };
  const array = (length = 0): PlacedJson =>
    container(
      'array',
      Array.from({ length }, () => null),
      Array.from({ length }, place),
    );
  const object = (): PlacedJson => container('object', Object.create(null) as JsonValue);
  const set = (target: PlacedJson, key: string | number, { value, syntax }: PlacedJson): void => {
    (target.value as Record<string | number, JsonValue>)[key] = value;
    const children = target.syntax.children!;
    if (typeof key === 'number') children[key] = syntax;
    else children.push({ ...syntax, type: 'property', children: [{ ...syntax, value: key }, syntax] });
  };
  return {
    fromPrimitive(value) {
      if (typeof value === 'bigint') return scalar(String(value));
      if (Object.is(value, -0)) return { value: 0, syntax: { ...place(), written: '0' } };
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
    addValue: (target: PlacedJson, item: PlacedJson) => set(target, target.syntax.children!.length, item),
    addEntry(target: PlacedJson, { value: key }: PlacedJson, item: PlacedJson) {
      // A Map key that is an object cannot be a member name, so the entry is named by its position.
      set(target, typeof key === 'object' ? `#${target.syntax.children!.length}` : String(key), item);
    },
  };
}
