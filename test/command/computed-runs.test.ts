// Tests expressions that span the pages of a run, both live and replayed from a recording.
import { expect, test } from 'vitest';
import { checkUrl, loadContract } from '../../library/library';
import { htmlContract } from '../support/command';
import { serve, site } from '../support/site';
import { workspace } from '../support/workspace';

const item = (id: number) => `<li><a href="/item/${id}">Part ${id}</a> <i>${id * 10}</i>`;
const PAGES = {
  '/north': `<h1>North</h1><p>EUR</p><ul>${item(1)}${item(2)}</ul><a rel=next href="/north?page=2">Next</a>`,
  '/north?page=2': `<ul>${item(3)}</ul>`,
  '/south': `<h1>South</h1><ul>${item(4)}</ul><a rel=next href="/south?page=2">Next</a>`,
  '/south?page=2': `<h1>Page 2</h1><p>Advert</p><ul>${item(5)}</ul>`,
};

/** Returns the fields of a live run, and asserts that replaying the run's recording produces the same fields. */
async function fieldsOf(paths: string[], fields: string) {
  const { url } = await site((request, response) =>
    serve(PAGES[request.url!] ?? `<b>${request.url!.slice(-1)}</b> kg`)(request, response),
  );
  const addresses = paths.map((path) => url + path);
  const { root, path, read } = workspace({
    'part.yaml': 'version: 1\nfields: { weight: { select: b, type: integer } }',
    'shop.extract.yaml': `version: 1
url: ${JSON.stringify(addresses[1] ? addresses : addresses[0])}
request: { delay: 0 }
next: a[rel=next]
fields:${fields}`,
  });
  const result = await checkUrl<any>(loadContract(path('shop.extract.yaml')));
  expect(result.findings).toEqual([]);
  expect(await htmlContract(root, ['add', 'shop.extract.yaml', '--name', 'good'])).toMatchObject({ code: 0 });
  expect(JSON.parse(read('shop/good.shop.expected.json')).fields).toEqual(result.fields);
  expect(await htmlContract(root, ['test'])).toMatchObject({ code: 0 });
  return result.fields;
}

test('a top-level compute sees the records of all pages, with their followed pages', async () => {
  const fields = `
  parts:
    each: li
    fields:
      name: a
      link: { select: a, attr: href, type: url }
      price: { select: i, type: number }
      detail: { follow: link, contract: part.yaml }
      shipping: { compute: detail.weight * 2, type: number }
  total: { compute: 'parts.reduce((sum, part) => sum + part.price + part.shipping, 0)', type: number }
  heavy: { compute: 'parts.filter((part) => part.detail.weight > 1)', fields: { name: $.name } }`;
  expect(await fieldsOf(['/north'], fields)).toMatchObject({
    parts: [{ shipping: 2 }, { shipping: 4 }, { shipping: 6 }],
    total: 72,
    heavy: [{ name: 'Part 2' }, { name: 'Part 3' }],
  });
});

test("on later pages, top has the values of the address's first page", async () => {
  const fields = `
  shop: h1
  currency: { select: p, optional: true }
  parts:
    each: li
    fields: { label: { compute: '[top.shop, price, top.currency].join(" ")', parts: { price: i } } }`;
  const { parts } = await fieldsOf(['/north', '/south'], fields);
  expect(parts.map(({ label }) => label)).toEqual([
    'North 10 EUR',
    'North 20 EUR',
    'North 30 EUR',
    'South 40',
    'South 50',
  ]);
});
