// `vars` and `jobs`, through the command and the library.
import { describe, expect, test } from 'vitest';
import { check, checkUrl, listJobs, loadContract, parseContract } from '../../library/library';
import { htmlContract } from '../support/command';
import { serve, site } from '../support/site';
import { workspace } from '../support/workspace';
import { filesIn, jsonLines } from './jobs';
import { codesOf } from './samples';

const JOBS = 'jobs: { lamp: { sku: 12 }, Desk/Oak: { sku: 70, limit: 400 } }';
const FIELDS = `fields:
  price: { select: .price, type: number }
  cheap: { compute: price < limit, type: boolean }
  offers: { each: li, key: id, fields: { id: b } }`;

async function shop(head = JOBS) {
  const pages: Record<string, string> = {};
  const server = await site((request, response) => {
    const sku = /\d+/.exec(request.url!)?.[0] ?? '0';
    serve(pages[sku] ?? `<p class="price">${sku}</p><ul><li><b>o${sku}</b></li></ul>`)(request, response);
  });
  const contract = (top: string) =>
    `version: 1\nvars: { limit: 20 }\n${top}\nurl: '${server.url}/{{ sku }}?on={{ today }}'\n${FIELDS}\n`;
  const folder = workspace({ 'shop.extract.yaml': contract(head) });
  const command = (...args: string[]) => htmlContract(folder.root, args);
  return {
    ...folder,
    ...server,
    pages,
    contract,
    command,
    run: async (...args: string[]) => {
      const { code, stdout } = await command('run', '--state', 'state', '--json', ...args);
      return [
        code,
        ...jsonLines(stdout).map(
          (result) => `${result.job ?? result.contract} ${result.changes?.state ?? codesOf(result)}`,
        ),
      ];
    },
  };
}

describe('run', () => {
  test('each job has its own baseline and kept pages, whatever the date in its address', async () => {
    const { run, pages, root, read } = await shop();
    expect(await run('--now', '2026-03-04')).toEqual([0, 'lamp first', 'Desk/Oak first']);
    pages[70] = '<p>Sold out</p>';
    expect((await run('--now', '2026-03-05', '--report', 'report.md')).slice(0, 2)).toEqual([1, 'lamp unchanged']);
    expect(read('report.md')).toContain('## `shop.extract.yaml`, job `Desk/Oak`: failed');
    expect(
      filesIn(`${root}/state`).map((name) => name.replaceAll('\\', '/').replace(/-[\da-f]{8,}/g, '-HASH')),
    ).toEqual([
      '.cache/.gitignore',
      '.cache/shop@jobs/desk-oak-HASH.run.json',
      '.cache/shop@jobs/lamp.run.json',
      'failed/shop@jobs/desk-oak-HASH/70-HASH.html',
      'failed/shop@jobs/desk-oak-HASH/70-HASH.html.kept.json',
      'shop@jobs/desk-oak-HASH.baseline.json',
      'shop@jobs/desk-oak-HASH.failure.json',
      'shop@jobs/lamp.baseline.json',
    ]);
    expect(await run('--job', 'lamp')).toEqual([0, 'lamp unchanged']);
    expect([await run('--job', 'lump'), await run('--var', 'limt=1')]).toEqual([[2], [2]]);
  });

  test('a job that is renamed or removed fails until it is accepted', async () => {
    const { run, write, contract } = await shop('jobs: { lamp: { sku: 12 }, desk: { sku: 70 } }');
    await run();
    write('shop.extract.yaml', contract('jobs: { light: { sku: 12 }, sofa: { sku: 5 } }'));
    expect(await run()).toEqual([2, 'light contract-moved', 'sofa first', 'desk job-gone']);
    expect(await run('--accept')).toEqual([0, 'light unchanged', 'sofa unchanged']);
    write('shop.extract.yaml', 'version: 1\njobs: [');
    expect(await run('--accept')).toEqual([2, 'shop.extract.yaml invalid-contract']);
  });

  test('a base contract is not a job, unless it declares the URL itself or has run as a job before', async () => {
    const { run, write, url, command } = await shop();
    write('shop.extract.yaml', `version: 1\nurl: '${url}/{{ sku }}'\nfields: { price: .price }`);
    write('lamp.extract.yaml', 'version: 1\nextends: shop.extract.yaml\nvars: { sku: 12 }');
    write('red.extract.yaml', `version: 1\nextends: lamp.extract.yaml\nurl: ${url}/13`);
    write('blue.extract.yaml', 'version: 1\nextends: red.extract.yaml\nstrict: true');
    expect(await run()).toEqual([0, 'blue.extract.yaml first', 'lamp.extract.yaml first']);
    await run('red.extract.yaml');
    expect(await run()).toContain('red.extract.yaml unchanged');
    await command('add', 'blue.extract.yaml');
    expect((await command('test')).code).toBe(0);
  });
});

