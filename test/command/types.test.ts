// Checks the exported types with the real compilers, and tests the Python wrapper.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PYTHONS } from '../python/python';
import { PROJECT, run } from '../support/command';
import { isAvailable } from '../support/tools';
import { casesUpTo } from '../support/tribunal';
import { job } from './jobs';
import { lines, project } from './samples';

const MYPY = [process.env.HTML_CONTRACT_OLDEST_PYTHON ?? []]
  .flat()
  .map((python) => join(dirname(python), 'mypy'))
  .find(existsSync);

const CONTRACT = String.raw`version: 1
fields:
  class: h1
  'a "b"\ */ é': { select: h2, type: integer, optional: true }
  price: { select: i, type: money }
  kind: { select: u, oneOf: [new, 'o''ld'], default: none }
  tags: { select: s, many: true, optional: true }
  fields: { select: address, optional: true, fields: { since: { type: date } } }
  size: { either: [{ select: var, type: number }, { select: q, type: boolean }], optional: true }
  items: { each: li, key: id, fields: { id: b, long: { value: 90, type: duration, unit: s } } }
`;
const PAGE = '<h1>A</h1><i>€5</i><var>1.5</var><li><b>1</b>';

async function exported() {
  const folder = project({ '2 shop.extract.yaml': CONTRACT, 'a.html': PAGE, 'b.html': `${PAGE}<li><b>2</b>` });
  const check = async (page: string) =>
    (await folder.command('check', '2 shop.extract.yaml', page, '--json', '--baseline', 'b.json')).stdout;
  expect((await folder.command('export', 'types', '2 shop.extract.yaml')).stdout).toBe(
    lines('wrote 2 shop.types.ts', 'wrote _2_shop_types.py'),
  );
  await folder.command('export', 'runtime');
  return { ...folder, results: [await check('a.html'), await check('b.html'), await check('good.html')] };
}

test.each(['mts', 'cts'])('real results have the types, and the status narrows them, in a .%s file', async (ending) => {
  const { root, write, read, results } = await exported();
  expect(read('2 shop.types.ts')).toContain(
    lines(
      'export type Contract2ShopFields = {',
      '  class: string;',
      String.raw`  "a \"b\"\\ */ é": number | null;`,
      '  price: Contract2ShopMoney;',
      `  kind: "new" | "o'ld" | "none";`,
      '  tags: string[];',
      '  fields: Contract2ShopFields2 | null;',
      '  size: number | boolean | null;',
      '  items: Contract2ShopItemsRecord[];',
      '};',
    ),
  );
  write(
    `job.${ending}`,
    `import { check, checkUrl, ContractError, type Fields, loadContract, type Result } from './html-contract.cjs';
    import type { Contract2ShopFields as Shop, Contract2ShopResult } from './2 shop.types.js';
    export const real: Contract2ShopResult[] = [${results.join()}];
    const contract = loadContract('a');
    const result = check<Shop>('', contract);
    // @ts-expect-error It may have failed.
    result.fields.class;
    if (result.status === 'ok') {
      result.fields.price.amount.toFixed();
      // @ts-expect-error No such field.
      result.fields.prize;
    } else if (result.status !== 'empty') result.partial?.text;
    void checkUrl<Shop>('', contract, { baseline: '', onChange: ({ changes }) => changes.records.items.added[0].id.trim() });
    const plain: Result = check('', contract);
    export const released: [Fields | undefined, Fields[] | undefined, unknown] = [plain.fields, plain.changes?.records.a.added, ContractError];`,
  );
  const tsc = [
    join(PROJECT, 'node_modules/typescript/bin/tsc'),
    '--strict',
    '--noEmit',
    '--module',
    'nodenext',
    '--isolatedModules',
    `job.${ending}`,
  ];
  expect(await run(process.execPath, tsc, root)).toEqual({ code: 0, stdout: '', stderr: '' });
});

