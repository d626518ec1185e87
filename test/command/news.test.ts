// Tests which differences are announced as changes: after a contract edit, with `drift.report`, and for records seen in
// earlier runs.
import { describe, expect, test } from 'vitest';
import { changeItemsOf } from '../../job/formats/changes';
import { check, loadContract } from '../../dist/library.mjs';
import { workspace } from '../support/workspace';

const dayOf = (day) => new Date(Date.UTC(2026, 2, day)).toISOString();
const linesOf = (changes) =>
  changeItemsOf(changes).map(({ mark, list, parts }) => [mark, list, parts.join(', ')].filter(Boolean).join(' '));

/** Sets up a job. Each call of `run` happens one day later, and returns the announced changes. */
function job() {
  const folder = workspace();
  let day = 0;
  const run = (contract, html, days = 1) => {
    folder.write('a.extract.yaml', `version: 1\n${contract}`);
    const options = { baseline: folder.path('b.json'), url: 'https://example.org/', now: dayOf((day += days)) };
    const { changes, findings } = check(html, loadContract(folder.path('a.extract.yaml')), options);
    return changes ? linesOf(changes) : findings.map(({ code }) => code);
  };
  const stored = () => JSON.parse(folder.read('b.json'));
  const asReleased = () => {
    const { shape: _shape, memory: _memory, evidence: _evidence, ...rest } = stored();
    folder.write('b.json', JSON.stringify(rest));
  };
  return { ...folder, run, stored, asReleased };
}

const NAMES = ['Abel', 'Boyd', 'Cruz', 'Dahl', 'Egan', 'Frey', 'Gray'];
const item = (id, stage = 'Filed') =>
  `<li><b>${100 + id}</b> <i>${NAMES[id - 1]}</i> <u>${stage}</u> <q>€${id}5.00</q> <time>${id} May 2026</time> <a href=/c/${id}>open</a>`;
const cases = (...items) => `<ul>${items.map((each) => (typeof each === 'number' ? item(each) : each)).join('')}</ul>`;
const FIELDS = 'id: b, title: i, stage: u';
const list = (fields = FIELDS, keys = 'key: id,', name = 'cases') =>
  `fields: { ${name}: { each: li, ${keys} fields: { ${fields} } } }`;
const lamp = (price, viewers) =>
  `<h1>Lamp</h1><p class=price data-cents=${price}00>$${price}</p><p>${viewers} people are viewing this</p>`;
const PRICE = 'fields: { price: { select: .price, type: number } }';

describe('the text', () => {
  test('is no news beside fields, and leaves the file alone', () => {
    const { run, read } = job();
    run(PRICE, lamp(20, 3));
    const file = read('b.json');
    expect([run(PRICE, lamp(20, 4)), read('b.json')]).toEqual([[], file]);
    expect(run(PRICE, lamp(25, 5))).toEqual(['~ price: 20 → 25']);
  });

  test('counts beside all fields from the run after `watch` names it', () => {
    const { run } = job();
    const watching = `${PRICE}\ndrift: { watch: [text] }`;
    run(PRICE, lamp(20, 3));
    run(PRICE, lamp(20, 4));
    expect(run(watching, lamp(20, 4))).toEqual([]);
    expect(run(watching, lamp(25, 4))).toEqual(['~ price: 20 → 25', '  Lamp', '- $20', '+ $25']);
  });

  test('may shrink by steps', () => {
    const { run } = job();
    const steps = [100, 70, 45, 30].map((count) => run(PRICE, `${lamp(20, 3)}<p>${'so on '.repeat(count)}`));
    expect(steps).toEqual([[], [], [], []]);
  });
});

