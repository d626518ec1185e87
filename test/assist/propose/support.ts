import { proposeActions } from '../../../assist/propose/actions';
import { proposeFixes } from '../../../assist/propose/fixes';
import { starterContract } from '../../../assist/propose/starter';
import { analyse } from '../../../core/analyse';
import { parseContract } from '../../../core/contract/contract';
import { applyEdits } from '../../../core/contract/edit';

export const checkContext = { now: '2026-04-01T00:00:00Z' };

export const starterOf = (...pages) =>
  starterContract(pages.map((input, at) => ({ name: `page${at}`, input, checkContext })));

export const check = (html, source) => analyse(html, parseContract(source), checkContext).result;

function requestOf(html, source, fixtures) {
  const contract = parseContract(source);
  const checked = (input, name) => ({
    name,
    checkContext,
    analysis: analyse(input, contract, { ...checkContext, mapped: true }),
  });
  const fixtureOf = (fixture, at) => ({
    ...checked(fixture.failing ?? fixture, `fixture${at}`),
    isRecorded: true,
    shouldPass: !fixture.failing,
  });
  return { contract, page: checked(html, 'page'), fixtures: fixtures.map(fixtureOf) };
}

const applied = (source, proposals) =>
  proposals.map(({ kind, title, edits }) => ({ kind, title, source: applyEdits(source, edits) }));

/**
 * Returns the code actions for a page in which `‸` marks the cursor, or two `‸` enclose a selection. A fixture written
 * as `{ failing }` is expected to fail.
 */
export function actionsAt(marked, source = 'version: 1\n', fixtures: unknown[] = []) {
  const selection = { start: marked.indexOf('‸'), end: Math.max(marked.indexOf('‸'), marked.lastIndexOf('‸') - 1) };
  return applied(source, proposeActions({ ...requestOf(marked.replaceAll('‸', ''), source, fixtures), selection }));
}

export function fixesFor(code, html, source, fixtures: unknown[] = []) {
  const request = requestOf(html, source, fixtures);
  const finding = request.page.analysis.result.findings.find((found) => found.code === code)!;
  return applied(source, proposeFixes({ ...request, finding }));
}