test.runIf(isAvailable(MYPY, 'The Python types', 'mypy beside HTML_CONTRACT_OLDEST_PYTHON'))(
  'and in Python',
  { timeout: 240_000 },
  async () => {
    const { root, write, command, results } = await exported();
    await command('export', 'wrapper', '2 shop.extract.yaml');
    const literals = results.map((json) =>
      json.replace(/(?<=[:,[])(true|false|null)\b/g, (word) => ({ true: 'True', false: 'False', null: 'None' })[word]!),
    );
    write(
      'job.py',
      lines(
        'from _2_shop_job import check',
        'from _2_shop_types import Contract2ShopResult',
        `real: list[Contract2ShopResult] = [${literals.join()}]`,
        'result = check(b"")',
        'result["fields"]  # type: ignore[typeddict-item]',
        'if result["status"] == "ok":',
        '    amount: float = result["fields"]["price"]["amount"]',
        '    name: int = result["fields"]["class"]  # type: ignore[assignment]',
      ),
    );
    expect(await run(MYPY!, ['--strict', '--no-error-summary', 'job.py'], root)).toEqual({
      code: 0,
      stdout: '',
      stderr: '',
    });
  },
);

describe.each(PYTHONS)('the wrapper under %s', (python) => {
  test("checks a job at the contract's own url", async () => {
    const jobs = 'jobs: { a: { label: A }, b: { label: B } }\nfields:\n  note: { compute: label }';
    const j = await job((contract) => contract.replace(/^fields:/m, jobs));
    await j.command('export', 'wrapper', 'cases.extract.yaml');
    const code =
      'from cases_job import *\nr = check_url(job="b", vars={"label": "C"})\nprint(r["job"], r["fields"]["note"])';
    expect(await run(python, ['-B', '-c', code], j.root)).toEqual({ code: 0, stdout: 'b C\n', stderr: '' });
  });

  test('gives results, and keeps a change until on_change has returned', async () => {
    const j = await job((contract) => `${contract}request: { headers: { X-Key: '\${KEY}' } }`);
    await j.command('export', 'wrapper', 'cases.extract.yaml', '--out', 'py');
    const call = async (...code: string[]) => {
      const head = [
        'import sys',
        'from cases_job import *',
        `go = lambda **more: check_url("${j.url}", baseline="b.json", env={"KEY": "k"}, **more)`,
      ];
      const { stdout, stderr } = await run(
        python,
        ['-B', '-W', 'error', '-c', [...head, ...code].join('\n')],
        j.root,
        '',
        { PYTHONPATH: 'py' },
      );
      return stdout + stderr;
    };
    expect(await call('print(go()["fields"]["cases"][0]["detail"]["member"], check("<p>é".encode())["status"])')).toBe(
      'Panel B contract-failed\n',
    );
    j.register.cases = casesUpTo(8);
    expect(await call('try: go(on_change=lambda _: 1 / 0)', 'except ZeroDivisionError: print("raised")')).toBe(
      'raised\n',
    );
    const announce =
      'print(go(on_change=lambda result: print(result["changes"]["records"]["cases"]["added"][0]["id"]))["changes"]["state"])';
    expect(await call(announce, announce)).toBe(lines('26-108', 'changed', 'unchanged'));
    expect(await call(`try: check_url("${j.url}")`, 'except CheckError as error: print(error)')).toContain(
      'needs the variable KEY',
    );
  });
});

test('a computed or parsed field has the type of its result, and its parts have none', async () => {
  const folder = project({
    'a.extract.yaml': `version: 1
fields:
  free: { compute: total - 1, parts: { total: { select: i, type: integer } }, type: integer }
  tags: { compute: '["a"]', many: true, unique: true }
  rows: { compute: '[{ id: free }]', fields: { id: { json: $.id, type: integer } } }
  data: { select: script, parse: json, optional: true, fields: { sku: $.sku } }
`,
  });
  await folder.command('export', 'types', 'a.extract.yaml');
  expect(folder.read('a.types.ts')).toContain(
    lines(
      'export type AFields = {',
      '  free: number;',
      '  tags: string[];',
      '  rows: ARowsRecord[];',
      '  data: AData | null;',
      '};',
    ),
  );
});
