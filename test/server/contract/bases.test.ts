// How the editor's features handle `extends` and `before`.
import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { learn } from '../../../server/commands/learn';
import { followRenames } from '../../../server/commands/renames';
import { explainReport } from '../../../server/commands/reports';
import { tests } from '../../../server/commands/tests';
import { completion } from '../../../server/contract/completion';
import { contractHover } from '../../../server/contract/hover';
import { codeLenses } from '../../../server/contract/lenses';
import { definition } from '../../../server/contract/matches';
import { pageActions } from '../../../server/page/actions';
import { fieldsJson, verdicts } from '../../../server/page/preview';
import { editorOn } from '../editor';

const [BASE, LAMP, PAGE, LOGIN] = ['shop.yaml', 'shop/lamp.extract.yaml', 'shop/lamp/a.html', 'login.yaml'];
const product = (price: string) => `<h1>Lamp</h1><p>Price: ${price}</p><i>In stock</i>`;
const FILES = {
  // The base is invalid by itself, because it does not define `limit`.
  [BASE]: `version: 1
request: { before: login.yaml }
fields:
  price: { select: .price, type: number }
  cheap: { compute: price < limit, type: boolean }
`,
  [LOGIN]: 'version: 1\nurl: https://shop.example/login\n',
  [LAMP]: 'version: 1\nextends: ../shop.yaml\nurl: https://shop.example/lamp\njobs:\n  low: { limit: 20 }\n',
  [PAGE]: product('<span class=price>15</span>'),
};
const fieldsIn = (e, page = PAGE) => JSON.parse(fieldsJson(e.workspace, { uri: e.uri(page) }));

test('a base and a contract that is checked before get no complaint, and a base claims no page', () => {
  const e = editorOn({ ...FILES, 'shop/b.html': 'Another page' });
  for (const name of [BASE, LOGIN]) e.open(name, undefined, 'html-contract');
  expect([BASE, LOGIN, LAMP, 'shop/b.html'].flatMap(e.problems)).toEqual([]);
  const titles = [BASE, LOGIN].map((name) => codeLenses(e.workspace, e.whole(name))[0].command.title);
  expect(titles).toEqual(['Extended by 1 contract', 'Used by lamp']);
  expect([BASE, LOGIN, 'other.yaml'].map((name) => e.workspace.contracts.referringTo(e.uri(name)).length > 0)).toEqual([
    true,
    true,
    false,
  ]);
});

test('an unsaved edit of a base shows in the base, the contract and the page, each leading to its cause', () => {
  const e = editorOn(FILES);
  e.open(BASE, undefined, 'html-contract');
  expect(fieldsIn(e)).toEqual({ price: 15, cheap: true });
  e.edit(BASE, '.price', '.cost');
  expect(e.problems(PAGE)).toEqual([expect.stringMatching(/^error missing-field .* → shop.yaml «price»$/)]);
  e.edit(BASE, '< limit', '< limmit');
  expect([BASE, LAMP, PAGE].map(e.problems)).toEqual([
    [expect.stringMatching(/^error invalid-value «limmit» .* → lamp.extract.yaml «extends»$/)],
    [expect.stringMatching(/^error invalid-value «extends» ..\/shop.yaml:5:\d+: .* → shop.yaml «limmit»$/)],
    [expect.stringMatching(/^warning unchecked .* → shop.yaml «limmit»$/)],
  ]);
  e.edit(BASE, 'type: number', 'typ: number');
  expect(e.problems(BASE)).toEqual([expect.stringContaining('«typ» Unknown key "typ"')]);
});

test('a saved base outdates the tests of its heirs', () => {
  const e = editorOn(FILES);
  const stamp = () => tests(e.workspace)[0].fixtures[0].stamp;
  const before = stamp();
  e.folder.write(BASE, `${FILES[BASE]}# More.\n`);
  expect(stamp()).not.toBe(before);
});

test("a base is completed and explained from its heirs' fixtures and variables", () => {
  const e = editorOn(FILES);
  e.open(BASE, undefined, 'html-contract');
  const hoverAt = (excerpt: string) => contractHover(e.workspace, e.at(BASE, excerpt)).contents.value;
  expect(hoverAt('select: ‸.price')).toContain('` a.html `: 1 match: ` 15 `');
  expect(hoverAt('price ‸< limit')).toContain('` price = 15 `, ` limit = 20 ` → ` true `');
  expect(definition(e.workspace, e.at(BASE, '< li‸mit')).map(e.place)).toEqual(['lamp.extract.yaml «limit»']);
  e.edit(BASE, '< limit', '< li');
  expect(completion(e.workspace, e.at(BASE, '< li‸')).map(({ label }) => label)).toContain('limit');
});

