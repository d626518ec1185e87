import { describe, expect, test } from 'vitest';
import { explained, site } from '../support';

/** Writes the markup once for each of the `|`-separated items, with the item in place of `@`. */
const each = (items: string, markup: string) =>
  items
    .split('|')
    .map((item) => markup.replaceAll('@', item))
    .join('');
const data = (type: string, value: object) => `<script type="${type}" id="data">${JSON.stringify(value)}</script>`;
const article = (author: string) => data('application/ld+json', { '@type': 'Article', author });
const cards = (titles: string, name = 'card') =>
  each(titles, `<div class="${name}"><h3>@</h3><p class="place">Room of the @</p></div>`);
const jobs = (titles: string) => titles.split('|').map((title) => ({ title, place: `Room of the ${title}` }));
const list = (items: string, name: string) => `<ul>${each(items, `<li class="${name}">@</li>`)}</ul>`;

const OLD_TITLES = 'Baker|Welder|Pilot';
const OLD_STEPS = 'Boil the water|Add the rice|Stir the pot';
const JOBS = ['fields:\n  jobs: { each: .job, fields: { title: h3, place: .place } }', cards(OLD_TITLES, 'job')];
const STEPS = ['fields:\n  steps: { select: .step, many: true }', list(OLD_STEPS, 'step')];
const AUTHOR = ['fields:\n  author: span.author', '<p><span class="author">Ann Marie Lee</span></p>'];
const AUTHOR_IN_DATA = ['fields:\n  author: .author', `${article('Ann Lee')}<p class="author">Ann Lee</p>`];

const explainedOn = ([rules, good]: string[], bad: string) => explained(rules!, site(good!), site(bad));

describe('the first candidate reads', () => {
  test.each([
    [
      'the old records in JSON, and not other cards',
      JOBS,
      each('Privacy|Imprint|Contact', '<div class="card"><h3>@</h3><p>All about the @</p></div>') +
        data('application/json', { jobs: jobs(OLD_TITLES) }),
      { jobs: jobs(OLD_TITLES) },
    ],
    [
      'the records without the advertisement between them',
      JOBS,
      `${cards('Nurse|Judge|Cook')}<div class="card"><h3>Your advert</h3></div>${cards('Clerk')}`,
      { jobs: jobs('Nurse|Judge|Cook|Clerk') },
    ],
    [
      'both parts of a divided list',
      JOBS,
      `<div class="group">${cards(OLD_TITLES)}</div><div class="group">${cards('Cook|Tailor')}</div>`,
      { jobs: jobs(`${OLD_TITLES}|Cook|Tailor`) },
    ],
    [
      'the old values, and not what a bare tag matches in new records',
      [
        'fields:\n  jobs: { each: .job, fields: { title: h3, place: p } }',
        cards(OLD_TITLES, 'job').replaceAll(' class="place"', ''),
      ],
      each(OLD_TITLES, '<div class="card"><h3>@</h3><span>Room of the @</span><p>Apply as a @</p></div>'),
      { jobs: jobs(OLD_TITLES) },
    ],
    [
      'the part in the same position, if two parts look alike',
      [
        'fields:\n  jobs: { each: .job, fields: { place: .place } }',
        each(OLD_TITLES, '<div class="job"><i class="other">Hall of @</i><b class="place">Room of @</b></div>'),
      ],
      each('Nurse|Judge', '<div class="job"><span class="a">Gate of @</span><span class="b">Yard of @</span></div>'),
      { jobs: [{ place: 'Yard of Nurse' }, { place: 'Yard of Judge' }] },
    ],
    [
      'an amount, and not another number',
      [
        'fields:\n  jobs: { each: .job, fields: { pay: .pay } }',
        each('10|20|30', '<div class="job"><h3>Baker @</h3><b class="pay">$@</b></div>'),
      ],
      each('4|5|6', '<div class="job"><h3>Cook @</h3><u>#1@</u><i>€@0</i></div>'),
      { jobs: [{ pay: '€40' }, { pay: '€50' }, { pay: '€60' }] },
    ],
    [
      'the unchanged list, and not a list with a related name',
      STEPS,
      each(OLD_STEPS, '<p class="x">@</p>') + list('Heat the oil|Add the fish|Turn the fish', 'step-ad'),
      { steps: OLD_STEPS.split('|') },
    ],
    [
      'the value with a related name, if two values look alike',
      AUTHOR,
      '<p><span class="author-name">Bob J. Ray</span></p><p><span class="editor-name">Eva Maria Kim</span></p>',
      { author: 'Bob J. Ray' },
    ],
    [
      'a text without an element of its own',
      ['fields:\n  author: .author', '<p><span class="author">Ann Lee</span> <a href="/f">Follow</a></p>'],
      '<p class="author-line">Bob Ray <a href="/f">Follow</a></p>',
      { author: 'Bob Ray' },
    ],
    [
      'the visible value, and not other words in the data',
      AUTHOR_IN_DATA,
      `${article('Newsroom Staff')}<div class="writer">Bob Ray</div>`,
      { author: 'Bob Ray' },
    ],
    [
      'the new price, and not the struck-out price',
      [
        'fields:\n  price: { select: .price, type: number }',
        '<h1>Lamp</h1><p><span class="price">$1,210.50</span></p>',
      ],
      '<h1>Lamp</h1><p><s>$1,210.50</s> <span class="now">$980.50</span></p>',
      { price: 980.5 },
    ],
    [
      'the main text, although its words and names are all new',
      [
        'fields:\n  text: { select: .story p, many: true }',
        `<div class="story">${each('The bridge opens in May, said the mayor.|Work began nine years ago.', '<p>@</p>')}</div>`,
      ],
      `<div class="x">${each('Storms closed our port, officials say.|Ships are waiting outside.|Nobody was hurt.', '<p>@</p>')}</div><div class="y"><p>Hi</p></div>`,
      { text: ['Storms closed our port, officials say.', 'Ships are waiting outside.', 'Nobody was hurt.'] },
    ],
  ])('%s', (_, old, bad, fields) => {
    expect(explainedOn(old, bad).after?.fields).toEqual(fields);
  });
});