test('a `before` contract is no job, even while the contract that names it is invalid', async () => {
  const { run, write, url } = await shop();
  write('token.extract.yaml', `version: 1\nurl: ${url}/7\nfields: { token: .price }`);
  const contract = `version: 1\nurl: '${url}/{{ token }}'\nrequest: { before: [token.extract.yaml] }\n`;
  write('shop.extract.yaml', `${contract}feilds: {}`);
  expect(await run()).toEqual([2, 'shop.extract.yaml invalid-contract']);
  write('shop.extract.yaml', contract);
  expect(await run()).toEqual([0, 'shop.extract.yaml first']);
});

describe('check and add', () => {
  test('without a page they cover every job', async () => {
    const { command, pages } = await shop();
    expect((await command('check', 'shop.extract.yaml', '--format', 'csv')).stdout).toBe(
      'job,id\nlamp,o12\nDesk/Oak,o70\n',
    );
    expect(await command('check', 'shop.extract.yaml', '--baseline', 'b.json')).toMatchObject({
      code: 2,
      stderr: '--baseline is for one job. Name one with --job: lamp, Desk/Oak.\n',
    });
    const feed = await command('check', 'shop.extract.yaml', '--format', 'atom', '--job', 'lamp');
    expect(feed.stdout).toContain('<title>shop: lamp</title>');
    pages[70] = '<p>Sold out</p>';
    expect(await command('check', 'shop.extract.yaml', '--format', 'csv')).toMatchObject({ code: 1, stdout: '' });
  });

  test('a fixture remembers its job and variables', async () => {
    const { command, read, write, contract } = await shop();
    await command('add', 'shop.extract.yaml', '--var', 'limit=5');
    expect(JSON.parse(read('shop/lamp.shop.expected.json'))).toMatchObject({
      job: 'lamp',
      vars: { sku: 12, limit: 5 },
      fields: { cheap: false },
    });
    const { stdout } = await command('check', 'shop.extract.yaml', 'shop/lamp.html', '--json');
    expect(JSON.parse(stdout)).toMatchObject({ job: 'lamp', fields: { cheap: false } });
    write('shop.extract.yaml', contract('jobs: { sofa: { sku: 5, limit: 1000 } }'));
    expect(await command('test')).toMatchObject({ code: 0, stdout: expect.stringContaining('2 passed') });
  });

  test("a page's job is the one with its address, and is asked for if the fields depend on it", async () => {
    const { command, url, write } = await shop();
    write('page.html', '<p class="price">70</p><ul><li><b>o</b></li></ul>');
    expect(await command('check', 'shop.extract.yaml', 'page.html')).toMatchObject({
      code: 2,
      stderr: `The result depends on "limit", which the contract's jobs set. Name one with --job: lamp, Desk/Oak.\n`,
    });
    write('plain.extract.yaml', `version: 1\nextends: shop.extract.yaml\nurl: '${url}/{{ sku }}'`);
    const { stdout } = await command('check', 'plain.extract.yaml', `${url}/70`, '--json');
    expect(JSON.parse(stdout)).toMatchObject({ job: 'Desk/Oak', fields: { cheap: true } });
  });

  test("a converted file is added as the converter's output, so its test needs no converter", async () => {
    const { root, read } = workspace({
      'a.extract.yaml': 'version: 1\ninput: { convert: wrap }\nfields: { a: b }',
      'wrap.cjs': "process.stdout.write(`<b>${require('node:fs').readFileSync(0)}</b>`)",
      'report.dat': 'text',
    });
    await htmlContract(root, ['add', 'a.extract.yaml', 'report.dat', '--converter', 'wrap=node wrap.cjs']);
    expect(read('a/report.dat.html')).toBe('<b>text</b>');
    expect((await htmlContract(root, ['test'])).code).toBe(0);
  });

  test('--var keeps the declared type', async () => {
    const { root } = workspace({
      'a.extract.yaml': `version: 1\nvars: { n: 1, s: '1', b: true, l: [] }\nfields: { all: { compute: 'JSON.stringify([n, s, b, l])' } }`,
    });
    const given = async (...pairs: string[]) => {
      const { stdout, stderr } = await htmlContract(
        root,
        ['check', 'a.extract.yaml', '-', '--json', ...pairs.flatMap((pair) => ['--var', pair])],
        '<p>a</p>',
      );
      return stderr || JSON.parse(stdout).fields.all;
    };
    expect(await given('n=-2.50', 's=007=', 'b=false', 'l=[1]')).toBe('[-2.5,"007=",false,[1]]');
    expect(await given('n=007')).toMatch(/^The variable "n" must be a number/);
    expect(await given('n')).toBe('--var takes NAME=VALUE.\n');
  });
});