describe.each([
  ['with a shape', false],
  ['of 0.2.0', true],
])('an edit of the contract, against a baseline %s', (_, isReleased) => {
  /** A baseline from 0.2.0 does not store the old contract, so an edit that changes a value is reported as a change. */
  const changesValues = (name) => isReleased && /retyped|mapped|filter/.test(name);
  const afterEdit = (before, after, pages) => {
    const { run, asReleased } = job();
    expect(run(before, pages[0])).toEqual([]);
    if (isReleased) asReleased();
    const told = run(after, pages[1]);
    expect(run(after, pages[1])).toEqual([]);
    return told;
  };
  const LINK = 'link: { select: a, attr: href';

  const edits = [
    ['a field added', list(), list(`${FIELDS}, fee: q, note: { select: em, optional: true }`)],
    ['a field removed', list(`${FIELDS}, fee: q`), list()],
    ['fields renamed', list(), list('no: b, name: i, state: u', 'key: no,')],
    ['the list renamed', list(), list(FIELDS, 'key: id,', 'matters')],
    ['all renamed', list(), list('no: b, name: i, state: u', 'key: no,', 'matters')],
    ['the list in a group', list(), `fields: { all: { ${list()} } }`],
    ['fields in a group', list(), list('id: b, about: { fields: { title: i, stage: u } }')],
    ['fields out of a group', list('id: b, about: { fields: { title: i, stage: u } }'), list()],
    [
      'fields retyped',
      list(`${FIELDS}, fee: q, on: time, ${LINK} }`),
      list(
        `id: { select: b, type: integer }, title: i, stage: u, fee: { select: q, type: money }, on: { select: time, type: date }, ${LINK}, type: url }`,
      ),
    ],
    [
      'the key retyped',
      list(`${FIELDS}, ${LINK} }`, 'key: link,'),
      list(`${FIELDS}, ${LINK}, type: url }`, 'key: link,'),
    ],
    ['values mapped', list(), list('id: b, title: i, stage: { select: u, map: { Filed: open, Heard: closed } }')],
    ['another key', list(), list(FIELDS, 'key: title,')],
    ['a new field as the key', list(), list(`${FIELDS}, ${LINK} }`, 'key: link,')],
    ['a first key', list(FIELDS, ''), list()],
    ['a filter', list(), list(FIELDS, 'key: id, where: { title: { not: Cruz } },')],
    ['a list added', list(), list().replace('{ cases', '{ fees: { each: q, fields: { fee: {} } }, cases')],
  ];
  test.each(edits.filter(([name]) => !changesValues(name)))('%s', (_name, before, after) => {
    const page = cases(1, 2, 3, 4, 5);
    expect(afterEdit(before, after, [page, page])).toEqual([]);
    const told = afterEdit(before, after, [page, cases(6, 1, item(2, 'Heard'), 3, 4)]);
    expect(told).toEqual([
      expect.stringMatching(/^\+ .*"Frey"/),
      expect.stringMatching(/^~ [\w.]+ \w+: [^,]+, [\w.]+: "Filed" → "(Heard|closed)"$/),
      expect.stringMatching(/^- .*"Egan"/),
    ]);
  });

  test('a record that a wider filter takes is added, unless the page is known to have had it', () => {
    const [narrow, cruz] = [
      list(FIELDS, 'key: id, where: { title: { not: Cruz } },'),
      '+ cases id: "103", title: "Cruz", stage: "Filed"',
    ];
    expect(afterEdit(narrow, list(), [cases(1, 2, 3), cases(1, 2, 3)])).toEqual(isReleased ? [cruz] : []);
    expect(afterEdit(narrow, list(), [cases(1, 2), cases(1, 2, 3)])).toEqual([cruz]);
  });

  test('a list without a key gains a field', () => {
    const told = afterEdit(list('title: i', ''), list('title: i, fee: q', ''), [cases(1, 2), cases(3, 1, 2)]);
    expect(told).toEqual(['+ cases title: "Cruz", fee: "€35.00"']);
  });

  const CENTS = 'fields: { price: { select: .price, attr: data-cents';
  test.each([
    [PRICE, PRICE.replace('price:', 'cost:'), '~ cost: 20 → 25'],
    [PRICE, 'fields: { cost: { select: p.price, type: number } }', '~ cost: 20 → 25'],
    [PRICE, `fields: { offer: { ${PRICE} }, name: h1 }`, '~ offer.price: 20 → 25'],
    ['fields: { price: .price }', PRICE, '~ price: "$20" → 25', '~ price: "$20" → 20'],
    [PRICE, 'fields: { price: .price }', '~ price: 20 → "$25"', '~ price: 20 → "$20"'],
    [`${CENTS} } }`, `${CENTS}, type: integer } }`, '~ price: "2000" → 2500', '~ price: "2000" → 2000'],
  ])('one value: %s, then %s', (before, after, news, edit?) => {
    expect(afterEdit(before, after, [lamp(20, 3), lamp(20, 4)])).toEqual(isReleased && edit ? [edit] : []);
    expect(afterEdit(before, after, [lamp(20, 3), lamp(25, 4)])).toEqual([news]);
  });

  test('replacing a field is not announced, if the old rules distinguish the two fields', () => {
    expect(afterEdit('fields: { price: .price }', 'fields: { name: h1 }', [lamp(20, 3), lamp(25, 4)])).toEqual(
      isReleased ? ['~ name: "$20" → "Lamp"'] : [],
    );
  });

  test('a renamed list is still guarded', () => {
    const { run, asReleased } = job();
    run(list(), `${cases(1, 2, 3, 4, 5)}<p>${'so on '.repeat(99)}`);
    if (isReleased) asReleased();
    expect(run(list(FIELDS, 'key: id,', 'matters'), `${cases(1)}<p>${'so on '.repeat(99)}`)).toContain('record-loss');
  });
});

