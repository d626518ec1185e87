import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check, parseContract } from '../../dist/library.mjs';
import { lineChanges } from '../../job/baseline/changes';
import { serve, site } from '../support/site';
import { workspace } from '../support/workspace';
import { codesOf, GOOD, lines, NOW, project, RELEASES_CONTRACT, releasesPage } from './samples';

const NONE = { added: [], changed: [], removed: [] };
const release = (version, note = 'Fixes') => ({ version, note });
const paragraphs = (...texts) => texts.map((text) => `<p>${text}`).join('');

/** Sets up a folder in which successive checks share one baseline. */
function runs(contract = RELEASES_CONTRACT) {
  const folder = workspace();
  const run = (page, options = {}, source = contract) =>
    check(page, parseContract(source), { baseline: folder.path('b.json'), now: NOW, ...options });
  return { ...folder, run, stored: () => folder.read('b.json') };
}

test('the first run writes the baseline and lists no change', () => {
  const { run, stored } = runs();
  const { changes, meta } = run(releasesPage('1.0'));
  expect(changes).toEqual({ state: 'first', since: null, records: { releases: NONE }, values: {} });
  expect(JSON.parse(stored())).toEqual({
    format: 'html-contract baseline',
    version: 1,
    contractSha256: meta.contractSha256,
    since: NOW,
    text: ['Releases', '1.0', 'Fixes'],
    fields: { title: 'Releases', releases: [release('1.0')] },
    memory: { releases: { records: [{ firstSeen: NOW }] } },
    shape: expect.objectContaining({ watchesText: false }),
    evidence: {
      traits: {
        ending: { page: { seen: ['its elements closed'] } },
        pager: { page: { seen: ['none'] } },
        lookalike: { releases: { seen: ['none'] } },
      },
      written: {},
    },
  });
});

test('records are added, changed and removed by key, beside changed values', () => {
  const { run } = runs();
  run(releasesPage('3.0', '2.0', '1.0'));
  expect(run(releasesPage('2.0 Withdrawn', '4.0', '3.0').replace('Releases', 'All releases')).changes).toEqual({
    state: 'changed',
    since: NOW,
    values: { title: { before: 'Releases', after: 'All releases' } },
    records: {
      releases: {
        added: [release('4.0')],
        changed: [{ key: { version: '2.0' }, before: release('2.0'), after: release('2.0', 'Withdrawn') }],
        removed: [release('1.0')],
      },
    },
  });
});

test('without a key, a changed record is one removed and one added', () => {
  const { run } = runs(RELEASES_CONTRACT.replace('key: version', ''));
  run(releasesPage('1.0', '1.0'));
  const releases = { added: [release('1.0', 'Other')], changed: [], removed: [release('1.0')] };
  expect(run(releasesPage('1.0 Other', '1.0')).changes.records).toEqual({ releases });
});

test.each([
  ['a b b', 'c a b', ['c'], ['b'], ['+ c', '  b', '- b']],
  [
    'Basic $10 Pro $20',
    'Basic $20 Pro $10',
    ['$20', '$10'],
    ['$10', '$20'],
    ['  Basic', '- $10', '+ $20', '  Pro', '- $20', '+ $10'],
  ],
  [
    'API Up Sandbox Down',
    'New API Down Sandbox Up',
    ['New', 'Down', 'Up'],
    ['Up', 'Down'],
    ['+ New', '  API', '- Up', '+ Down', '  Sandbox', '- Down', '+ Up'],
  ],
  ['a b c d', 'b c d a', ['a'], ['a'], ['- a', '  d', '+ a']],
  ['a b', 'a b', [], [], undefined],
])('without records, the lines %s and %s are compared in order', (before, after, added, removed, diff) => {
  const { run } = runs('version: 1');
  run(paragraphs(...before.split(' ')));
  const { changes } = run(paragraphs(...after.split(' ')));
  expect([changes.state, changes.lines, changes.diff]).toEqual([
    diff ? 'changed' : 'unchanged',
    { added, removed },
    diff,
  ]);
});

