// Built values, groups and choices in baselines, fixtures, shrink, audit and the Python export.
import { expect, test } from 'vitest';
import { check, parseContract } from '../../dist/library.mjs';
import { site } from '../support/site';
import { workspace } from '../support/workspace';
import { project } from './samples';

const CONTRACT = `version: 1
fields:
  court:
    fields:
      room: { label: Room }
      cases:
        either:
          - each: .case
            key: id
            fields:
              id: b
              fee: { select: i, type: money }
              day: { template: '{day} {year}', parts: { day: time, year: { preceding: h2 } }, type: date }
              judge: { fields: { name: { select: u, default: Unknown } } }
          - { each: li, fields: { id: b } }
`;
const item = (id, fee = 5) => `<div class=case><b>${id}</b> <i>£${fee}</i> <time>May ${id}</time> <u>J${id}</u></div>`;
const page = (...items) =>
  `<nav>${'<a href=/x>Menu</a>'.repeat(50)}</nav><main><p><b>Room:</b> 4</p><h2>2026</h2>${items.join('')}</main>`;
const SIX = [1, 2, 3, 4, 5, 6].map((id) => item(id));

function runs() {
  const baseline = workspace().path('b.json');
  return (html) => check(html, parseContract(CONTRACT), { baseline });
}

test("a baseline compares a group's list by its records", () => {
  const run = runs();
  run(page(item(1), item(2)));
  expect(run(page(item(2), item(1))).changes.state).toBe('unchanged');
  const { records, values } = run(page(item(2, 6), item(1)).replace('</b> 4', '</b> 5')).changes;
  expect(values).toEqual({ 'court.room': { before: '4', after: '5' } });
  expect(records['court.cases']).toMatchObject({
    added: [],
    changed: [{ key: { id: '2' }, after: { fee: { amount: 6, currency: 'GBP' } } }],
  });
});

test('a default in every record is a lost field', () => {
  const run = runs();
  run(page(...SIX));
  expect(run(page(...SIX).replaceAll(/(?<=<\/?)u>/g, 's>')).findings).toMatchObject([
    { code: 'field-loss', message: expect.stringContaining('"court.cases.judge.name" has a value in 0 of 6') },
  ]);
});

test('shrink keeps every part of a built value, and audit and the fixture test run', async () => {
  const { command, read, add } = project({ 'news.extract.yaml': CONTRACT, 'good.html': page(...SIX) });
  expect((await command('shrink', 'news.extract.yaml', 'good.html', '--out', 'small.html')).code).toBe(0);
  expect(read('small.html')).not.toContain('Menu');
  expect(check(read('small.html'), parseContract(CONTRACT)).fields).toMatchObject({
    court: { room: '4', cases: [{ day: '2026-05-01' }, { day: '2026-05-02' }] },
  });
  await add('good.html');
  expect((await command('test')).code).toBe(0);
  expect((await command('audit', 'news.extract.yaml')).stdout).toContain('records of "cases"');
});

test('a JSON body is downloaded, kept as a fixture, tested and shrunk, and refused by the Python export', async () => {
  const contract = "version: 1\ninput: { format: json }\nfields: { l: { json: '$.data[*]', fields: { t: $.t } } }\n";
  const body = JSON.stringify({ meta: 'x'.repeat(500), data: ['a<b', 'c', 'd'].map((t) => ({ t, other: 1 })) });
  const { url } = await site(({ headers }, response) =>
    response.writeHead(200, { 'content-type': headers.accept.split(',')[0] }).end(body),
  );
  const { command, read, add } = project({ 'news.extract.yaml': contract });
  await add(`${url}/list.json`);
  expect(JSON.parse(read('news/list.news.expected.json'))).toMatchObject({
    contentType: 'application/json',
    fields: { l: [{ t: 'a<b' }, { t: 'c' }, { t: 'd' }] },
  });
  expect([(await command('test')).code, (await command('check', 'news.extract.yaml', 'news')).code]).toEqual([0, 0]);
  await command('shrink', 'news.extract.yaml', 'news/list.json', '--out', 'small.json');
  expect(JSON.parse(read('small.json'))).toEqual({ data: [{ t: 'c' }, { t: 'd' }] });
  expect((await command('export', 'python', 'news.extract.yaml', '--text-only')).stderr).toContain(
    'input.format: The Python module reads only HTML.',
  );
});
