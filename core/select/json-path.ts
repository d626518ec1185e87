// JSONPath as in RFC 9535. json-p3 parses a path, and this file evaluates it. The library's own evaluation uses the
// wrong root in a nested filter, lets match() accept numbers, and overflows the stack on a long array.
import type { jsonpath, JSONPathQuery, Token } from 'json-p3';
import { jsonP3 } from '../libraries';
import { lazy, memoize } from '../memo';
import { messageOf, quote } from '../wording';

export type JsonValue = string | number | boolean | null | JsonValue[] | { [name: string]: JsonValue };

export interface JsonMatch {
  value: JsonValue;
  location: (string | number)[];
}

/** A value and the path to it. Linking to the parent, rather than copying the path, keeps a deep search linear. */
interface PathNode {
  value: JsonValue;
  from?: { parent: PathNode; step: string | number };
}

type Expression = jsonpath.expressions.FilterExpression;

/** What the RFC calls Nothing is `undefined`. */
type Operand = JsonValue | undefined;

/** The two parts of json-p3's parser that we replace, because they reject valid paths. */
interface LibraryParser {
  tokenMap: Map<string, (stream: { current: Token }) => Expression>;
  decodeString(token: Token): string;
}

/** This depth is far more than frameworks' embedded state needs, and far less than the stack allows. */
const MAX_DEPTH = 1000;

const environment = lazy(() => {
  const { JSONPathEnvironment, TokenKind } = jsonP3();
  const created = new JSONPathEnvironment();
  const { parser } = created as unknown as { parser: LibraryParser };
  parser.tokenMap.set(TokenKind.NUMBER, ({ current }) => numberLiteral(current));
  parser.decodeString = decodeStringLiteral;
  return created;
});

const compilePath = memoize(512, (path): JSONPathQuery => environment().compile(path));

export function jsonPathProblem(path: string): string | undefined {
  try {
    compilePath(path);
    return undefined;
  } catch (error) {
    const advice = path.startsWith('$') ? "Write a name with signs in brackets: $['@type']." : 'It starts with $.';
    return `${quote(path)} is not a valid JSONPath: ${messageOf(error)}. ${advice}`;
  }
}

/** Returns the matches of a valid path, or undefined if the value is nested too deeply to search. */
export function queryJson(path: string, value: JsonValue): JsonMatch[] | undefined {
  try {
    return evaluateQuery(compilePath(path), value, value).map((node) => ({
      value: node.value,
      location: locationOf(node),
    }));
  } catch (error) {
    if (error instanceof TooDeepError) return undefined;
    throw error;
  }
}

/** Returns the member names in a valid path, from the segments that select exactly one name. */
export function namesInPath(path: string): string[] {
  const { NameSelector } = jsonP3().jsonpath.selectors;
  return compilePath(path).segments.flatMap(({ selectors: [only, other] }) =>
    only instanceof NameSelector && !other ? only.name : [],
  );
}

class TooDeepError extends Error {}

/** Replaces json-p3's number parser, which rejects 0.5 as having a leading zero. */
function numberLiteral(token: Token): Expression {
  const { JSONPathSyntaxError, jsonpath } = jsonP3();
  const value = Number(token.value);
  if (/^0\d/.test(token.value) || Number.isNaN(value)) {
    throw new JSONPathSyntaxError(`invalid number literal '${token.value}'`, token);
  }
  // After rounding to a double, the filter would also match neighbouring integers.
  if (/^-?\d+$/.test(token.value) && !Number.isSafeInteger(value)) {
    const advice = 'read it as a text field, and filter the list with "where"';
    throw new JSONPathSyntaxError(`the number ${token.value} is too long to compare exactly: ${advice}`, token);
  }
  return new jsonpath.expressions.NumberLiteral(token, value);
}

