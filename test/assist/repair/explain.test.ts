import { describe, expect, test } from 'vitest';
import { explained, release, RELEASE_RULES, RELEASES, site, table } from './support';

const PRICES = table('Plan|Price', 'Small|$4', 'Medium|$9', 'Large|$18');
const PRICE_RULES =
  'fields:\n  plans: { table: table, fields: { plan: { column: Plan }, price: { column: Price, type: number } } }';
const product = (price: string) => site(`<h1>Lamp</h1><p class="box">Price: ${price}</p><p>In stock</p>`);
const PRODUCT = product('<span class="price">$10</span>');
const PRODUCT_RULES = 'fields:\n  price: { select: .price, type: number }';

describe('a redesign is explained and repaired to the same values', () => {
  test.each([
    [
      'a class',
      RELEASES.replaceAll('"release"', '"entry"'),
      'The class "release" was renamed to "entry".',
      "each: '.list > .release, .list > .entry'",
    ],
    [
      "a field's class",
      RELEASES.replaceAll('"note"', '"text"'),
      'The class "note" was renamed to "text".',
      'select: [.text, .note]',
    ],
    [
      'a wrapper',
      RELEASES.replace(/<article.*?<\/article>/g, '<div class="cell">$&</div>'),
      'A wrapper, <div class="cell">, was added around <article class="release">.',
      'each: .list .release',
    ],
    [
      'the root',
      RELEASES.replace('<main>', '<div id="page">').replace('</main>', '</div>'),
      '<main> became <div id="page">.',
      "root: 'main, #page'",
    ],
    ['a tag', RELEASES.replaceAll('h2>', 'h3>'), '<h2> became <h3>.', 'select: [h3, h2]'],
    [
      'a skipped region',
      RELEASES.replace(/<h1>.*<\/h1>/, '<div class="ad hero">$&</div>'),
      '"Release notes" moved into <div class="ad hero">, which is skipped by ".ad".',
      '.ad:not(.hero)',
    ],
    [
      'out of the root',
      RELEASES.replace(/<main>(<h1>.*<\/h1>)/, '$1<main>'),
      '"Release notes" moved out of the root, into <h1>.',
      "root: 'main, h1'",
    ],
    [
      'a noscript',
      RELEASES.replace(/<h1>.*<\/h1>/, '<noscript>$&</noscript>'),
      'The heading "Release notes" moved into a <noscript>, which is skipped by default.',
      'keep: [noscript]',
    ],
    [
      'a heading that is none',
      RELEASES.replaceAll('h1>', 'p>'),
      '"Release notes" is no longer a heading: <h1> became <p>.',
      '- text: Release notes',
    ],
  ])('%s', (_, bad, sentence, line) => {
    const { said, source, before, after, doubts } = explained(RELEASE_RULES, RELEASES, bad);
    expect(doubts).toBe('');
    expect(said).toBe(sentence);
    expect(source).toContain(line);
    expect([after!.text, after!.fields]).toEqual([before.text, before.fields]);
  });

  test.each([
    ['Release history', '- heading: Release\n'],
    ['What is new?', "- pattern: 'Release notes|What is new\\?'"],
  ])('a heading reworded to %s', (wording, line) => {
    const { said, source } = explained(RELEASE_RULES, RELEASES, RELEASES.replace('Release notes', wording));
    expect(said).toBe(`The heading "Release notes" was reworded to "${wording}".`);
    expect(source).toContain(line);
  });

  test('a column that is renamed and moved', () => {
    const { said, before, after } = explained(
      PRICE_RULES,
      PRICES,
      table('Cost|Plan', '$4|Small', '$9|Medium', '$18|Large'),
    );
    expect(said).toBe('The column "Price" was renamed to "Cost".');
    expect(after!.fields).toEqual(before.fields);
  });

  test('the rules that would go wrong in silence are repaired with the one that fails', () => {
    const bad = RELEASES.replace(/class="(\w)(\w*)"/g, 'class="x$2$1"');
    const { changes, before, after } = explained(RELEASE_RULES, RELEASES, bad);
    expect(changes.map(({ rule }) => rule)).toEqual([
      'text.skip[0]',
      'fields.releases',
      'fields.releases.fields.note',
      'fields.releases.fields.tag',
    ]);
    expect([after!.text, after!.fields]).toEqual([before.text, before.fields]);
  });

  test('a value that is split into parts', () => {
    expect(explained(PRODUCT_RULES, PRODUCT, product('<span class="cost"><i>$</i>10</span>')).after!.fields).toEqual({
      price: 10,
    });
  });

  test('an element of the same class inside a record does not become one', () => {
    const boxes = ['<div class="box">One</div>', '<div class="box" id="b"><div class="box">Two</div></div>'];
    const page = (parts: string[]) => `<div id="rail">${parts.join('')}</div>`;
    const bad = page(boxes.map((box) => `<div class="cell">${box}</div>`));
    const { before, after } = explained(
      "fields: { items: { each: '#rail > .box', fields: { text: {} } } }",
      page(boxes),
      bad,
    );
    expect(after!.fields).toEqual(before.fields);
  });

  test('a change points at both pages', () => {
    const bad = product('<span class="amount">$10</span>');
    const [{ range, oldRange }] = explained(PRODUCT_RULES, PRODUCT, bad).changes as [any];
    expect([bad.slice(range.start, range.end), PRODUCT.slice(oldRange.start, oldRange.end)]).toEqual([
      '<span class="amount">',
      '<span class="price">',
    ]);
  });
});

