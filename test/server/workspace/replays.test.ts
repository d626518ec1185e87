// How the editor's features handle a recorded run.
import { expect, test } from 'vitest';
import { tests } from '../../../server/commands/tests';
import { completion } from '../../../server/contract/completion';
import { codeLenses } from '../../../server/contract/lenses';
import { fieldsJson, preview, verdicts } from '../../../server/page/preview';
import { editorOn } from '../editor';
import { CASES, DETAIL, GOOD, LIST } from '../samples';

const FIFTH = 'cases/good.html.pages/case-5.html';

const errorsIn = (e, name: string) => e.problems(name).filter((line) => !line.startsWith('hint'));

test('the preview joins the pages, and each value knows its own', () => {
  const e = editorOn(CASES);
  const { verdict, findings, fields } = preview(e.workspace, { uri: e.uri(GOOD) });
  expect([verdict.status, verdict.expectation, findings, fields[1].list.total]).toEqual(['ok', 'met', [], 7]);
  const placeOf = ({ uri = e.uri(GOOD), values: [{ range }] }) => e.place({ uri, range });
  const [first, fifth] = [0, 4].map((at) => fields[1].list.records[at].fields);
  expect([first[0], fifth[0], fifth[5].group[0]].map(placeOf)).toEqual([
    'good.html «<span class="id">26-107</span>»',
    'page-2.html «<span class="id">26-103</span>»',
    'case-5.html «<strong class="stage">Listed</strong>»',
  ]);
  expect(JSON.parse(fieldsJson(e.workspace, { uri: e.uri(GOOD) }))).toEqual(
    JSON.parse(CASES['cases/good.cases.expected.json']!).fields,
  );
});

test('a recorded page is checked by itself, under its own contract and in its own role', () => {
  const e = editorOn(CASES);
  for (const [page, contract] of [
    [FIFTH, 'case'],
    ['cases/good.html.pages/page-3.html', 'cases'],
  ] as const) {
    e.open(page);
    expect([errorsIn(e, page), verdicts(e.workspace, { uri: e.uri(page) })]).toMatchObject([
      [],
      [{ status: 'ok', contract: { name: contract } }],
    ]);
  }
});

test('an unsaved edit of a recorded page, or of its contract, shows on the first page', () => {
  const e = editorOn(CASES);
  for (const name of [GOOD, FIFTH, DETAIL, LIST]) e.open(name);
  e.edit(FIFTH, 'Listed', 'Closed');
  expect(errorsIn(e, GOOD)[0]).toBe(
    'error value-not-allowed «<» On https://tribunal.example/cases/26-103: cases[4].detail: stage: expected one of "Filed", "Listed", "Decided", but found "Closed". → case-5.html «<strong class="stage">Closed</strong>» → case.extract.yaml «oneOf»',
  );
  e.edit(DETAIL, 'Decided', 'Closed');
  expect(errorsIn(e, GOOD)).toEqual([
    expect.stringContaining('expected "Listed" for cases[4].detail.stage, found "Closed"'),
  ]);
  e.edit(DETAIL, 'fields:', 'felds:');
  expect(errorsIn(e, LIST)).toEqual([
    expect.stringContaining('«contract» case.extract.yaml:10:1: Unknown key "felds"'),
  ]);
});

test('a followed contract is tested and completed from the recorded pages', () => {
  const e = editorOn(CASES);
  const listed = tests(e.workspace);
  expect(listed.map(({ name, isReplayed, fixtures }) => [name, isReplayed, fixtures.length])).toEqual([
    ['case', true, 0],
    ['cases', undefined, 4],
  ]);
  const lenses = codeLenses(e.workspace, e.whole(DETAIL));
  expect(lenses[0].command.title).toBe('Tested on 9 recorded pages');
  const items = completion(e.workspace, e.openAt(DETAIL, 'version: 1\nfields:\n  a: .doc‸'));
  expect(items.map(({ label }) => label)).toContain('.documents');
});

test('what is computed from the whole run shows its result, as the job gives it', () => {
  const computed = `
  read: { compute: cases.length, type: integer }
  stages: { compute: 'cases.map((each) => each.detail)', fields: { stage: $.stage } }
`;
  const e = editorOn({ ...CASES, [LIST]: CASES[LIST]!.replace('\ndrift:', `${computed}drift:`) });
  const [read, stages] = preview(e.workspace, { uri: e.uri(GOOD) }).fields.slice(-2);
  expect([read.values[0].text, stages.list.total, stages.list.records[4].fields[0].values[0].text]).toEqual([
    '7',
    7,
    'Listed',
  ]);
});
