// Tests that a run still announces its changes when its only errors are on followed pages.
import { expect, test } from 'vitest';
import { checkUrl, loadContract } from '../../dist/library.mjs';
import { serve, site } from '../support/site';
import { workspace } from '../support/workspace';

const NONE = { added: [], changed: [], removed: [] };

async function register({ keys = 'key: id,', fields = '', top = '', rest = '' } = {}) {
  const state = { ids: [1, 2, 3, 4, 5], dead: [] as number[], stages: {}, fees: {} };
  const { url } = await site((request, response) => {
    const id = Number(request.url!.slice(1));
    const list = state.ids.map((each) => `<p class=c><b>${each}</b><a href=/${each}>open</a></p>`).join('');
    // A page without its heading fails the contract, but unlike an HTTP error does not suggest that the whole site is
    // down.
    const detail = state.dead.includes(id)
      ? '<p>Later'
      : `<h1>${state.stages[id] ?? 'Filed'}</h1><i>${state.fees[id] ?? '$5'}</i>`;
    serve(id ? detail : list)(request, response);
  });
  const folder = workspace();
  folder.write('case.extract.yaml', 'version: 1\nfields: { stage: h1, fee: { select: i, type: number } }');
  folder.write(
    'a.extract.yaml',
    `version: 1\nurl: ${url}/\n${rest}\nfields:\n  cases: { each: .c, ${keys} fields: { id: b, link: { select: a, attr: href, type: url }, detail: { follow: link, contract: case.extract.yaml }, ${fields} } }\n  ${top}`,
  );
  const run = async (now = {}, onChange?) => {
    Object.assign(state, now);
    const told: any[] = [];
    const options = {
      baseline: folder.path('b.json'),
      retries: 0,
      delay: 0,
      onChange: onChange ?? ((result) => told.push(result.changes)),
    };
    const { status, findings } = await checkUrl(loadContract(folder.path('a.extract.yaml')), options);
    const codes = findings.map(({ code }) => code);
    return { status, codes, cases: told[0]?.records.cases, values: told[0]?.values };
  };
  const record = (id, stage: string | null = 'Filed') => ({
    id: `${id}`,
    link: `${url}/${id}`,
    detail: stage && { stage, fee: 5 },
  });
  expect((await run()).status).toBe('ok');
  return { ...folder, run, record };
}

test.each(['key: id,', ''])('other changes are announced once, and the record keeps its detail (%s)', async (keys) => {
  const { run, record } = await register({ keys });
  expect(await run({ ids: [6, 1, 2, 3, 4, 5], dead: [2] })).toMatchObject({
    status: 'contract-failed',
    cases: { ...NONE, added: [record(6)] },
  });
  expect(await run()).toMatchObject({ status: 'contract-failed', cases: undefined });
  expect(await run({ dead: [] })).toMatchObject({ status: 'ok', cases: undefined });
});

test.each(['', 'drift: { report: [added] }'])(
  'new records are announced without details, and their details later (%s)',
  async (rest) => {
    const { run, record } = await register({ rest });
    const dead = [6, 7, 8, 9, 10, 11, 12];
    const { codes, cases } = await run({ ids: [1, 2, 3, 4, 5, ...dead], dead });
    expect([new Set(codes), cases]).toEqual([
      new Set(['missing-field']),
      { ...NONE, added: dead.map((id) => record(id, null)) },
    ]);
    expect((await run({ dead: dead.slice(1) })).cases).toEqual({
      ...NONE,
      changed: [{ key: { id: '6' }, before: record(6, null), after: record(6) }],
    });
  },
);

test('changes that were not delivered are found again', async () => {
  const { run, record } = await register();
  await expect(run({ ids: [1, 2, 3, 4, 5, 6], dead: [2] }, () => Promise.reject(new Error('No mail')))).rejects.toThrow(
    'No mail',
  );
  expect((await run()).cases.added).toEqual([record(6)]);
});