test('any two texts are unchanged only if they are the same, and keep the same lines', () => {
  const sorted = (...all: string[]) => all.toSorted();
  const text = fc.array(fc.constantFrom('a', 'b', 'c', 'd'));
  const property = fc.property(text, text, (before, after) => {
    const { added, removed } = lineChanges(before, after).lines;
    expect(added.length + removed.length === 0).toBe(before.join() === after.join());
    expect(sorted(...before, ...added)).toEqual(sorted(...after, ...removed));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a huge text in reverse order is compared to the end', () => {
  const before = Array.from({ length: 200_000 }, (_, index) => `line ${index}`);
  const { added, removed } = lineChanges(before, before.toReversed()).lines;
  expect([added.length, removed.length, added[0], removed[0]]).toEqual([200_000, 200_000, 'line 199999', 'line 0']);
});

const PLANS = `version: 1
fields:
  all: { select: h1, many: true, optional: true }
  plans:
    each: section
    fields:
      prices: { select: b, many: true, optional: true }
      extras: { each: li, optional: true, fields: { sizes: { select: i, many: true } } }
`;

test.each([
  ['records', 'unchanged', '<section><b>1</b></section>', '<section><b>2</b></section>'],
  ['nested records', 'unchanged', '<li><i>1</i></li>', '<li><i>2</i></li>', '<section>'],
  ['top-level values', 'changed', '<h1>1</h1>', '<h1>2</h1>', '<section>'],
  ["a record's values", 'changed', '<b>1</b>', '<b>2</b>', '<section>'],
  ["a nested record's values", 'changed', '<i>1</i>', '<i>2</i>', '<section><li>'],
])('after reordering %s, the page is %s', (_, state, first, second, start = '') => {
  const { run } = runs(PLANS);
  run(start + first + second);
  expect(run(start + second + first).changes.state).toBe(state);
});

test('the report shows swapped lines below their labels, and values from the first that differs', async () => {
  const { check } = project({
    'news.extract.yaml': 'version: 1\nfields: { all: { select: p, many: true } }\ndrift: { watch: [text] }',
    'a.html': paragraphs('Plans', 'Monthly', 'Basic', '$10', 'Pro', '$20'),
    'b.html': paragraphs('Plans', 'Monthly', 'Basic', '$20', 'Pro', '$10'),
  });
  await check('a.html', '--baseline', 'b.json', '--now', NOW);
  const { stdout } = await check('b.html', '--baseline', 'b.json');
  expect(
    stdout
      .split('\n')
      .slice(3, -1)
      .map((line) => line.slice(4)),
  ).toEqual([
    '~ all, from item 4: ["$10", "Pro", "$20"] → ["$20", "Pro", "$10"]',
    '  Basic',
    '- $10',
    '+ $20',
    '  Pro',
    '- $20',
    '+ $10',
  ]);
});

const SHOP = `version: 1
drift: { maxRecordLoss: 1, maxTextLoss: 1 }
fields:
  banner: { select: h1, optional: true }
  notices: { select: h2, many: true, optional: true }
  items:
    each: section
    fields:
      price: { select: .price, optional: true }
      tags: { select: .tag, many: true, optional: true }
      offers: { each: .offer, optional: true, fields: { seller: { select: .seller, optional: true } } }
`;
const PRICE = '<b class=price>5</b>';
const OFFER = '<p class=offer><b class=seller>Ann</b></p>';

/** Builds a shop page. A `share` of `'3/9'` means nine records, three of which contain `markup`. */
function shop(share, markup = PRICE) {
  const [filled, records] = share.split('/').map(Number);
  return Array.from({ length: records }, (_, index) => `<section>Item${index < filled ? markup : ''}</section>`).join(
    '',
  );
}

test('a field that loses its values fails until it is accepted', () => {
  const { run, stored } = runs(SHOP);
  run(shop('9/9'));
  const [before, renamed] = [stored(), shop('9/9').replaceAll('price', 'cost')];
  const message =
    '"items.price" has a value in 0 of 9 records, but had one in 9 of 9 in the baseline: a loss of 100%, where 50% is allowed. If it is real, run once with --accept.';
  const findings = [{ code: 'field-loss', severity: 'error', message, rule: 'drift.maxFieldLoss' }];
  expect([run(renamed), stored()]).toMatchObject([{ status: 'contract-failed', findings }, before]);
  expect(run(renamed, { accept: true })).toMatchObject({ status: 'ok', findings: [{ severity: 'warning' }] });
  expect(run(renamed).findings).toEqual([]);
});

test.each([
  ['9/9', '4/9', true],
  ['10/10', '5/10', false],
  ['9/9', '9/30', true],
  ['30/30', '5/5', false],
  ['6/9', '0/9', true],
  ['3/3', '0/3', true],
  ['2/9', '0/9', false],
  ['30/100', '0/100', false],
  ['5/9', '2/9', false],
  ['2/2', '0/9', false],
  ['9/9', '0/2', false],
  ['9/9', '8/9', true, 0],
  ['10/10', '7/10', false, 0.3],
  ['9/9', '0/9', false, 1],
])('from %s to %s records with a value is a loss: %s', (before, after, isLoss, limit = 0.5) => {
  const { run } = runs(SHOP.replace('drift: {', `drift: { maxFieldLoss: ${limit},`));
  run(shop(before));
  expect(codesOf(run(shop(after)))).toEqual(isLoss ? ['field-loss'] : []);
});

test.each([
  ['tag', shop('9/9', '<i class=tag>a</i>'), ['"items.tags" has a value in 0 of 9 records']],
  ['offer', shop('9/9', OFFER), ['"items.offers" has a value in 0 of 9 records']],
  ['seller', shop('2/2', OFFER.repeat(4)), ['"items.offers.seller" has a value in 0 of 8 records']],
  ['h2', '<h2>Notice</h2>'.repeat(5) + shop('1/1'), ['"notices" has no values']],
  ['h2', '<h2>Notice</h2>'.repeat(2) + shop('1/1'), ['"notices" no longer has 2 values that the page still shows']],
  ['h1', '<h1>Sale</h1>' + shop('1/1'), ['"banner" no longer has 1 value that the page still shows']],
])('renaming %s (%#)', (name, page, losses) => {
  const { run } = runs(SHOP);
  run(page);
  expect(run(page.replaceAll(name, 'div')).findings.map(({ message }) => message.split(',')[0])).toEqual(losses);
});

test('a field that the contract drops or adds is no loss', () => {
  const { run } = runs(SHOP);
  run(shop('9/9'));
  expect(codesOf(run(shop('9/9'), {}, SHOP.replace(/ +price:.*\n/, '')))).toEqual(['contract-changed']);
  expect(codesOf(run(shop('0/9')))).toEqual(['contract-changed']);
});

test.each([
  [0.5, 'baseline-only'],
  [1, 'silent'],
])('with maxFieldLoss %d, audit calls a lost field that no rule can require %s', async (limit, outcome) => {
  const contract = SHOP.replace('drift: {', `drift: { maxFieldLoss: ${limit},`);
  const { command } = project({
    'news.extract.yaml': contract,
    'news/a.html': shop('8/9'),
    'news/b.html': shop('0/9'),
  });
  const { mutants } = JSON.parse((await command('audit', 'news.extract.yaml', '--json')).stdout);
  const renamed = mutants.filter(({ kind, fixture }) => kind === 'rename-classes' && fixture === 'news/a.html');
  expect(new Set(renamed.map((mutant) => mutant.outcome))).toEqual(new Set([outcome]));
});

const ADDRESS = 'https://example.org/news?page=1&sort=date&token=one';

test.each([
  ['http://example.org/news/?sort=date&token=two&page=1#top', []],
  ['https://ann:pw@EXAMPLE.org/news?page=1&sort=date&X-Amz-Date=2&X-Amz-Signature=3', []],
  [undefined, []],
  ['https://example.org/news?page=2&sort=date', ['address-changed']],
  ['https://example.org/news?page=1&sort=date#/sport', ['address-changed']],
  ['https://example.org/sport?page=1&sort=date', ['address-changed']],
  ['https://example.com/news?page=1&sort=date', ['address-changed']],
])('against a baseline of /news, %s gives %j', (url, codes) => {
  const { run, stored } = runs();
  run(releasesPage('1.0'), { url: ADDRESS });
  const before = stored();
  const result = run(releasesPage('1.0'), { url, now: '2026-03-05' });
  expect([result.status, codesOf(result)]).toEqual([codes[0] ? 'contract-failed' : 'ok', codes]);
  expect(stored()).toBe(before);
});

test('another address is named without its secrets, and fails until it is accepted', () => {
  const { run, stored } = runs();
  run(releasesPage('1.0'), { url: ADDRESS });
  const url = 'https://example.org/sport?token=two';
  expect(run(releasesPage('2.0'), { url }).findings[0].message).toBe(
    'The baseline was made from another address: https://example.org/news?page=1&sort=date&token=REDACTED, not https://example.org/sport?token=REDACTED. Changes may come from that, and not from the page. Give each page its own baseline. If the page has moved, run once with --accept. If its address changes with every run, name it with a fixed --url.',
  );
  expect(run(releasesPage('2.0'), { url, strict: true, accept: true }).status).toBe('ok');
  expect(run(releasesPage('3.0')).findings).toEqual([]);
  expect(JSON.parse(stored()).url).toBe('https://example.org/sport?token=REDACTED');
});

test('a baseline without an address learns it, and keeps its date', () => {
  const { run, stored } = runs();
  run(releasesPage('1.0'));
  expect(run(releasesPage('1.0'), { url: 'https://example.org/', now: '2026-03-05' }).findings).toEqual([]);
  expect(JSON.parse(stored())).toMatchObject({ url: 'https://example.org/', since: NOW });
});

test("a download's address is the one that was asked for, unless --url names one", async () => {
  const { url, requests } = await site((request, response) => {
    const reply =
      request.url === '/latest'
        ? serve('', 302, { location: `/today?sid=7f3a9c21d84b6e05${requests.length}` })
        : serve(GOOD);
    reply(request, response);
  });
  const { check } = project();
  const exitCode = async (...args) => (await check(...args, '--strict', '--baseline', 'b.json')).code;
  expect([await exitCode(`${url}/latest`), await exitCode(`${url}/latest`)]).toEqual([0, 0]);
  expect([await exitCode(`${url}/other`), await exitCode(`${url}/other`, '--url', `${url}/latest`)]).toEqual([1, 0]);
});

test.each([
  ['the option', { strict: true }, ''],
  ['the contract', {}, 'strict: true'],
])('when %s is strict, a changed contract fails until it is accepted', (_, options, key) => {
  const { run, stored } = runs(`${RELEASES_CONTRACT}${key}`);
  run(releasesPage('1.0'), {}, 'version: 1');
  const before = stored();
  const message = expect.stringMatching(/run once with --accept\.$/);
  const findings = [{ code: 'contract-changed', severity: 'error', message }];
  expect([run(releasesPage('1.0'), options), stored()]).toMatchObject([
    { status: 'contract-failed', findings },
    before,
  ]);
  expect(run(releasesPage('1.0'), { ...options, accept: true }).status).toBe('ok');
  expect(run(releasesPage('1.0'), options).findings).toEqual([]);
});

test('a sudden loss fails until it is accepted', () => {
  const { run, stored } = runs();
  run(releasesPage('1.0', '2.0', '3.0', '4.0'));
  const before = stored();
  const failed = run(releasesPage('1.0'));
  expect(Object.keys(failed)).toEqual(['status', 'retryable', 'partial', 'findings', 'meta']);
  expect([failed.status, codesOf(failed), stored()]).toEqual(['contract-failed', ['record-loss', 'text-loss'], before]);
  expect(failed.findings[0]).toMatchObject({
    rule: 'drift.maxRecordLoss',
    message:
      '"releases" has 1 record, but had 4 in the baseline: a loss of 75%, where 50% is allowed. If it is real, run once with --accept.',
  });
  expect([run('<h1>Other</h1>', { accept: true }).status, stored()]).toEqual(['contract-failed', before]);
  expect(run(releasesPage('1.0'), { accept: true }).changes.records.releases.removed).toHaveLength(3);
  expect(run(releasesPage('1.0')).changes.state).toBe('unchanged');
});

test.each([
  ['', 5, 'ok'],
  ['', 4, 'contract-failed'],
  ['drift: { maxTextLoss: 0.3 }', 7, 'ok'],
  ['drift: { maxTextLoss: 0 }', 9, 'contract-failed'],
  ['drift: { maxTextLoss: 1 }', 1, 'ok'],
])('with "%s", %i of 10 characters are %s', (drift, length, status) => {
  const { run } = runs(`version: 1\n${drift}`);
  run('x'.repeat(10));
  expect(run('x'.repeat(length)).status).toBe(status);
});

test('a confirmed empty list is no loss', () => {
  const { run } = runs();
  run(releasesPage('1.0', '2.0', '3.0', '4.0', '5.0', '6.0', '7.0'));
  const { status, changes } = run('<h1>Releases</h1>No releases yet');
  expect([status, changes.records.releases.removed.length]).toEqual(['empty', 7]);
});

test('a changed contract is pointed out once', () => {
  const { run } = runs();
  run(releasesPage('1.0'), {}, 'version: 1');
  const result = run(releasesPage('1.0'));
  expect([codesOf(result), result.changes.records.releases.added]).toEqual([['contract-changed'], []]);
  expect(run(releasesPage('1.0')).findings).toEqual([]);
});

test('a baseline saved again with a byte order mark and CRLF is the same', () => {
  const { run, stored, write } = runs();
  run(releasesPage('1.0'));
  write('b.json', `\ufeff${stored().replaceAll('\n', '\r\n')}`);
  expect(run(releasesPage('1.0')).changes.state).toBe('unchanged');
});

test.each([
  ['', 'is damaged'],
  ['{"format": "html-contract baseline", "version": 1, "te', 'is damaged'],
  ['{"version": 1, "status": "ok", "text": [], "fields": {}}', 'is not an html-contract baseline'],
  ['version: 1\n', 'is not an html-contract baseline, and was left as it is.'],
  ['{"version": 3, "name": "other"}', 'is not an html-contract baseline'],
  ['{"format": "html-contract baseline", "version": 1}', 'is damaged: "contractSha256" is missing or wrong'],
  ['{"format": "html-contract baseline", "version": 2}', 'has format version 2, which needs a newer html-contract'],
])('the baseline %j is an error and is kept, even with --accept', async (content, message) => {
  const { check, read } = project({ 'b.json': content });
  const stderr = expect.stringContaining(`b.json ${message}`);
  expect(await check('good.html', '--baseline', 'b.json', '--accept')).toEqual({ code: 2, stdout: '', stderr });
  expect(read('b.json')).toBe(content);
});

test('the report lists the changes', async () => {
  const pages = { 'a.html': releasesPage('2.0', '1.0'), 'b.html': releasesPage('3.0', '2.0 Withdrawn') };
  const { check } = project({ 'news.extract.yaml': RELEASES_CONTRACT, ...pages });
  const report = async (page) =>
    (await check(page, '--baseline', 'b.json', '--now', NOW)).stdout.split('\n').slice(5).join('\n');
  expect(await report('a.html')).toBe('  First run: there was no baseline to compare with.\n');
  expect(await report('a.html')).toBe(`  No change since ${NOW}.\n`);
  expect(await report('b.html')).toBe(
    lines(
      `  Changed since ${NOW}:`,
      '    + releases  version: "3.0", note: "Fixes"',
      '    ~ releases  version: "2.0", note: "Fixes" → "Withdrawn"',
      '    - releases  version: "1.0", note: "Fixes"',
    ),
  );
});

const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-16LE', (text) => utf16(`\ufeff${text}`), 'is saved as UTF-16'],
  ['UTF-16BE', (text) => utf16(`\ufeff${text}`).swap16(), 'is saved as UTF-16'],
  ['UTF-16LE without a mark', (text) => utf16(`\r\n${text}`), 'is saved as UTF-16'],
  ['UTF-16BE without a mark', (text) => utf16(text).swap16(), 'is saved as UTF-16'],
  ['Latin-1', (text) => Buffer.from(text, 'latin1'), 'is not valid UTF-8'],
])('a baseline or an expectation in %s is named as such', async (_, encode, cause) => {
  const { add, check, command, read, write } = project({ 'good.html': GOOD.replace('First', 'Café') });
  await Promise.all([add('good.html'), check('good.html', '--baseline', 'b.json')]);
  for (const name of ['b.json', 'news/good.news.expected.json']) write(name, encode(read(name)));
  const stderr = expect.stringMatching(`^b.json ${cause}.* Save it as UTF-8.\n$`);
  expect(await check('good.html', '--baseline', 'b.json')).toEqual({ code: 2, stdout: '', stderr });
  expect(await command('test', '--update')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`.json ${cause}`),
  });
});