test('an edit of a base is an edit', () => {
  const { run, write } = job();
  write('base.yaml', `version: 1\n${list()}`);
  run('extends: base.yaml', cases(1, 2));
  write('base.yaml', `version: 1\n${list('id: b, fee: q')}`);
  expect(run('extends: base.yaml', cases(1, 2, 3))).toEqual(['+ cases id: "103", fee: "€35.00"']);
});

test('a newly watched field is compared from its value at that time', () => {
  const { run } = job();
  run(`${list()}\ndrift: { watch: cases.title }`, cases(1, 2));
  run(`${list()}\ndrift: { watch: cases.title }`, cases(1, item(2, 'Heard')));
  expect(run(list(), cases(1, item(2, 'Heard')))).toEqual([]);
});

describe('drift.report', () => {
  const reporting = (kinds, fields = list()) => `${fields}\ndrift: { report: [${kinds}] }`;

  test.each([
    ['added', ['+']],
    ['changed, removed', ['~', '-']],
  ])('[%s] gives %j, once', (kinds, marks) => {
    const { run } = job();
    const later = cases(item(1, 'Heard'), 2, 4);
    const told = [cases(1, 2, 3), later, later].map((page) => run(reporting(kinds), page).map((line) => line[0]));
    expect(told).toEqual([[], marks, []]);
  });

  test.each(['key: id,', ''])('without removed, a record that comes back is not new (%s)', (key) => {
    const { run } = job();
    const contract = reporting('added, changed', list(FIELDS, key));
    expect([cases(1, 2, 3), cases(1, 2), cases(1, 2, 3)].map((page) => run(contract, page))).toEqual([[], [], []]);
  });

  test('one that comes back changed has changed, also after an edit', () => {
    const { run } = job();
    run(reporting('added, changed'), cases(1, 2, 3, 4, 5));
    run(reporting('added, changed'), cases(1, 2, 5));
    const edited = reporting('added, changed', list('id: b, state: u, fee: q', 'key: id,', 'matters'));
    expect(run(edited, cases(1, 2, 5))).toEqual([]);
    expect(run(edited, cases(1, 2, item(3, 'Heard'), 4, 5))).toEqual(['~ matters id: "103", state: "Filed" → "Heard"']);
  });

  test.each([
    [365, 0],
    [366, 1],
  ])('after %i days, %i is new', (days, count) => {
    const { run, stored } = job();
    run(reporting('added'), cases(1, 2, 3));
    run(reporting('added'), cases(1, 2));
    expect([run(reporting('added'), cases(1, 2, 3), days).length, stored().memory.cases.gone]).toEqual([
      count,
      undefined,
    ]);
  });

  test('the latest 5,000 records that have left are remembered', () => {
    const { run, stored } = job();
    const from = (first) => Array.from({ length: 3000 }, (_, index) => `<li><b>${first + index}</b>`).join('');
    for (const first of [10_000, 20_000, 30_000]) run(reporting('added', list('id: b')), from(first));
    const { gone } = stored().memory.cases;
    expect([gone.length, gone[0].record, gone.at(-1).record]).toEqual([5000, { id: '20000' }, { id: '11999' }]);
  });
});

