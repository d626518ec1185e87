// Which values the Fields tab marks, on one page and over a recorded run.
import { expect, test } from 'vitest';
import { preview } from '../../../server/page/preview';
import { CONTRACT, PAGE } from '../../support/session';
import { editorOn } from '../editor';
import { CASES, DETAIL, GOOD, LIST } from '../samples';

const SECOND = 'cases/good.html.pages/page-2.html';

const shown = (e, page = PAGE) => preview(e.workspace, { uri: e.uri(page) });
const items = (count: number, item: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => `<li>${item(at)}</li>\n`).join('');
const listOf = (fields: string, keys = '') =>
  `version: 1\nfields:\n  items: { each: li, ${keys} fields: { ${fields} } }`;

/** Returns each marked cell as its record's number, its column, and its text or state. */
function marks({ list }) {
  return list.records.flatMap(({ index, fields }) =>
    fields
      .filter(({ state, values }) => state === 'failed' || state === 'missing' || values[0]?.problem)
      .map(({ name, state, values }) => `${index} ${name}: ${values[0]?.text ?? state}`),
  );
}

test('money is shown as its amount and currency', () => {
  const e = editorOn({
    [CONTRACT]: 'version: 1\nfields:\n  price: { select: b, type: money }',
    [PAGE]: '<b>€4.50</b>',
  });
  expect(shown(e).fields[0].values).toMatchObject([{ text: '4.5 EUR' }]);
});

test('a bad value at 650 of 700 is shown and marked, as a record and among many values', () => {
  const e = editorOn({
    [CONTRACT]: `${listOf('size: { select: i, type: integer }')}\n  sizes: { select: i, many: true, type: integer }`,
    [PAGE]: items(700, (at) => `<i>${at === 650 ? 'lots' : at}</i>`),
  });
  const [list, { values, valueCount }] = shown(e).fields;
  expect([list.list.total, list.list.records.length, marks(list)]).toEqual([700, 501, ['650 size: lots']]);
  expect([valueCount, values.length]).toEqual([700, 501]);
  expect(values.filter(({ problem }) => problem)).toMatchObject([{ index: 650, text: 'lots' }]);
});

test.each([
  ['missing-field', listOf('name: b, size: .gone'), 25],
  ['wrong-type', listOf('size: { select: b, type: integer }'), 25],
  ['duplicate-key', listOf('id: i, name: b', 'key: id,'), 24],
])('a wrong selector in a list of 25 gives one %s, and marks every record', (code, contract, count) => {
  const e = editorOn({ [CONTRACT]: contract, [PAGE]: items(25, (at) => `<b>Tea ${at}a</b> <i>new</i>`) });
  const { findings, fields } = shown(e);
  const message = expect.stringMatching(`This is the first of ${count} failures of this rule.$`);
  expect(findings).toMatchObject([{ code, message }]);
  expect(e.diagnostics(PAGE)).toMatchObject([{ code, message: findings[0].message }]);
  expect(marks(fields[0])).toHaveLength(count);
  const [inResult] = e.workspace.pages.withChosenContract({ uri: e.uri(PAGE) }).analysis.result.findings;
  expect(inResult).toEqual({
    code,
    severity: 'error',
    message,
    count,
    rule: expect.any(String),
    range: expect.any(Object),
  });
});

test('a wrong selector in a followed contract gives one finding, and marks every record', () => {
  const e = editorOn({ ...CASES, [DETAIL]: CASES[DETAIL].replace('select: .stage', 'select: .gone') });
  const { findings, fields } = shown(e, GOOD);
  expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([
    { code: 'missing-field', message: expect.stringMatching(/This is the first of 7 failures of this rule.$/) },
  ]);
  const { records } = fields.find(({ list }) => list).list;
  expect(records.filter((record) => JSON.stringify(record).includes('"state":"missing"'))).toHaveLength(7);
});

test('three bad values are three findings', () => {
  const e = editorOn({
    [CONTRACT]: listOf('size: { select: i, type: integer }'),
    [PAGE]: items(9, (at) => `<i>${at % 3 ? at : 'lots'}</i>`),
  });
  expect(shown(e).findings.map(({ range }) => range.start.line)).toEqual([0, 3, 6]);
});

test('each key that an earlier page has is marked, and what the run then left unread says so', () => {
  const e = editorOn({
    ...CASES,
    [SECOND]: CASES[SECOND]!.replace('>26-103<', '>26-107<').replace('>26-102<', '>26-105<'),
  });
  const cases = shown(e, GOOD).fields[1];
  expect([marks(cases), cases.list.total, cases.list.hasUnreadPages]).toEqual([
    ['4 id: 26-107', '5 id: 26-105'],
    6,
    true,
  ]);
  expect(cases.list.records.map(({ fields }) => fields.at(-1).state)).toEqual(Array(6).fill('unread'));
});

test('a record that `unique` drops is not shown twice, on a page that fails either', () => {
  const first = /<article[^]*?<\/article>/.exec(CASES[GOOD]!)![0];
  const e = editorOn({
    ...CASES,
    [LIST]: CASES[LIST]!.replace('key: id', 'key: id\n    unique: true'),
    [SECOND]: CASES[SECOND]!.replace('<article', `${first}<article`).replace('289 views', 'no views'),
  });
  const cases = shown(e, GOOD).fields[1];
  expect([marks(cases), cases.list.total]).toEqual([[expect.stringMatching(/^4 views/)], 6]);
});

test('a whole run has no unread page, and a page without its recording has', () => {
  const unread = (files) => {
    const { list } = shown(editorOn(files), GOOD).fields[1];
    return [list.hasUnreadPages, list.records.filter(({ fields }) => fields.at(-1).state === 'unread').length];
  };
  expect(unread(CASES)).toEqual([undefined, 0]);
  expect(unread(Object.fromEntries(Object.entries(CASES).filter(([name]) => !name.includes('.pages/'))))).toEqual([
    true,
    3,
  ]);
});

test('a followed page that fails outside its fields is marked as a whole', () => {
  const fifth = 'cases/good.html.pages/case-5.html';
  const contract = CASES[DETAIL]!.replace('- select: footer', '- select: header');
  const e = editorOn({ ...CASES, [DETAIL]: contract, [fifth]: CASES[fifth]!.replaceAll('header>', 'div>') });
  expect(marks(shown(e, GOOD).fields[1])).toEqual(['4 detail: failed']);
});

test('the preview has the verdict of each other contract that claims the page', () => {
  const claim = "version: 1\nfixtures: '*.html'\n";
  const e = editorOn({
    'one.extract.yaml': claim,
    'two.extract.yaml': `${claim}require: [{ select: table }]`,
    'a.html': '<p>Text</p>',
  });
  expect(shown(e, 'a.html')).toMatchObject({
    verdict: { status: 'ok', contract: { name: 'one' } },
    otherVerdicts: [{ status: 'contract-failed', contract: { name: 'two' } }],
  });
});

test('an expression that fails in every record of a whole run gives one finding', () => {
  const computed = `      size: { compute: detail.stage, type: integer }\n\ndrift:`;
  const e = editorOn({ ...CASES, [LIST]: CASES[LIST]!.replace('\ndrift:', computed) });
  const errors = shown(e, GOOD).findings.filter(({ severity }) => severity === 'error');
  expect(errors).toMatchObject([{ code: 'wrong-type', message: expect.stringContaining('first of 7 failures') }]);
});