/** Replaces json-p3's string decoder, which rejects a control character even if it is escaped. */
function decodeStringLiteral(token: Token): string {
  const { JSONPathSyntaxError, TokenKind } = jsonP3();
  const requoted = (part: string): string => ({ '"': '\\"', "\\'": "'" })[part] ?? part;
  const json = token.kind === TokenKind.SINGLE_QUOTE_STRING ? token.value.replace(/\\.|"/gs, requoted) : token.value;
  try {
    const text = JSON.parse(`"${json}"`) as string;
    if (!/\p{Surrogate}/u.test(text)) return text;
  } catch {
    // The error is thrown below, with the token's position.
  }
  throw new JSONPathSyntaxError('invalid character or escape in a string', token);
}

function locationOf(node: PathNode): JsonMatch['location'] {
  const steps: JsonMatch['location'] = [];
  for (let { from } = node; from; from = from.parent.from) steps.push(from.step);
  return steps.reverse();
}

function evaluateQuery({ segments }: JSONPathQuery, start: JsonValue, root: JsonValue): PathNode[] {
  let nodes: PathNode[] = [{ value: start }];
  for (const { token, selectors } of segments) {
    const descends = token.kind === jsonP3().TokenKind.DDOT;
    const found: PathNode[] = [];
    const search = (node: PathNode, depth: number, searched?: Set<JsonValue>): void => {
      if (depth >= MAX_DEPTH) throw new TooDeepError();
      if (!isContainer(node.value) || searched?.has(node.value)) return;
      searched?.add(node.value);
      for (const selector of selectors) for (const child of applySelector(selector, node, root)) found.push(child);
      if (descends) for (const child of childrenOf(node)) search(child, depth + 1, searched);
    };
    // Nuxt's payload may contain shared or circular references, so `..` searches each object only once.
    for (const node of nodes) search(node, 1, descends ? new Set() : undefined);
    nodes = found;
  }
  return nodes;
}

function isContainer(value: Operand): value is JsonValue[] | Record<string, JsonValue> {
  return typeof value === 'object' && value !== null;
}

function childAt(parent: PathNode, step: string | number): PathNode {
  return { value: (parent.value as Record<string | number, JsonValue>)[step]!, from: { parent, step } };
}

function childrenOf(parent: PathNode): PathNode[] {
  if (Array.isArray(parent.value)) return parent.value.map((_, index) => childAt(parent, index));
  return Object.keys(parent.value!).map((name) => childAt(parent, name));
}

/** Returns the children of an array or object that a selector matches. */
function applySelector(selector: jsonpath.JSONPathSelector, parent: PathNode, root: JsonValue): PathNode[] {
  const { JSONPathNode, jsonpath } = jsonP3();
  const { FilterSelector, NameSelector, WildcardSelector } = jsonpath.selectors;
  if (selector instanceof WildcardSelector) return childrenOf(parent);
  if (selector instanceof FilterSelector) {
    return childrenOf(parent).filter(({ value }) => passesFilter(selector.expression.expression, value, root));
  }
  if (selector instanceof NameSelector) {
    const isMember = !Array.isArray(parent.value) && Object.hasOwn(parent.value as object, selector.name);
    return isMember ? [childAt(parent, selector.name)] : [];
  }
  const items = selector.resolve(new JSONPathNode(parent.value, [], root));
  return items.map(({ location }) => childAt(parent, location[0]!));
}

function nodesOf(query: jsonpath.expressions.FilterQuery, current: JsonValue, root: JsonValue): PathNode[] {
  return evaluateQuery(query.path, query instanceof jsonP3().jsonpath.expressions.RootQuery ? root : current, root);
}

function passesFilter(expression: Expression, current: JsonValue, root: JsonValue): boolean {
  const isQuery = expression instanceof jsonP3().jsonpath.expressions.FilterQuery;
  return isQuery ? nodesOf(expression, current, root).length > 0 : valueOf(expression, current, root) !== false;
}

function valueOf(expression: Expression, current: JsonValue, root: JsonValue): Operand {
  const { FilterQuery, FunctionExtension, InfixExpression, PrefixExpression } = jsonP3().jsonpath.expressions;
  if (expression instanceof FilterQuery) {
    const nodes = nodesOf(expression, current, root);
    return nodes.length === 1 ? nodes[0]!.value : undefined;
  }
  if (expression instanceof PrefixExpression) return !passesFilter(expression.right, current, root);
  if (expression instanceof InfixExpression) {
    const { left, operator, right } = expression;
    if (operator === '&&') return passesFilter(left, current, root) && passesFilter(right, current, root);
    if (operator === '||') return passesFilter(left, current, root) || passesFilter(right, current, root);
    return compare(valueOf(left, current, root), operator, valueOf(right, current, root));
  }
  if (expression instanceof FunctionExtension) return callFunction(expression, current, root);
  return (expression as jsonpath.expressions.StringLiteral).evaluate();
}

/** Evaluates a function call. The parser has already validated the name and the argument types. */
function callFunction(
  { name, args }: jsonpath.expressions.FunctionExtension,
  current: JsonValue,
  root: JsonValue,
): Operand {
  if (name === 'count') return nodesOf(args[0] as jsonpath.expressions.FilterQuery, current, root).length;
  const [value, pattern] = args.map((argument) => valueOf(argument, current, root));
  if (name === 'value') return value;
  if (name === 'length') {
    if (typeof value === 'string') return Array.from(value).length;
    return isContainer(value) ? (Array.isArray(value) ? value : Object.keys(value)).length : undefined;
  }
  if (typeof value !== 'string' || typeof pattern !== 'string') return false;
  return name === 'match' ? matchesWhole(value, pattern) : matchesPart(value, pattern);
}

function compare(left: Operand, operator: string, right: Operand): boolean {
  if (operator === '!=') return !isEqual(left, right, 1);
  if (operator.endsWith('=') && isEqual(left, right, 1)) return true;
  if (operator === '==') return false;
  return operator.startsWith('<') ? isLess(left, right) : isLess(right, left);
}

function isEqual(left: Operand, right: Operand, depth: number): boolean {
  if (left === right) return true;
  if (!isContainer(left) || !isContainer(right) || Array.isArray(left) !== Array.isArray(right)) return false;
  if (depth >= MAX_DEPTH) throw new TooDeepError();
  const members = Object.entries(left);
  const others = new Map(Object.entries(right));
  return (
    members.length === others.size && members.every(([name, value]) => isEqual(value, others.get(name), depth + 1))
  );
}

function isLess(left: Operand, right: Operand): boolean {
  if (typeof left === 'number' && typeof right === 'number') return left < right;
  // The RFC compares by code point. UTF-8 bytes sort in that order, but JavaScript's strings do not.
  return typeof left === 'string' && typeof right === 'string' && Buffer.from(left).compare(Buffer.from(right)) < 0;
}

// The patterns of match() and search() are I-Regexp (RFC 9485). An invalid pattern matches nothing.
const ESCAPE = String.raw`\\[-()*+.?[\\\]^{|}nrt]|\\[pP]\{[LMNPZSC][a-z]?\}`;
const CLASS = String.raw`\[(?!\^?\])(?:${ESCAPE}|[^[\\\]])+\]`;
/** After these operators, JavaScript reads "?" as a lazy quantifier or a special group. I-Regexp has neither. */
const OPERATOR = String.raw`[(*+?}](?!\?)`;
const PATTERN_TOKEN = new RegExp(String.raw`${ESCAPE}|${CLASS}|${OPERATOR}|[^(*+?}[\\\]]`, 'guy');

/** The parts that JavaScript spells differently. */
const JS_EQUIVALENTS = new Map([
  ['.', '[^\\n\\r]'],
  ['\\-', '-'],
]);

const compiledPattern = memoize(64, (pattern): { whole?: RegExp; part?: RegExp } => {
  const parts = pattern.match(PATTERN_TOKEN) ?? [];
  if (parts.join('') !== pattern) return {};
  const source = parts.map((part) => JS_EQUIVALENTS.get(part) ?? part).join('');
  try {
    return { part: new RegExp(source, 'u'), whole: new RegExp(`^(?:${source})$`, 'u') };
  } catch (error) {
    if (error instanceof SyntaxError) return {};
    throw error;
  }
});

function matchesWhole(text: string, pattern: string): boolean {
  return compiledPattern(pattern).whole?.test(text) ?? false;
}

function matchesPart(text: string, pattern: string): boolean {
  return compiledPattern(pattern).part?.test(text) ?? false;
}