test('the memory has when each record was first seen and last changed, through an edit', () => {
  const { run, stored } = job();
  run(list(), cases(1, 2));
  run(list(), cases(3, 1, 2));
  run(list(), cases(3, item(1, 'Heard'), 2));
  run(list(`${FIELDS}, fee: q`, 'key: id,', 'matters'), cases(2, 3, item(1, 'Heard')));
  const records = [{ firstSeen: dayOf(1) }, { firstSeen: dayOf(2) }, { firstSeen: dayOf(1), lastChanged: dayOf(3) }];
  expect([stored().since, stored().memory]).toEqual([dayOf(3), { matters: { firstName: 'cases', records } }]);
});

test.each([
  ['a filter', 'items: { each: li, key: name, where: price < 23, fields: FIELDS }', 1, 'items'],
  [
    'a computed list',
    'items: { each: li, key: name, fields: FIELDS }, cheap: { compute: "items.filter(i => i.price < 23)", fields: { name: { json: $.name } } }',
    5,
    'cheap',
  ],
])('records that cease to meet %s count as removed', (_, fields, count, name) => {
  const { run } = job();
  const contract = `fields: { ${fields.replace('FIELDS', '{ name: b, price: { select: i, type: number } }')} }`;
  const page = (dear) => NAMES.map((each, index) => `<li><b>${each}</b> <i>${index < dear ? 27 : 20}</i>`).join('');
  expect(run(contract, page(0))).toEqual([]);
  expect(run(contract, page(count)).filter((line) => line.startsWith(`- ${name} `))).toHaveLength(count);
});

describe('news in the run of an edit', () => {
  const rows = (text) => text.replace(/(\w+):(\w+)/g, '<p class=i><b>$1</b> <i>$2</i></p>');
  const cards = (text) => text.replace(/(\w+):(\w+)/g, '<div class=i><div><b>$1</b></div><p><i>$2</i></p></div>');
  const rules = (value = 'i', keys = 'each: .i') => `fields: { l: { ${keys}, key: k, fields: { k: b, v: ${value} } } }`;
  const open = rules('i', `each: .i, where: 'v == "open"'`);
  const wider = rules('i', `each: .i, where: 'v == "open" || v == "urgent"'`);
  const told = (before, after, pages) => {
    const { run } = job();
    run(before, pages[0]);
    return run(after, pages[1]);
  };

  describe.each([rows, cards])('in layout %#', (layout) => {
    test.each([
      [
        open,
        wider,
        'Aa:open Bb:closed Cc:open Dd:urgent',
        'Aa:open Bb:open Cc:open Dd:urgent',
        ['+ l k: "Bb", v: "open"', '+ l k: "Dd", v: "urgent"'],
      ],
      [
        open,
        wider,
        'Aa:open Bb:closed Cc:open Dd:open',
        'Aa:closed Bb:closed Cc:open Dd:open',
        ['- l k: "Aa", v: "open"'],
      ],
      [
        rules(),
        open,
        'Aa:open Bb:closed Cc:open Dd:open Ee:open',
        'Aa:closed Bb:closed Cc:open Dd:open Ee:open',
        ['- l k: "Aa", v: "open"'],
      ],
      [
        rules(),
        rules('p > i'),
        'Aa:open Bb:closed Cc:open Dd:open',
        'Aa:closed Bb:open Cc:open Dd:open',
        ['~ l k: "Aa", v: "open" → "closed"', '~ l k: "Bb", v: "closed" → "open"'],
      ],
      [
        rules(),
        rules('{ select: i, type: integer }'),
        'Aa:1 Bb:2 Cc:3',
        'Aa:2 Bb:1 Cc:3',
        ['~ l k: "Aa", v: "1" → 2', '~ l k: "Bb", v: "2" → 1'],
      ],
      [
        rules(),
        rules('i', 'each: body .i'),
        'Aa:1 Bb:2 <div>Soon Dd 4</div>',
        'Aa:1 Bb:2 Dd:4',
        ['+ l k: "Dd", v: "4"'],
      ],
    ])('%s, then %s', (before, after, first, second, news) => {
      expect(told(before, after, [layout(first), layout(first)])).toEqual([]);
      expect(told(before, after, [layout(first), layout(second)])).toEqual(news);
    });
  });

  const image = (select, keys = '') => `fields: { v: { select: ${select}, attr: src, ${keys} } }`;
  test.each([
    [
      'a value that grows',
      image('.old'),
      image('.new'),
      '<p>Hi<img class=old src=/a>',
      '<p>Hi<img class=new src=/a/2>',
      ['~ v: "/a" → "/a/2"'],
    ],
    [
      'a value that arrives',
      image('.old', 'optional: true'),
      image('.new', 'optional: true'),
      '<p>Hi',
      '<p>Hi<img class=new src=/a>',
      ['~ v: null → "/a"'],
    ],
    [
      'a value in place of its default',
      image('.old', 'default: none'),
      image('.new', 'default: none'),
      '<p>Hi',
      '<p>Hi<img class=new src=/a>',
      ['~ v: "none" → "/a"'],
    ],
    [
      'a renamed value',
      image('.old'),
      image('.new').replace('v:', 'w:'),
      '<p>Hi<img class=old src=/a>',
      '<p>Hi<img class=new src=/b>',
      ['~ w: "/a" → "/b"'],
    ],
  ])('outside the text, %s', (_, before, after, first, second, news) => {
    expect(told(before, after, [first, second])).toEqual(news);
  });

  test('a list whose only field is edited keeps its records', () => {
    const links = (value) => `fields: { l: { each: li, fields: { v: ${value} } } }`;
    const pages = [cases(1, 2), `${cases(1, 2)}<p>4 people are viewing this`];
    expect(told(links('i'), links('{ select: a, attr: href }'), pages)).toEqual([]);
  });

  test.each(['a', 'a.old'])('an attribute that %s has read', (selector) => {
    const link = (select) => `fields: { v: { select: ${select}, attr: href } }`;
    const pages = ['<a class=old href=/dl/1.2>Download</a>', '<a class=dl href=/dl/1.3>Download</a>'];
    expect(told(link(selector), link('a.dl'), pages)).toEqual(['~ v: "/dl/1.2" → "/dl/1.3"']);
  });
});

