// Translates a contract into the value of `CONTRACT` in the Python module.
import { basename } from 'node:path';
import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { type Selector as Token, SelectorType, stringify } from 'css-what';
import { entriesOf, formatPath } from '../../core/contract/rule-path';
import type { Marker, Requirement } from '../../core/contract/rule-schema';
import { PATTERN_FLAGS } from '../../core/pattern';
import { jobAddress } from '../../core/requests/address';
import { caseRuleOf } from '../../core/select/attribute';
import { parseSelector } from '../../core/select/syntax';
import { parsesWithScripting } from '../../core/text/rules';
import { withoutSecrets } from '../../core/url';
import { UserError } from '../../core/errors';
import { plural, quote } from '../../core/wording';
import type { ContractFile } from '../../project/contracts';
import { unsupportedKeys } from './supported-keys';
import { PythonCall } from './literal';
import { translatePattern, UnsupportedError } from './pattern';

type AnyRule = Requirement & Marker;

/** Throws a `UserError` that lists every rule that the module does not support. */
export function contractValue(file: ContractFile, textOnly: boolean): PythonCall {
  const { config, sha256, warnings } = file.contract;
  const { input, text } = config;
  const problems: string[] = [];
  const translate = (rule: AnyRule, path: string): PythonCall | null => {
    try {
      return ruleValue(rule, path);
    } catch (error) {
      if (!(error instanceof UnsupportedError)) throw error;
      problems.push(`${path}: ${error.message}`);
      return null;
    }
  };
  const selectors = (key: 'skip' | 'keep' | 'blocks' | 'inline'): (PythonCall | null)[] =>
    entriesOf(text[key], `text.${key}`).map(({ value, rule }) => translate({ select: value }, rule));
  const rules = (key: 'require' | 'reject' | 'empty'): (PythonCall | null)[] =>
    config[key].map((rule, index) => translate(rule, formatPath([key, index])));

  problems.push(...unsupportedKeys(config));
  if (config.parser === 'fast') problems.push('parser: Python cannot tell where the fast parser gives up. Use auto.');
  // The module does not report findings about the contract itself, so refuse those that would fail every page.
  for (const { code, severity, message } of warnings) {
    if (severity === 'error') problems.push(`${code}: ${message}`);
    else if (config.strict) problems.push(`strict: This warning is an error. ${message}`);
  }
  const url = jobAddress(config);
  const fields = config.fields.map(({ name }) => name);
  const value = new PythonCall('Contract', [], {
    sha256,
    url: url === undefined ? null : withoutSecrets(url),
    encoding: normalizeEncoding(input.encoding) ?? 'auto',
    replaces_bad_bytes: input.onDecodeError === 'replace',
    max_bytes: input.maxBytes,
    content_types: [input.contentType].flat().map((type) => type.toLowerCase()),
    scripting: parsesWithScripting(text),
    root: text.root === undefined ? null : translate({ select: text.root }, 'text.root'),
    skip: selectors('skip'),
    keep: selectors('keep'),
    blocks: selectors('blocks'),
    inline: selectors('inline'),
    strict_whitespace: text.whitespace === 'strict',
    links: text.links,
    images: text.images,
    require: rules('require'),
    reject: rules('reject'),
    empty: rules('empty'),
    built_in_signs: config.builtInSigns,
    allow: config.allow,
    strict: config.strict,
    fields_left_out: fields,
  });
  for (const name of textOnly ? [] : fields) {
    problems.push(`${formatPath(['fields', name])}: The Python module has no fields. --text-only leaves them out.`);
  }
  if (problems.length === 0) return value;
  const headline = `Python cannot honour ${plural(problems.length, 'rule')} of ${basename(file.path)}, so nothing was exported:`;
  const advice =
    '"html-contract export runtime" honours every rule, and needs only Node. "export wrapper" calls it from Python.';
  throw new UserError([headline, ...problems.map((problem) => `  ${problem}`), advice].join('\n'));
}

export function ruleValue(rule: AnyRule, path: string): PythonCall {
  const { select, pattern, minLength, maxLineLength, min, max, message } = rule;
  const kinds = ['heading', 'text', 'title', 'pattern', 'select', 'minLength', 'maxLineLength'] as const;
  const kind = kinds.find((key) => rule[key] !== undefined)!;
  const written = rule[kind];
  return new PythonCall('Rule', typeof written === 'string' ? [path, kind, written] : [path, kind], {
    selector: select && translateSelector(select),
    pattern: pattern && translatePattern({ source: pattern, flags: PATTERN_FLAGS }),
    minimum: min ?? minLength,
    maximum: max ?? maxLineLength,
    message,
  });
}

const COMBINATORS = new Set(['child', 'descendant', 'adjacent', 'sibling']);
const OPERATORS = new Map(
  Object.entries({ exists: 'exists', equals: '=', element: '~=', hyphen: '|=', start: '^=', end: '$=', any: '*=' }),
);

/**
 * Translates a valid selector into the steps that the Python module matches. Throws `UnsupportedError` if it cannot.
 */
function translateSelector(selector: string): PythonCall[][] {
  return stepsOf(parseSelector(selector));
}

function stepsOf(alternatives: Token[][]): PythonCall[][] {
  return alternatives.map((tokens) => tokens.flatMap(stepOf));
}

function stepOf(token: Token): PythonCall | [] {
  if (COMBINATORS.has(token.type)) return new PythonCall('Step', [token.type]);
  if (token.type === SelectorType.Universal && token.namespace === null) return [];
  if (token.type === SelectorType.Tag && token.namespace === null)
    return new PythonCall('Step', ['tag', token.name.toLowerCase()]);
  if (token.type === SelectorType.Attribute && token.namespace === null && OPERATORS.has(token.action)) {
    const values = [OPERATORS.get(token.action)!, token.name.toLowerCase(), token.value];
    return new PythonCall('Step', values, { ignore_case: caseRuleOf(token) });
  }
  if (token.type === SelectorType.Pseudo && ['is', 'not'].includes(token.name) && Array.isArray(token.data)) {
    return new PythonCall('Step', [token.name], { inner: stepsOf(token.data) });
  }
  throw new UnsupportedError(
    `The Python module has no ${quote(stringify([[token]]))}. Select by tag, class, id or attribute.`,
  );
}