test('a loss beside a bad detail announces and saves nothing', async () => {
  const { run, read } = await register();
  const file = read('b.json');
  expect(await run({ ids: [2, 6], dead: [2] })).toMatchObject({
    codes: expect.arrayContaining(['record-loss']),
    cases: undefined,
  });
  expect(read('b.json')).toBe(file);
});

test('a page that recovers is compared with its last good evidence', async () => {
  const { run } = await register();
  await run({ dead: [2] });
  expect((await run({ dead: [], fees: { 2: '£5' } })).codes).toEqual(['unit-changed']);
});

test('computed fields use the last good detail, and go on beside one that never comes', async () => {
  const { run } = await register({
    fields: 'due: { compute: "detail.fee * 2", type: number }',
    top: 'fees: { compute: "cases.map(c => c.detail.fee)", type: number, many: true }',
  });
  expect(await run({ dead: [2] })).toMatchObject({ status: 'contract-failed', cases: undefined });
  const { cases, values } = await run({ ids: [1, 2, 3, 4, 5, 6, 7], dead: [2, 6] });
  expect([cases.added.map(({ due }) => due), cases.changed, values.fees.after]).toEqual([
    [null, 10],
    [],
    [5, 5, 5, 5, 5, 5],
  ]);
});

test('after an edit of the followed contract, only real changes are announced', async () => {
  const { run, write } = await register();
  write('case.extract.yaml', 'version: 1\nfields: { state: h1, fee: i, note: { select: em, optional: true } }');
  const { cases } = await run({ stages: { 3: 'Heard' }, dead: [2] });
  expect(cases).toMatchObject({
    ...NONE,
    changed: [{ before: { detail: { state: 'Filed' } }, after: { id: '3', detail: { state: 'Heard' } } }],
  });
  // Page 2 was down when the old and new contracts were compared, so its difference is announced rather than lost.
  expect((await run({ dead: [] })).cases).toMatchObject({
    ...NONE,
    changed: [{ before: { detail: { fee: 5 } }, after: { id: '2', detail: { fee: '$5' } } }],
  });
});

test('after an edit, the former rules read later and followed pages too', async () => {
  const stages = { 1: 'Filed', 2: 'Filed', 3: 'Filed', 4: 'Filed' };
  const codes = { 1: 'a', 2: 'b', 3: 'c', 4: 'd' };
  const { url } = await site((request, response) => {
    const row = (id) => `<p class=c data-code=${codes[id]}><a href=/${id}>${id}</a></p>`;
    const pages = { '/': `${row(1)}${row(2)}<a rel=next href=/more>Next</a>`, '/more': row(3) + row(4) };
    serve(pages[request.url!] ?? `<h1>${stages[request.url!.slice(1)]}</h1>`)(request, response);
  });
  const folder = workspace();
  const run = async (step) => {
    folder.write('case.extract.yaml', `version: 1\nfields: { stage: { select: h1, ${step} } }`);
    const fields = `id: a, code: { attr: data-code, ${step} }, link: { select: a, attr: href, type: url }, detail: { follow: link, contract: case.extract.yaml }`;
    folder.write(
      'a.extract.yaml',
      `version: 1\nurl: ${url}/\nnext: a[rel=next]\nfields: { cases: { each: .c, key: id, fields: { ${fields} } } }`,
    );
    const { changes } = await checkUrl(loadContract(folder.path('a.extract.yaml')), {
      baseline: folder.path('b.json'),
    });
    return changes!.records.cases;
  };
  await run('');
  stages[2] = 'Filed again';
  codes[4] = 'd-2';
  expect(await run('case: upper')).toMatchObject({
    ...NONE,
    changed: [
      { before: { detail: { stage: 'Filed' } }, after: { id: '2', detail: { stage: 'FILED AGAIN' } } },
      { before: { code: 'd' }, after: { id: '4', code: 'D-2' } },
    ],
  });
});
