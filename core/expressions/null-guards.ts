// JavaScript silently converts null to 0 or "null", so a missing optional value would produce a wrong result. This file
// rewrites an expression so that each such conversion throws.
import type * as Acorn from 'acorn';
import type * as AcornWalk from 'acorn-walk';
import { memoize } from '../memo';

/** The name of a function in the sandbox. It takes a value and its source text, and throws if the value is null. */
export const NULL_GUARD = '__notNull';

/** The operators that do not convert null to a number or a string. */
const NULL_SAFE_OPERATORS = new Set('== != === !== instanceof in = ??= ||= &&= ! typeof void delete'.split(' '));
const CONVERSIONS = new Set(['Number', 'String', 'Date']);
const MAX_QUOTED_LENGTH = 60;

/** Wraps each operand that would be converted in a call of `NULL_GUARD`. `code` must be a valid expression. */
export const withNullGuards = memoize(256, (code: string): string => {
  const { parseExpressionAt } = require('acorn') as typeof Acorn;
  const { full } = require('acorn-walk') as typeof AcornWalk;
  const insertions: { offset: number; text: string }[] = [];
  // The walk visits inner nodes first, so an inner call is closed before the call around it.
  full(parseExpressionAt(code, 0, { ecmaVersion: 2025, preserveParens: true }), (node) => {
    for (const { start, end } of convertedOperandsOf(node)) {
      const source = JSON.stringify(code.slice(start, Math.min(end, start + MAX_QUOTED_LENGTH)));
      insertions.push({ offset: start, text: ` ${NULL_GUARD}((` }, { offset: end, text: `), ${source})` });
    }
  });
  insertions.sort((a, b) => a.offset - b.offset);
  const pieces = insertions.map(
    ({ offset, text }, index) => code.slice(insertions[index - 1]?.offset ?? 0, offset) + text,
  );
  return pieces.join('') + code.slice(insertions.at(-1)?.offset ?? 0);
});

function convertedOperandsOf(node: Acorn.AnyNode): Acorn.Node[] {
  if ('operator' in node && NULL_SAFE_OPERATORS.has(node.operator)) return [];
  switch (node.type) {
    case 'BinaryExpression':
      return [node.left, node.right];
    case 'AssignmentExpression':
      return [node.right];
    case 'UnaryExpression':
      return [node.argument];
    case 'TemplateLiteral':
      return node.expressions;
    case 'CallExpression':
    case 'NewExpression': {
      const converts = node.callee.type === 'Identifier' && CONVERSIONS.has(node.callee.name);
      return converts ? node.arguments.filter(({ type }) => type !== 'SpreadElement') : [];
    }
    default:
      return [];
  }
}
