// Compiles `next`, and lists the strings and expressions in `url`, `request` and `next`.
import { isTraversal, parse, SelectorType } from 'css-what';
import { attempt } from '../errors';
import { type Expression, type Interpolation, parseInterpolation } from '../expressions/syntax';
import type { InputConfig } from '../parse/input/accept';
import { INPUT_FORMATS } from '../parse/input-formats';
import { type FieldNode, topNode } from './field-tree';
import type { NextPlan, Rule, ValuePlan } from './plan';
import { DEFAULT_NEXT_MAX, pagingShape, type WrittenNext } from './request-schema';
import { entriesOf, formatPath, type RulePath } from './rule-path';
import type { Config } from './schema';

export const NEXT_KINDS = ['url', 'request', 'header', 'submit', 'click'] as const;

/** The names that expressions in `next` can use in addition to the contract's variables. */
const EXTRA_NAMES_BY_RULE = { 'next.url': ['page', 'top'], 'next.request': ['page', 'top'], 'next.submit': ['page'] };

/** Compiles `next`. `link` is the compiled result of `nextLinkNode`. */
export function nextPlanOf(written: WrittenNext, link?: ValuePlan): NextPlan {
  const keys = typeof written === 'string' ? {} : written;
  const { url, request, header, submit, click, select, max = DEFAULT_NEXT_MAX, stop: stops = false } = keys;
  if (link) return { link, max, stops };
  if (click) return { click, max, stops };
  if (header) return { header, max, stops };
  if (submit) return { submit, control: { value: [select].flat().join(', '), rule: 'next.select' }, max, stops };
  return { request: { url, ...request }, max, stops };
}

/** Expands a `next` that reads a link into the equivalent field. Returns undefined for the other kinds of `next`. */
export function nextLinkNode(written: WrittenNext, format: InputConfig['format']): FieldNode | undefined {
  if (typeof written === 'object' && NEXT_KINDS.some((key) => written[key] !== undefined)) return undefined;
  const linkKeys =
    typeof written === 'string'
      ? written
      : Object.fromEntries(Object.entries(written).filter(([key]) => !(key in pagingShape)));
  const node = topNode('next', linkKeys, ['next'], format);
  const { field } = node;
  const readsFromText = (field.json ?? field.ld ?? field.template ?? field.compute ?? field.pattern) !== undefined;
  const readsLink = !readsFromText && (INPUT_FORMATS[format].isWebPage || (format === 'xml' && testsRel(field.select)));
  return { ...node, field: { ...(readsLink && { attr: 'href' }), ...field, type: 'url', optional: true } };
}

/**
 * True if a selector tests `rel`, as Atom's `link[rel=next]` does. Atom has the URL in `href`, while other XML has it
 * in the element's text.
 */
function testsRel(select: string | string[] = []): boolean {
  const subjects = [select].flat().flatMap((selector) => attempt(() => parse(selector)) ?? []);
  return subjects.some((tokens) =>
    tokens
      .slice(tokens.findLastIndex(isTraversal) + 1)
      .some((token) => token.type === SelectorType.Attribute && token.name === 'rel'),
  );
}

/** Splits a text into literal strings and `{{ … }}` expressions. The text must already be validated. */
export function piecesOf(text: string): Interpolation {
  return parseInterpolation(text) as Interpolation;
}

/** Returns the expression if the text consists of a single `{{ … }}`, ignoring surrounding spaces. */
export function wholeExpressionOf(text: string): Expression | undefined {
  const [only, ...others] = piecesOf(text).filter((piece) => typeof piece !== 'string' || piece.trim() !== '');
  return typeof only === 'object' && others.length === 0 ? only : undefined;
}

/** Returns every string that may contain `{{ … }}` or `${NAME}`. */
function requestTexts({ url, request, next }: Pick<Config, 'url' | 'request' | 'next'>): Rule[] {
  const { headers, form, json, submit, browser } = request;
  const steps = typeof browser === 'object' ? browser.steps.map(({ fill }) => ({ fill })) : [];
  const { url: nextUrl, ...nextBody } = next?.request ?? {};
  return [
    ...entriesOf(url ?? [], 'url'),
    ...stringsIn({ headers, form, json, submit: { with: submit?.with }, browser: { steps } }, ['request']),
    ...stringsIn({ url: nextUrl, request: nextBody, submit: { with: next?.submit?.with } }, ['next']),
  ];
}

/**
 * Returns the parts of the request's strings that are outside `{{ … }}`. Only in these does `${NAME}` mean a secret.
 */
export function literalTexts(config: Config): Rule[] {
  return requestTexts(config).flatMap(({ value, rule }) =>
    piecesOf(value).flatMap((piece) => (typeof piece === 'string' ? { value: piece, rule } : [])),
  );
}

export function requestExpressions(
  config: Pick<Config, 'url' | 'request' | 'next'>,
): { rule: string; expression: Expression; names: string[] }[] {
  return requestTexts(config).flatMap(({ value, rule }) => {
    const names = Object.entries(EXTRA_NAMES_BY_RULE).find(([key]) => rule.startsWith(key))?.[1] ?? [];
    return piecesOf(value).flatMap((expression) => (typeof expression === 'string' ? [] : { rule, expression, names }));
  });
}

function stringsIn(value: unknown, path: RulePath): Rule[] {
  if (typeof value === 'string') return [{ value, rule: formatPath(path) }];
  if (Array.isArray(value)) return value.flatMap((item: unknown, index) => stringsIn(item, [...path, index]));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => stringsIn(item, [...path, key]));
}