test('paths complete, and lead to their files', () => {
  const e = editorOn(FILES);
  const leadsTo = (name: string, excerpt: string) => e.nameOf(definition(e.workspace, e.at(name, excerpt))[0].uri);
  expect([leadsTo(LAMP, '../sh‸op'), leadsTo(BASE, 'lo‸gin')]).toEqual([BASE, LOGIN]);
  const offered = (marked: string) => completion(e.workspace, e.openAt(LAMP, marked)).map(({ label }) => label);
  expect(offered('version: 1\nextends: ‸')).toEqual(['lamp/', '../']);
  expect(offered('version: 1\nrequest:\n  before: [../s‸]')).toEqual(['shop/', '../', LOGIN, BASE]);
});

test.each([
  [BASE, 'common.yaml', [[LAMP, 'extends: ../common.yaml']]],
  [LOGIN, 'shop/in.yaml', [[BASE, 'before: shop/in.yaml']]],
  [
    BASE,
    'shop/base.yaml',
    [
      [LAMP, 'extends: base.yaml'],
      ['shop/base.yaml', 'before: ../login.yaml'],
    ],
  ],
])('renaming %s to %s rewrites the paths', (from, to, expected) => {
  const e = editorOn(FILES);
  renameSync(e.folder.path(from), e.folder.path(to));
  const { rewrites } = followRenames(e.workspace, { files: [{ oldUri: e.uri(from), newUri: e.uri(to) }] });
  expect(rewrites.map(({ uri, text }) => [e.nameOf(uri), /(?:extends|before): \S+/.exec(text)[0]])).toEqual(expected);
});

test("a quick fix and learn write only what differs, into the contract's own file", () => {
  const e = editorOn({ ...FILES, [PAGE]: product('<span class=price>15</span> <span class=price>30</span>') });
  const fix = pageActions(e.workspace, e.at(PAGE, '‸<span')).find(({ title }) => title.includes('first'));
  expect(e.applied(fix.edit)).toBe(`${FILES[LAMP]}fields:\n  price: { pick: first }\n`);
  e.open(LAMP, e.applied(fix.edit));
  const values = '{ "price": 15, "cheap": true, "name": "Lamp" }';
  const { change } = learn(e.workspace, { uri: e.uri(PAGE), contract: e.uri(LAMP), values });
  expect(e.applied(change.edit)).toBe(`${FILES[LAMP]}fields:\n  price: { pick: first }\n  name: h1\n`);
});

test('explain repairs an inherited field that an expression reads', () => {
  const broken = 'shop/lamp/b.html';
  const e = editorOn({ ...FILES, [broken]: product('<span class=cost>15</span>') });
  const { sections } = explainReport(e.workspace, { uri: e.uri(broken), contract: e.uri(LAMP) });
  e.open(LAMP, e.applied(sections.flatMap(({ items }) => items).find(({ fix }) => fix).fix.edit));
  expect([fieldsIn(e), fieldsIn(e, broken), verdicts(e.workspace, { uri: e.uri(broken) })[0].status]).toEqual([
    { price: 15, cheap: true },
    { price: 15, cheap: true },
    'ok',
  ]);
});

test('a base that is named like a contract needs no fixtures, and need not be valid unless it has some', () => {
  const [base, login] = ['base.extract.yaml', 'login.extract.yaml'];
  const e = editorOn({
    [base]: FILES[BASE].replace(LOGIN, login),
    [login]: FILES[LOGIN],
    [LAMP]: FILES[LAMP].replace(BASE, base),
    [PAGE]: FILES[PAGE],
  });
  const listed = () => tests(e.workspace).flatMap(({ name, isReplayed }) => (isReplayed ? [] : name));
  expect([e.problems(base), listed()]).toEqual([[], ['lamp']]);
  e.folder.write('base/a.html', FILES[PAGE]);
  expect([e.problems(base), listed()]).toEqual([[expect.stringContaining('«limit»')], ['base', 'lamp']]);
});
