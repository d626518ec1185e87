// A valid selector as the steps that the Python module follows, or a refusal.
import { type Selector as Token, SelectorType, stringify } from 'css-what';
import { caseRuleOf } from '../../core/select/attribute';
import { parseSelector } from '../../core/select/syntax';
import { quote } from '../../core/wording';
import { Call } from './literal';
import { Unsupported } from './unsupported';

const COMBINATORS = new Set(['child', 'descendant', 'adjacent', 'sibling']);
const OPERATORS = new Map(
  Object.entries({ exists: 'exists', equals: '=', element: '~=', hyphen: '|=', start: '^=', end: '$=', any: '*=' }),
);

export function translateSelector(selector: string): Call[][] {
  return stepsOf(parseSelector(selector));
}

function stepsOf(alternatives: Token[][]): Call[][] {
  return alternatives.map((tokens) => tokens.flatMap(stepOf));
}

function stepOf(token: Token): Call | [] {
  if (COMBINATORS.has(token.type)) return new Call('Step', [token.type]);
  if (token.type === SelectorType.Universal && token.namespace === null) return [];
  if (token.type === SelectorType.Tag) return new Call('Step', ['tag', token.name.toLowerCase()]);
  if (token.type === SelectorType.Attribute && OPERATORS.has(token.action)) {
    const values = [OPERATORS.get(token.action)!, token.name.toLowerCase(), token.value];
    return new Call('Step', values, { ignore_case: caseRuleOf(token) });
  }
  if (token.type === SelectorType.Pseudo && ['is', 'not'].includes(token.name) && Array.isArray(token.data)) {
    return new Call('Step', [token.name], { inner: stepsOf(token.data) });
  }
  throw new Unsupported(
    `The Python module has no ${quote(stringify([[token]]))}. Select by tag, class, id or attribute.`,
  );
}
