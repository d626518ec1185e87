import { expect } from 'vitest';
import type { Repair } from '../../assist/edits/repair';
import { explain } from '../../assist/explain/explain';
import { checkedPageOf, type Fixture } from '../../assist/pages';
import { analyse, type Input } from '../../core/analyse';
import { type Contract, parseContract } from '../../core/contract/contract';
import { applyEdits } from '../../core/contract/edit';
import type { Fields } from '../../core/result';
import { passes } from '../../core/status';

const checkContext = { now: '2026-03-06T00:00:00Z' };

export const contractOf = (rules: string) => parseContract(`version: 1\n${rules}\n`);
export const pageOf = (input: Input, name = 'page') => ({ name, input, checkContext });
export const resultOf = (input: Input, contract: Contract) => analyse(input, contract, checkContext).result;
export const revised = ({ source }: Contract, { edits }: Repair) => parseContract(applyEdits(source, edits));

/** Makes a fixture whose expectation is the page's current result. */
export function fixtureOf(input: Input, contract: Contract, name = 'good'): Fixture {
  const page = checkedPageOf(pageOf(input, name), contract);
  return { ...page, isRecorded: true, shouldPass: passes(page.analysis.result.status) };
}

/**
 * Runs `explain`. The returned `source` and `after` belong to the first candidate, whether or not that candidate is
 * certain.
 */
export function explained(rules: string, good: string, bad: string, others: string[] = [], baseline?: Fields) {
  const contract = contractOf(rules);
  const fixtures = [good, ...others].map((page, index) => fixtureOf(page, contract, `fixture${index}`));
  const explanation = explain(
    { contract, page: checkedPageOf(pageOf(bad), contract), fixtures },
    { good: fixtures.slice(0, 1), baseline },
  );
  expect(structuredClone(explanation)).toEqual(explanation);
  const results = explanation.candidates.map((candidate) => {
    const repaired = revised(contract, candidate);
    const [before, after] = [resultOf(good, repaired), resultOf(bad, repaired)];
    expect([before.fields, before.text]).toEqual([resultOf(good, contract).fields, resultOf(good, contract).text]);
    return { source: repaired.source, after };
  });
  const [first] = explanation.candidates;
  return {
    ...explanation,
    ...(results[0] as Partial<(typeof results)[0]>),
    said: explanation.changes.map(({ message }) => message).join(' '),
    doubts: first ? [...first.rules.flatMap(({ doubts }) => doubts), ...first.doubts].join(' ') : undefined,
    before: resultOf(good, contract),
    readings: results.map(({ after }) => after.fields),
  };
}

export const release = (version: string, note: string, extra = '') =>
  `<article class="release"><h2>${version}</h2><p class="note">${note}</p>${extra}</article>`;

export const site = (main: string) =>
  `<!doctype html><title>Lantern</title><nav><a href="/">Home</a></nav><main>${main}</main><footer>Made in Lisbon</footer>`;

export const RELEASES = site(
  `<h1>Release notes</h1><div class="list">${[
    release('1.3', 'Faster start', '<b class="tag">speed</b>'),
    release('1.2', 'Dark theme'),
    release('1.1', 'Fewer crashes', '<b class="tag">fix</b>'),
    release('1.0', 'First version'),
  ].join('')}</div><aside class="ad">Buy our mugs</aside>`,
);

export const RELEASE_RULES = `text: { root: main, skip: [.ad] }
require:
  - heading: Release notes
fields:
  releases:
    each: .list > .release
    fields:
      version: h2
      note: .note
      tag: { select: .tag, optional: true }`;

export const table = (...rows: string[]) =>
  `<table>${rows.map((row, at) => `<tr>${row.replace(/[^|]+/g, at ? '<td>$&</td>' : '<th>$&</th>').replaceAll('|', '')}</tr>`).join('')}</table>`;
