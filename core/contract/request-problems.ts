// Reports keys of `url`, `request` and `next` that are valid on their own but conflict with each other.
import type * as z from 'zod/mini';
import { NO_LIST_ADVICE } from '../findings/request';
import { INPUT_FORMATS } from '../parse/input-formats';
import { nearest, quote } from '../wording';
import { allNodes, fieldTree } from './field-tree';
import { NEXT_KINDS, nextPlanOf, requestExpressions } from './request-plan';
import { pagingShape, STEP_KINDS, type WrittenNext } from './request-schema';
import { parsePath, type RulePath } from './rule-path';
import type { WrittenContract } from './schema';

type Report = (message: string, ...path: RulePath) => void;

export function requestIssues(contract: WrittenContract): z.core.$ZodIssue[] {
  const { url, request, next, fields, input } = contract;
  const issues: z.core.$ZodIssue[] = [];
  const report: Report = (message, ...path) => void issues.push({ code: 'custom', path: [...path], message });
  const [body, otherBody] = (['form', 'json', 'submit'] as const).filter((key) => request[key] !== undefined);
  if (otherBody) {
    const advice =
      otherBody === 'submit' ? 'Put the values in "with" under "submit".' : 'Keep the one that the server takes.';
    report(`"${body}" and "${otherBody}" each say what the request sends. ${advice}`, 'request', otherBody);
  }
  const names = Object.keys(request.headers);
  const repeated = names.find(
    (name, index) => names.findIndex((each) => each.toLowerCase() === name.toLowerCase()) < index,
  );
  if (repeated)
    report(`The header ${quote(repeated)} is written twice, in different cases.`, 'request', 'headers', repeated);
  if (Array.isArray(url) && url.length > 1 && Object.keys(fields).length > 0) {
    if (!allNodes(fieldTree(fields, input.format)).some(({ kind }) => kind === 'list')) report(NO_LIST_ADVICE, 'url');
  }
  checkBrowser(contract, report);
  if (typeof next === 'object') {
    if (next.stop && next.max === undefined)
      report('"stop" needs "max", to say how many pages are enough.', 'next', 'stop');
    if (NEXT_KINDS.some((key) => next[key] !== undefined))
      checkNextKeys(next, contract, (message, ...path) => report(message, 'next', ...path));
    if (issues.length === 0 && (next.url ?? next.request) !== undefined) checkPagedRequest(contract, next, report);
  }
  return issues;
}

function checkBrowser({ request: { browser, submit }, next, input }: WrittenContract, report: Report): void {
  if (!browser) {
    if (typeof next === 'object' && next.click !== undefined)
      report('"click" needs a browser. Add "request: { browser: true }".', 'next', 'click');
    return;
  }
  if (!INPUT_FORMATS[input.format].isWebPage || input.convert !== undefined)
    report('A browser draws only web pages. Read this address without "browser".', 'request', 'browser');
  if (!/^(?:auto|utf-?8)$/i.test(input.encoding ?? 'auto'))
    report('The browser decodes the page, and gives it in UTF-8. Leave "encoding" out.', 'input', 'encoding');
  const steps = browser === true ? [] : browser.steps;
  if (steps[0] && submit) report('With "steps", send the form by "fill" and "click".', 'request', 'submit');
  for (const [index, step] of steps.entries()) {
    const path = ['request', 'browser', 'steps', index];
    if (STEP_KINDS.filter((kind) => step[kind] !== undefined).length !== 1)
      report(`A step is one of: ${STEP_KINDS.join(', ')}. Start each with its own "- ".`, ...path);
    else if (step.optional !== undefined && step.click === undefined)
      report('"optional" goes only with "click".', ...path, 'optional');
  }
}

function checkNextKeys(next: Exclude<WrittenNext, string>, { request, input }: WrittenContract, report: Report): void {
  const [kind, other] = NEXT_KINDS.filter((key) => next[key] !== undefined && !(key === 'request' && next.url));
  if (other) return report(`"${kind}" and "${other}" are two ways to the next page. Keep one.`, other);
  const stray = Object.keys(next).find((key) => !(key in pagingShape) && !(key === 'select' && next.submit));
  if (stray) return report(`"${stray}" reads a link to the next page, so it does not go with "${kind}".`, stray);
  if (next.submit && next.select === undefined)
    report('"submit" needs "select" beside it: the link or button that the last page lacks.', 'submit');
  if (next.submit && !INPUT_FORMATS[input.format].isWebPage)
    report(`A page in ${input.format} has no form to send.`, 'submit');
  const { form, json } = next.request ?? {};
  if (next.request && json === undefined && !form)
    report('"request" needs "form" or "json". To send the first form again unchanged, write "form: {}".', 'request');
  else if (next.request && request.submit) report('To send the form again, use "submit" in "next".', 'request');
  else if (json !== undefined && (form ?? request.form))
    report('The request sends a form, so write these values under "form".', 'request', 'json');
  else if (form && request.json !== undefined)
    report('The request sends JSON, so write these values under "json".', 'request', 'form');
}

function checkPagedRequest(contract: WrittenContract, next: Exclude<WrittenNext, string>, report: Report): void {
  const { request, fields } = contract;
  const uses = requestExpressions({ request, next: nextPlanOf(next) })
    .filter(({ names }) => names.length > 0)
    .flatMap(({ rule, expression }) => expression.names.map((use) => ({ ...use, rule })));
  if (!uses.some(({ name }) => name === 'page' || name === 'top')) {
    const message =
      'This would ask for the same page each time. Use {{ page + 1 }}, or a field of the page as {{ top.NAME }}.';
    report(message, 'next', next.url === undefined ? 'request' : 'url');
  }
  for (const { name, property, rule } of uses) {
    if (name !== 'top' || property === undefined || Object.hasOwn(fields, property)) continue;
    const suggestion = nearest(property, Object.keys(fields), String);
    report(
      `The contract has no field ${quote(property)}.${suggestion ? ` Did you mean "${suggestion}"?` : ''}`,
      ...parsePath(rule),
    );
  }
}