test('replacing one attribute with another is not announced', () => {
  const { run } = job();
  const page = (viewers) => `<img src=blank.gif data-src=lamp.png><p>${viewers} people are viewing this`;
  run('fields: { image: { select: img, attr: src } }', page(3));
  expect(run('fields: { image: { select: img, attr: data-src } }', page(4))).toEqual([]);
});

test('a record removed in the run of an edit lacks the new fields', () => {
  const { run } = job();
  run(list(), cases(1, 2, 3));
  expect(run(list(`${FIELDS}, fee: q`), cases(1, 2))).toEqual(['- cases id: "103", title: "Cruz", stage: "Filed"']);
});

test.each([
  [PRICE, lamp(20, 3), lamp(20, 3), []],
  [PRICE, lamp(20, 3), lamp(25, 3), ['  Lamp', '- $20', '+ $25']],
])('when fields take over from the text, the text is compared once more: %s', (fields, first, second, news) => {
  const { run } = job();
  run('', first);
  expect(run(fields, second)).toEqual(news);
  expect(run(fields, `${second}<p>Advert`)).toEqual([]);
});

test('the stored rules have no request and no variable', () => {
  const { run, stored } = job();
  run(`vars: { who: someone }\nrequest: { headers: { x-key: k7Qp2k7Qp2k7 } }\n${PRICE}`, lamp(20, 3));
  expect(JSON.parse(stored().shape.rules)).toEqual({ fields: { price: { select: '.price', type: 'number' } } });
});

test('a list that shares no record is warned of after an edit too', () => {
  const { run, path } = job();
  run(list(), cases(1, 2, 3));
  const folder = workspace();
  folder.write('a.extract.yaml', `version: 1\n${list(`${FIELDS}, fee: q`)}`);
  const { findings } = check(cases(4, 5, 6), loadContract(folder.path('a.extract.yaml')), { baseline: path('b.json') });
  expect(findings.map(({ code }) => code)).toEqual(['contract-changed', 'no-shared-record']);
});
