// Parses expressions without running them: checks their syntax, lists the names that they use, and finds `{{ … }}` in a
// text.
import type * as Acorn from 'acorn';
import { lazy, memoize } from '../memo';
import type { Range } from '../range';
import { nearest, quote } from '../wording';

const MAX_LENGTH = 20_000;

/** The names that every expression can use besides the contract's own, with their texts for completion and hover. */
export const PROVIDED_NAMES: Record<string, string> = {
  now: "The check's clock in UTC, such as `2026-03-04T09:00:00Z`.",
  today: "The day of the check's clock in UTC, such as `2026-03-04`.",
  addDays: '`addDays(date, days)`: a date or datetime, moved by whole days.',
  formatDate: '`formatDate(date, format, zone?)`: a date or datetime in Unicode tokens, such as `dd/MM/yyyy`.',
};

export const JAVASCRIPT_NAMES: readonly string[] = `Array BigInt Boolean Date Error Infinity Iterator JSON Map Math NaN
  Number Object RangeError RegExp Set String Symbol TypeError Uint8Array atob btoa decodeURI decodeURIComponent encodeURI
  encodeURIComponent escape isFinite isNaN parseFloat parseInt unescape`.split(/\s+/);

/** A valid expression, as plain data. Its ranges are offsets into the text that it was parsed from. */
export interface Expression {
  code: string;
  range: Range;
  /** Each use of a name that the expression does not declare itself, in order. */
  names: NameUse[];
  /** The kind of value that the expression returns, if its syntax shows that. */
  shape?: 'array' | 'object';
}

export interface NameUse {
  name: string;
  range: Range;
  /** True for `typeof name`, which is valid even if the name does not exist. */
  isTypeofOperand: boolean;
  /** The property that is read from the name: `price` for `top.price` or `top['price']`. */
  property?: string;
}

export interface ExpressionProblem {
  problem: string;
  range: Range;
}

/** A text with `{{ … }}`, split into literal parts and expressions. */
export type Interpolation = (string | Expression)[];

type FindGlobals = (program: object) => { name: string; nodes: (Acorn.Node & { parents: Acorn.AnyNode[] })[] }[];

const acorn = lazy(() => require('acorn') as typeof Acorn);
const findGlobals = lazy(() => require('acorn-globals') as FindGlobals);

export function parseExpression(text: string): Expression | ExpressionProblem {
  const expression = expressionAt(text, 0);
  if ('problem' in expression) return expression;
  const { end } = expression.range;
  if (/^(?:\s|\/\/.*|\/\*[^]*?\*\/)*;?\s*$/.test(text.slice(end))) return expression;
  const advice = /^\s*(?:and|or)\b/i.test(text.slice(end))
    ? 'JavaScript writes "and" as &&, and "or" as ||.'
    : 'For statements, write (() => { … })().';
  const problem = `Expected one expression, but more follows. ${advice}`;
  return { problem, range: { start: end, end: text.length } };
}

/** A cached `parseExpression`, because a contract's expressions are parsed both to validate it and to compile it. */
export const parseExpressionCached = memoize(256, parseExpression);

export function parseInterpolation(text: string): Interpolation | ExpressionProblem {
  const pieces: Interpolation = [];
  let end = 0;
  for (let start = text.indexOf('{{'); start >= 0; start = text.indexOf('{{', end)) {
    const expression = expressionAt(text, start + 2);
    if ('problem' in expression) return expression;
    const closing = /^\s*\}\}/.exec(text.slice(expression.range.end));
    if (!closing) return { problem: 'Expected }} after the expression.', range: { start, end: expression.range.end } };
    pieces.push(text.slice(end, start), expression);
    end = expression.range.end + closing[0].length;
  }
  return [...pieces, text.slice(end)].filter((piece) => piece !== '');
}

/** Returns a problem for each name that is not in `known`, `PROVIDED_NAMES` or `JAVASCRIPT_NAMES`. */
export function unknownNameProblems({ names }: Expression, known: readonly string[]): ExpressionProblem[] {
  const visibleNames = [...known, ...Object.keys(PROVIDED_NAMES)];
  return names.flatMap(({ name, range, isTypeofOperand }) => {
    if (isTypeofOperand || visibleNames.includes(name) || JAVASCRIPT_NAMES.includes(name)) return [];
    const suggestion = nearest(name, visibleNames, String);
    const advice = suggestion ? `Did you mean "${suggestion}"?` : `The names here are: ${visibleNames.join(', ')}.`;
    return { problem: `${quote(name)} is not a name that this expression can see. ${advice}`, range };
  });
}

function expressionAt(text: string, offset: number): Expression | ExpressionProblem {
  const whole = { start: 0, end: text.length };
  if (text.length > MAX_LENGTH)
    return { problem: `An expression may have at most ${MAX_LENGTH} characters.`, range: whole };
  try {
    const node = acorn().parseExpressionAt(text, offset, { ecmaVersion: 2025, preserveParens: true });
    const { start, end } = node;
    return { code: text.slice(start, end), range: { start, end }, names: namesIn(node), shape: shapeOf(node) };
  } catch (error) {
    if (error instanceof RangeError) return { problem: 'The expression is nested too deeply.', range: whole };
    const { message, pos, raisedAt } = error as SyntaxError & { pos: number; raisedAt: number };
    const problem = `The expression is not valid JavaScript: ${message.replace(/ \(\d+:\d+\)$/, '')}.`;
    return { problem, range: pos < text.length ? { start: pos, end: Math.max(raisedAt, pos + 1) } : whole };
  }
}

const ARRAY_METHODS =
  /^(?:map|flatMap|flat|filter|sort|toSorted|reverse|toReversed|slice|concat|from|values|entries|toArray)$/;

function shapeOf(node: Acorn.Expression): Expression['shape'] {
  if (node.type === 'ParenthesizedExpression') return shapeOf(node.expression);
  if (node.type === 'ObjectExpression') return 'object';
  const method = node.type === 'CallExpression' && node.callee.type === 'MemberExpression' && propertyOf(node.callee);
  return node.type === 'ArrayExpression' || (method && ARRAY_METHODS.test(method)) ? 'array' : undefined;
}

function namesIn(expression: Acorn.Expression): NameUse[] {
  const program = { type: 'Program', body: [{ type: 'ExpressionStatement', expression }] };
  const uses = findGlobals()(program).flatMap(({ name, nodes }) =>
    nodes.map(({ start, end, parents }): NameUse => {
      const parent = parents.at(-2)!;
      const isTypeofOperand = parent.type === 'UnaryExpression' && parent.operator === 'typeof';
      const isMemberObject = parent.type === 'MemberExpression' && parent.object.start === start;
      return {
        name,
        range: { start, end },
        isTypeofOperand,
        property: isMemberObject ? propertyOf(parent) : undefined,
      };
    }),
  );
  return uses.toSorted((a, b) => a.range.start - b.range.start);
}

function propertyOf({ property, computed }: Acorn.MemberExpression): string | undefined {
  if (computed) return property.type === 'Literal' ? String(property.value) : undefined;
  return property.type === 'Identifier' ? property.name : undefined;
}
