import { expect, test } from 'vitest';
import { audit } from '../../../assist/audit/audit';
import type { Contract } from '../../../core/contract/contract';
import { failsBaseline } from '../../../job/baseline/drift';
import { contractOf, fixtureOf, RELEASE_RULES, RELEASES, resultOf, revised, site, table } from '../support';

const audited = (contract: Contract, ...pages: string[]) =>
  audit(
    contract,
    pages.map((page, index) => fixtureOf(page, contract, `fixture${index}`)),
    failsBaseline,
  );
const ofKind = (rules: string, kind: string, ...pages: string[]) =>
  audited(contractOf(rules), ...pages)
    .mutants.filter((mutant) => mutant.kind === kind)
    .map(({ outcome, fix }) => (fix ? `${outcome}: ${fix.title}` : outcome));

test.each([
  ['version: 1 alone', '', ['error-page', 'drop-main', 'cut-off', 'shell']],
  ['a contract with fields', RELEASE_RULES, ['cut-off', 'rename-classes']],
])('%s has silent mutants, and none after its fixes', (_, rules, kinds) => {
  const contract = contractOf(rules);
  const page = RELEASES.replace('</h1>', '</h1><script>start()</script>');
  const report = audited(contract, page);
  const silent = report.mutants.filter(({ outcome }) => outcome === 'silent');
  expect(new Set(silent.map(({ kind }) => kind))).toEqual(new Set(kinds));
  for (const { description, fix } of silent) {
    const again = audited(revised(contract, fix!), page).mutants.find((mutant) => mutant.description === description);
    expect(again!.outcome).toBe('caught');
  }
  const fixed = revised(contract, report.fixAll!);
  expect(audited(fixed, page).counts.silent).toBe(0);
  expect(resultOf(page, fixed).text).toBe(resultOf(page, contract).text);
  expect(structuredClone(report)).toEqual(audited(contract, page));
});

test.each([
  [
    'a large consent dialog',
    `<div id=consent-sdk><h2>About your data</h2>${'<p class=purpose>We and our partners store things.</p>'.repeat(200)}<p class=end>Save</p></div>`,
  ],
  [
    'a consent notice without a name',
    '<div class=sheet><div><h2>Your choice</h2><p class=why>We use cookies.</p></div><div><div><button>Accept all</button></div></div></div>',
  ],
  ['a pager', '<ul class=pager><li class=further><a href=/older>Older notes</a></ul>'],
  ['a pager without a name', '<div class=steps><a href=?page=2>2</a> <a class=further href=?page=2>Next</a></div>'],
  ['an advertisement', '<div class=adSlot><h2>Fine mugs</h2><p class=offer>Buy our mugs</p></div>'],
  ['an empty slot', '<div class=leaderboard></div>'],
])('a page without %s still passes after the fixes', (_, part) => {
  const contract = contractOf('');
  const page = (rest: string) =>
    `<div class=notes><h1>Notes</h1><p>Faster start<p>Dark theme<p>Fewer crashes</div><p>Made in Lisbon</p>${rest}`;
  const fixed = revised(contract, audited(contract, page(part)).fixAll!);
  expect(resultOf(page(''), fixed).status).toBe('ok');
});

test('every fixture still passes after a fix', () => {
  const other = RELEASES.replace('<footer>Made in Lisbon</footer>', '<p class="legal">Terms</p>');
  const both = [RELEASES + '<p class="legal">Terms</p>', other];
  expect(new Set(ofKind(RELEASE_RULES, 'cut-off', ...both))).toEqual(new Set(['silent: Require select: .legal']));
});

test('lost records need a baseline, unless the drift allows them', () => {
  expect(ofKind(RELEASE_RULES, 'lose-records', RELEASES)).toEqual(['baseline-only']);
  expect(ofKind(`${RELEASE_RULES}\n    min: 3`, 'lose-records', RELEASES)).toEqual(['caught']);
  expect(ofKind(`${RELEASE_RULES}\ndrift: { maxRecordLoss: 1 }`, 'lose-records', RELEASES)).toEqual([
    'silent: Set min: 2 on fields.releases',
  ]);
});

test('wrong output that neither a rule nor a baseline catches is silent', () => {
  const rules =
    'fields: { r: { table: table, fields: { plan: { column: Plan }, p: { column: Price, type: number } } } }';
  const page = '<table><tr><th>Plan<th>Price<tr><td>A<td>5<tr><td>B<td>199</td></tr></table>';
  const cut = (more: string) =>
    audited(contractOf(`${rules}\n${more}`), page).mutants.find(({ detail }) => detail.includes('instead of 199'))!;
  expect(cut('')).toMatchObject({ outcome: 'silent', detail: expect.stringContaining('No rule was found') });
  expect(cut('').fix).toBeUndefined();
  expect(cut('drift: { maxTextLoss: 0 }').outcome).toBe('baseline-only');
});

test('a decoy element goes undetected only with `pick`', () => {
  const page = site('<p class="price">$10</p>');
  expect(ofKind('fields: { price: .price }', 'decoy', page)).toEqual(['caught']);
  expect(ofKind('fields: { price: { select: .price, pick: first } }', 'decoy', page)).toEqual([
    'silent: Remove "pick" from fields.price',
  ]);
});

test('swapped columns go undetected only with positional selectors', () => {
  const page = table('Low|High', '1|5', '2|6');
  expect(ofKind('fields: { days: { table: table, fields: { low: { column: Low } } } }', 'swap-columns', page)).toEqual([
    'harmless',
  ]);
  expect(
    ofKind("fields: { days: { each: 'tr:has(td)', fields: { low: 'td:first-child' } } }", 'swap-columns', page),
  ).toEqual(['silent: Require text: Low High']);
});

test('an optional field that every record has is made required', () => {
  const rules = 'fields: { releases: { each: article, fields: { note: { select: .note, optional: true } } } }';
  expect(ofKind(rules, 'rename-classes', RELEASES)[0]).toBe('silent: Make fields.releases.fields.note required');
});

test('an unclosed skipped element is detected by the content that it swallows', () => {
  const page = site('<h1>News</h1><aside>Ad</aside><article>Story</article>');
  const rules = 'text: { root: main, skip: [aside] }';
  expect(ofKind(rules, 'unclosed-skip', page)).toEqual(['caught']);
  expect(ofKind(`${rules}\nallow: [swallowed-text]`, 'unclosed-skip', page)).toEqual([
    expect.stringMatching(/^silent: Require /),
  ]);
});

test('a lost line whose words stand elsewhere too is required as a whole line', () => {
  const page = '<div><svg></svg>Lantern (beta)</div><h1>News</h1><p>All about Lantern (beta) and its friends</p>';
  expect(ofKind('allow: [swallowed-text]', 'unclosed-skip', page)).toEqual([
    String.raw`silent: Require pattern: '^Lantern \(beta\)$'`,
  ]);
});

test('there has to be a passing fixture', () => {
  expect(() => audited(contractOf(RELEASE_RULES), site('Closed'))).toThrow('There is no passing fixture to audit.');
});

test('a cookie banner is no sign of a complete page', () => {
  const banner =
    '<div class="bar"><p>We use cookies to give you the best experience.</p><button class="ok-button">Got it</button></div>';
  expect(
    new Set(
      ofKind(RELEASE_RULES, 'cut-off', RELEASES.replace(/<footer>.*<\/footer>/, '<p class="legal">Terms</p>') + banner),
    ),
  ).toEqual(new Set(['silent: Require select: .legal']));
});