describe('the library', () => {
  test('takes a job and variables', async () => {
    const contract = loadContract((await shop()).path('shop.extract.yaml'));
    expect(listJobs(contract)).toEqual(['lamp', 'Desk/Oak']);
    expect(await checkUrl(contract, { job: 'lamp', vars: { limit: 5 } })).toMatchObject({
      job: 'lamp',
      fields: { price: 12, cheap: false },
    });
    await expect(checkUrl(contract)).rejects.toThrow('checkUrl() checks one job.');
    expect(() => check('', contract, { job: 'lamp', vars: { limit: '5' } })).toThrow('must be a number');
    expect(() => check('', contract, { vars: { limit: Number.NaN } })).toThrow(
      '"vars" must be a plain object of JSON values.',
    );
  });

  test("takes the caller's fetch and converters", async () => {
    const contract = parseContract('version: 1\nurl: http://127.0.0.1/a\ninput: { convert: wrap }\nfields: { a: b }');
    const fetch = async () => new Response('text');
    const converters = { wrap: (bytes: Uint8Array) => `<b>${Buffer.from(bytes).toString()}</b>` };
    expect((await checkUrl(contract, { fetch, converters })).fields).toEqual({ a: 'text' });
    await expect(checkUrl(contract, { fetch, converters: { wrap: ' ' } })).rejects.toThrow('"converters" must be');
  });

  test.each([
    [
      "jobs: { a: { sku: 1 }, b: {} }\nurl: 'https://example.org/{{ sku }}'",
      'contract:2:24: The job "b" has no "sku", which url uses.',
    ],
    ['vars: { limit: 1 }\njobs: { a: { limt: 2 } }', 'contract:3:14: No expression uses "limt". Did you mean "limit"?'],
    ["url: 'https://example.org/{{ sku }}'", 'contract:2:30: "sku" is not a name'],
    ['vars: { max-price: 1 }', '"max-price" cannot be used in an expression.'],
    ['vars: { today: 1 }', 'Expressions already have the name "today".'],
    ['jobs: {}', '"jobs" names no job.'],
  ])('refuses %s', (rules, message) => {
    expect(() => parseContract(`version: 1\n${rules}`)).toThrow(message);
  });

  test('doubts a number that loses its leading zero', () => {
    expect(codesOf(check('<p>a</p>', parseContract('version: 1\nvars: { zip: 02134, limit: 9.90 }')))).toEqual([
      'needs-quotes',
    ]);
  });
});