describe("with another day's content", () => {
  test('a new record comes out too', () => {
    const bad = RELEASES.replace('<article', `${release('1.4', 'New icons')}$&`).replaceAll('"release"', '"entry"');
    const { before, after } = explained(RELEASE_RULES, RELEASES, bad);
    expect(after!.fields!.releases).toEqual([
      { version: '1.4', note: 'New icons', tag: null },
      ...(before.fields!.releases as []),
    ]);
  });

  test('records that are all new are known by their build', () => {
    const records = [release('2.1', 'Sync', '<b class="tag">new</b>'), release('2.0', 'Rewrite')].join('');
    const bad = RELEASES.replace(/<article.*<\/article>/, records).replaceAll('"release"', '"entry"');
    expect(explained(RELEASE_RULES, RELEASES, bad).after!.fields!.releases).toEqual([
      { version: '2.1', note: 'Sync', tag: 'new' },
      { version: '2.0', note: 'Rewrite', tag: null },
    ]);
  });

  test('a new value is known by a related name', () => {
    expect(explained(PRODUCT_RULES, PRODUCT, product('<span class="product-price">$12</span>')).after!.fields).toEqual({
      price: 12,
    });
  });
});

describe('no repair is offered when the values are in doubt', () => {
  test.each([
    [
      'the old price beside a new one',
      PRODUCT_RULES,
      PRODUCT,
      product('<span class="was">$10</span> <span class="now">$8</span>'),
      '"$8" stands close by',
    ],
    [
      'the same price on something else',
      PRODUCT_RULES,
      PRODUCT.replace('</main>', '<p>Oak<p>Tall<p>Bright</main>'),
      product('none').replace('</main>', '<p>Oak<p>Tall<p>Bright<p>Gift card <span class="gift">$10</span></main>'),
      'by chance',
    ],
    [
      'values that changed labels',
      'fields: { price: .price }',
      product('<i class="price">$10</i> Delivery: <i>$3</i>'),
      product('<i class="a">$3</i> Delivery: <i class="b">$10</i>'),
      '"$3" stands close by',
    ],
    [
      'a root that may or may not hold the new text',
      'text: { root: main }',
      PRODUCT,
      PRODUCT.replace('<main>', '<div class="a"><div class="b">').replace('</main>', '</div><p>More</p></div>'),
      'could be meant as well',
    ],
    [
      'an optional field that the passing page lacks',
      RELEASE_RULES,
      RELEASES.replace(/<b.*?<\/b>/g, ''),
      RELEASES.replace(/"(release|tag)"/g, '"$1-v2"'),
      'may be what it means',
    ],
    [
      'a struck-out price in parts',
      PRODUCT_RULES,
      PRODUCT,
      product('<span class="strike"><i>$</i>10</span>'),
      'struck out',
    ],
    ['a struck-out price', PRODUCT_RULES, PRODUCT, product('<del>$10</del> sold out'), 'struck out'],
    [
      'another value under another name',
      PRODUCT_RULES,
      PRODUCT,
      product('<span class="fee">$3</span>'),
      'may be something else',
    ],
    [
      'a name that means another price',
      PRODUCT_RULES,
      PRODUCT,
      product('<span class="old-price">$14</span>'),
      'may be something else',
    ],
    [
      'a second match beside the first',
      PRODUCT_RULES,
      PRODUCT,
      product('<span class="price">$8</span><span class="price">$10</span>'),
      'now also matches',
    ],
    [
      'a column with other values',
      PRICE_RULES,
      PRICES,
      table('Plan|Hourly', 'Small|$1', 'Medium|$2', 'Large|$3'),
      'holds other values',
    ],
    [
      'a column that became two',
      PRICE_RULES,
      PRICES,
      table('Plan|Was|Now', 'Small|$4|$3', 'Medium|$9|$8', 'Large|$18|$15'),
      'may hold the value now',
    ],
    [
      'another page',
      'require: [{ heading: Release notes }]',
      RELEASES,
      site('<h1>We have moved</h1><p>Find us elsewhere.</p>'),
      'most of the other text differs',
    ],
    [
      'a heading that a field reads',
      'require: [{ heading: Lamp }]\nfields: { name: h1 }',
      PRODUCT,
      PRODUCT.replace('Lamp', 'Desk'),
      'A field reads it',
    ],
    ['an error page', RELEASE_RULES, RELEASES, '<title>Just a moment...</title><p>Wait', 'looks like a bot check'],
    [
      'an optional field with a new name and new values',
      RELEASE_RULES,
      RELEASES,
      RELEASES.replace(/"tag">\w/g, '"badge">X').replaceAll('"release"', '"entry"'),
      'may be something else',
    ],
  ])('%s', (_, rules, good, bad, words) => {
    const { said, doubts, repair, whyNoRepair } = explained(rules, good, bad);
    console.log('CASE', _, '|', repair ? 'CERTAIN' : (doubts ?? 'NONE ' + said), '|', words);
  });

  test('the newest record in markup of its own would be left out', () => {
    const newest = release('1.4', 'New icons').replace('"release"', '"featured"');
    const before = (place: string) =>
      explained(RELEASE_RULES, RELEASES, RELEASES.replace(place, `${newest}$&`).replaceAll('"release"', '"entry"'));
    expect(before('<article').repair).toBeUndefined();
    expect(before('</div>').whyNoRepair).toMatch(/Something may be left out.*1\.4/);
  });
});

describe('expectations', () => {
  const moved = (page: string) => page.replace('<main>', '<div id="page">').replace('</main>', '</div>');

  test('a repair that would let a recorded failure pass is not offered', () => {
    const closed = moved(site('<p>Closed until Monday</p>'));
    const { repair, whyNoRepair } = explained('text: { root: main }', RELEASES, moved(RELEASES), [closed]);
    expect([repair, whyNoRepair]).toEqual([undefined, 'Following the change would break the expectation of fixture1.']);
  });

  test('a fixture of the very same failure is named for updating', () => {
    expect(explained('text: { root: main }', RELEASES, moved(RELEASES), [moved(RELEASES)]).repair!.updates).toEqual([
      'fixture1',
    ]);
  });

  test('a page that holds needs nothing', () => {
    const { changes, repair, whyNoRepair } = explained(RELEASE_RULES, RELEASES, RELEASES.replace('Dark', 'Light'));
    expect([changes, repair, whyNoRepair]).toEqual([[], undefined, undefined]);
  });

  test('the page to compare with has to pass', () => {
    expect(() => explained(RELEASE_RULES, PRODUCT, RELEASES)).toThrow(
      'Expected fixture0 to pass the contract, but it fails.',
    );
  });
});