describe('there is no candidate for', () => {
  test.each([
    ['a name that became a paragraph', AUTHOR, `<p><b class="author">${'Read more by our writers '.repeat(5)}</b></p>`],
    ['a name that became a count', AUTHOR, '<p><b class="author">12 more posts</b></p>'],
    [
      'a list with a related name, but other words in another form',
      STEPS,
      `<div class="steps">${each('Privacy policy|Gift cards|Press room', '<p>@</p>')}</div>`,
    ],
  ])('%s', (_, old, bad) => {
    expect(explainedOn(old, bad).candidates).toEqual([]);
  });
});

describe('a candidate has a reservation for', () => {
  test.each([
    [
      'records that leave out others with the same markup',
      JOBS,
      `<div class="north">${cards(`${OLD_TITLES}|Nurse|Judge`)}</div><div class="south">${cards('Cook')}</div>`,
      'Another <div class="card"> would be left out.',
    ],
    [
      'a sentence in the place of a name',
      ['fields:\n  author: span.author', '<p><span class="author">Ann Lee</span></p>'],
      '<p><b class="author">Read more by our writers in the new weekend edition</b></p>',
      'is much longer than "Ann Lee".',
    ],
    [
      'a value that is only in the data',
      AUTHOR_IN_DATA,
      `${article('Newsroom Staff')}<p>12:30</p>`,
      'The page has it only in its data',
    ],
    [
      'a code beside a new code of the same format',
      ['fields:\n  sku: .sku', '<h1>Lamp</h1><p>Article: <b class="sku">AB-12</b></p><p>Fits XY-12</p>'],
      '<h1>Lamp</h1><p>Article: <i class="sku-v2">AB-12</i></p><p>Fits XY-12</p><p>Now sold as CD-12</p>',
      '"CD-12" is new too',
    ],
    [
      'a root with new content and a related name',
      ['text: { root: .story }', '<div class="story"><p>The bridge opens in May.</p></div>'],
      '<div class="story-body"><p>A storm closed the port.</p></div>',
      'only a related name speaks for it',
    ],
    [
      'a heading of the same level with other words',
      [
        'require:\n  - heading: Release notes',
        '<h1>Release notes</h1><p>Version two starts faster and has a dark theme.</p>',
      ],
      '<h1>Changelog</h1><p>New!</p><p>Version two starts faster and has a dark theme.</p>',
      'Other words may say something else.',
    ],
  ])('%s', (_, old, bad, reservation) => {
    expect(explainedOn(old, bad).doubts).toContain(reservation);
  });
});
