import { describe, expect, test } from 'vitest';
import { explained, site, table } from '../support';

const shop = (part: string) =>
  site(
    `<h1>Lantern shop</h1><p>Everything here is made by hand, in a small workshop by the river.</p>${part}<button>Buy</button>`,
  );
const PRICE = 'fields: { price: { select: .price, type: number } }';
const JOBS = 'fields: { jobs: { each: .job, fields: { title: h3, place: i } } }';
const jobs = (name: string, titles = ['Baker', 'Driver', 'Clerk']) =>
  titles.map((title) => `<div class="${name}"><h3>${title}</h3><i>${title}s' hall</i></div>`).join('');
const OTHERS = ['Smith', 'Nurse'];
const PLANS = 'fields: { plans: { each: li, fields: { name: b, price: { select: .price, type: number } } } }';
const plans = (price: (amount: number) => string) =>
  `<ul>${['Small', 'Medium', 'Large'].map((name, at) => `<li><b>${name}</b> ${price(10 * at + 10)}</li>`).join('')}</ul>`;

type Case = [rules: string, good: string, bad: string];
const price = (good: string, bad: string): Case => [PRICE, good, bad];
const text = (good: string, bad: string): Case => [`require: [{ text: ${good} }]`, `<p>${good}</p>`, `<p>${bad}</p>`];
const heading = (good: string, bad: string): Case => [
  `require: [{ heading: ${good} }]`,
  `<h2>${good}</h2>`,
  `<h2>${bad}</h2>`,
];
const column = (good: string, bad: string, cells = ['4', '9']): Case => [
  `fields: { rows: { table: table, fields: { plan: { column: Plan }, value: { column: '${good}' } } } }`,
  table(`Plan|${good}`, `Small|${cells[0]}`, `Large|${cells[1]}`),
  table(`Plan|${bad}`, `Small|${cells[0]}`, `Large|${cells[1]}`),
];
const LABELLED = '<p>Price: <span class=price>$20</span></p>';
const BARE = '<p class=price>$20</p>';

describe('a change of meaning is explained, and no repair for it is certain', () => {
  test.each<[string, Case]>([
    ['a saving', price(LABELLED, '<p>You save: <span class=price-saving>$5</span></p>')],
    ['a saving under the old label', price(LABELLED, '<p>Price: <span class=price-cut>$5</span></p>')],
    ['an old price', price(BARE, '<p class=old-price>$20</p><p class=now>Now only 15 dollars</p>')],
    [
      'a sale price further on',
      price(BARE, '<p class=compare-at-price>$20</p><p>A<p>B<p>C<p>D<p class=sale-price>$15</p>'),
    ],
    [
      'a sale price in another language',
      price(
        '<p class=price>20 €</p><p>A<p>B<p>C<p>D',
        '<p class=statt>20 €</p><p>A<p>B<p>C<p>D<p>Jetzt nur 15 Euro</p>',
      ),
    ],
    ['a heading that is over, in another language', heading('Anmeldung offen', 'Anmeldung geschlossen')],
    ['an old price alone', price(BARE, '<p class=old-price>$20</p>')],
    ['a new price in words', price(BARE, '<p class=a>$20</p><p>Today it is half that</p>')],
    [
      'another period',
      [
        PRICE.replace('type', "pattern: '\\d+', type"),
        '<p class=price>$20 per month</p>',
        '<p class=price-v2>$5 per week</p>',
      ],
    ],
    ['another currency', price(LABELLED, '<p>Price: <span class=price-v2>€18</span></p>')],
    ['the same number in another currency', price(BARE, '<p class=product-price>€20</p>')],
    [
      'another count that is the same today',
      [
        'fields: { n: { select: .comment-count, type: integer } }',
        '<b class=comment-count>12</b>',
        '<b class=share-count>12</b>',
      ],
    ],
    [
      'a placeholder',
      [
        'fields: { status: .status }',
        '<h2>Our status</h2><p class=status>All is well</p>',
        '<h2>Our status</h2><p class=status-text>Loading…</p>',
      ],
    ],
    ['an unfilled template', [JOBS, jobs('job'), jobs('job-card', ['{{ title }}', '{{ title }}', '{{ title }}'])]],
    ['a list under a title that is no heading', [JOBS, jobs('job'), `<div>Recently viewed</div>${jobs('mini')}`]],
    ['a price for some', price(BARE, '<p class=member-price>$15</p>')],
    ['the same number with another label', price(LABELLED, '<p>Deposit: <span class=sum>$20</span></p>')],
    ['another unit after it', price('<p><b class=price>20</b> USD</p>', '<p><b class=sum>20</b> EUR</p>')],
    ['a new word before it', price('<p><span class=price>$20</span></p>', '<p>From <span class=sum>$20</span></p>')],
    [
      'another term',
      price(
        '<dl><dt>Rent<dd class=price>900<dt>Rooms<dd>3</dl>',
        '<dl><dt>Deposit<dd class=fact>900<dt>Rooms<dd>3</dl>',
      ),
    ],
    ['an expired offer', price(BARE, '<div class=expired><p class=sum>$20</p></div>')],
    [
      'another period in each record',
      [PLANS, plans((n) => `<i class=price>${n}</i> a month`), plans((n) => `<i class=sum>${n}</i> a week`)],
    ],
    [
      'a new price in each record',
      [PLANS, plans((n) => `<i class=price>$${n}</i>`), plans((n) => `<i class=sum>$${n}</i> now ${n - 1} dollars`)],
    ],
    ['closed jobs', [JOBS, jobs('job'), `<p>No open jobs</p><h2>Closed</h2>${jobs('job-closed')}`]],
    ['other closed jobs', [JOBS, jobs('job'), `<p>No open jobs</p><h2>Closed</h2>${jobs('job-closed', OTHERS)}`]],
    ['jobs that only their name calls closed', [JOBS, jobs('job'), jobs('job-closed')]],
    ['other jobs with a qualified name', [JOBS, jobs('job'), jobs('job-filled', OTHERS)]],
    ["a partner's jobs", [JOBS, `<h2>Work here</h2>${jobs('job')}`, `<h2>Elsewhere</h2>${jobs('card', OTHERS)}`]],
    [
      'suggestions for no results',
      [JOBS, `<h2>Jobs</h2>${jobs('job')}`, `<p>Nothing found. Try these.</p><h2>Jobs</h2>${jobs('card', OTHERS)}`],
    ],
    [
      'a required element in another state',
      ['require: [{ select: .booking }]', '<p class=booking>Book</p>', '<p class=booking-off>Book</p>'],
    ],
    [
      'a label in a block of its own',
      price(`<p>A<p>B<p>C<p>Price${BARE}`, '<p>A<p>B<p>C<p>Shipping<p class=fee>$20</p>'),
    ],
    ['a price that was', price(BARE, '<p class=was>$20</p>')],
    ["another region's price", price(BARE, '<p class=price-eu>$25</p>')],
    ['a hidden price', price(BARE, '<p class=sum hidden>$20</p>')],
    ['a reduction', price(BARE, '<p class=price-v2>-$5</p>')],
    [
      'a qualified attribute',
      ["fields: { price: '[data-k=price]' }", '<p data-k=price>$20</p>', '<p data-k=price-cut>$20</p>'],
    ],
    [
      'a qualified container',
      ['fields: { price: .plan .price }', `<div class=plan>${BARE}</div>`, `<div class=plan-addon>${BARE}</div>`],
    ],
    [
      'a container in another state',
      [
        JOBS.replace('.job', '.open .job'),
        `<div class=open>${jobs('job')}</div>`,
        `<div class=filled>${jobs('job')}</div>`,
      ],
    ],
    [
      'a label in new records',
      [PLANS, plans((n) => `<i class=price>${n}</i>`), plans((n) => `Setup: <i class=price-v2>${n + 1}</i>`)],
    ],
    ['a heading that is a statement', heading('Tickets on sale now', 'Tickets on sale soon')],
    ['a column of another year', column('2025', '2024')],
    ['a negation', text('Tickets are available now', 'Tickets are not available now')],
    ['a negation that goes', text("We don't ship abroad", 'We ship abroad')],
    ['a negating prefix', text('Tickets are available', 'Tickets are unavailable')],
    ['another time', text('Tickets are available now', 'Tickets are available soon')],
    ['another number', text('Prices include 19% tax', 'Prices include 7% tax')],
    ['another language', text('Biljetter finns kvar', 'Biljetter finns inte kvar')],
    ['a heading that is over', heading('Registration open', 'Registration closed')],
    ['a heading with another qualifier', heading('Domestic rates', 'International rates')],
    ['a heading of another year', heading('Results 2025', 'Results 2024')],
    ['a denied heading', ['require: [{ heading: Vacancies }]', '<h2>Vacancies</h2>', '<p>No vacancies</p>']],
    ['a column in another currency', column('Price USD', 'Price EUR')],
    ['a column with another name and unit', column('Weight (kg)', 'Mass (lb)')],
    ['a column for another period', column('Monthly', 'Yearly')],
    ['a column with another qualifier', column('Net price', 'Gross price')],
    ['a column of old prices', column('Price', 'Old price')],
    ['a negated column', column('Available', 'Unavailable', ['yes', 'no'])],
  ])('%s', (_, [rules, good, bad]) => {
    const { said, repair, whyNoRepair } = explained(rules, shop(good), shop(bad));
    expect(repair).toBeUndefined();
    expect(whyNoRepair).toBeDefined();
    expect(said).not.toBe('');
  });
});

describe.each(['withdrawn', 'card', 'besetzt', 'zorvat'])('a name that gains the word %s is no evidence', (word) => {
  const boxed = (name: string) => `<div class=${name}>${jobs('job')}</div>`;
  test.each<[string, string, Case]>([
    ['job', `job-${word}`, [JOBS, jobs('job'), jobs(`job-${word}`)]],
    ['job', `${word}-job`, [JOBS, jobs('job'), jobs(`${word}_job`)]],
    ['job-open', `job-${word}`, [JOBS.replace('.job', '.job-open'), jobs('job-open'), jobs(`job-${word}`)]],
    ['list', `list-${word}`, [JOBS.replace('.job', '.list .job'), boxed('list'), boxed(`list-${word}`)]],
    ['price', `${word}-price`, price(LABELLED, LABELLED.replace('=price', `=${word}-price`))],
  ])('%s becomes %s', (before, after, [rules, good, bad]) => {
    const { doubts, repair } = explained(rules, shop(good), shop(bad));
    expect(repair).toBeUndefined();
    expect(doubts).toContain(`The name "${before}" became "${after}", which may mean something else.`);
  });
});

describe('a candidate without positive evidence says what it lacks', () => {
  const FILES = 'fields: { files: { select: .documents a, many: true } }';
  const links = '<a href=/a.pdf>Agenda for March</a> <a href=/b.pdf>Minutes of February</a>';
  const STEPS = 'fields: { steps: { select: .steps li, many: true } }';
  const data = (steps: string[]) =>
    `<script type=application/ld+json>${JSON.stringify({ '@type': 'HowTo', step: steps })}</script>`;
  const list = (name: string, steps: string[]) =>
    `<ol class=${name}>${steps.map((step) => `<li>${step}`).join('')}</ol>`;
  const [OLD, NEW] = [
    ['Trim the wick', 'Fill the tank', 'Light it'],
    ['Wipe the glass', 'Oil the hinge', 'Hang it up'],
  ];
  const MANY = ['Smith', 'Nurse', 'Cook', 'Guard', 'Pilot', 'Miner', 'Tailor'];

  test.each<[string, Case, string]>([
    ['other records in other markup', [JOBS, jobs('job'), jobs('tile', OTHERS)], 'no name or label shows'],
    [
      'the same records in a class that was styled before',
      [JOBS, `<style>.withdrawn { opacity: 0.5 }</style>${jobs('job')}`, jobs('withdrawn')],
      'The passing page already had the class "withdrawn", for something else.',
    ],
    [
      'the same records in a class that another element had',
      [JOBS, `${jobs('job')}<aside><s class=withdrawn>Smith</s></aside>`, jobs('withdrawn')],
      'The passing page already had the class "withdrawn", for something else.',
    ],
    [
      'a figure under another name',
      price(BARE, '<p class=zorvat>$20</p>'),
      'It was called "price" and is now called "zorvat".',
    ],
    ['a wider selector', [FILES, `<p class=documents>${links}</p>`, links], 'lacks the ".documents" of ".documents a"'],
    [
      'hidden records',
      [JOBS, jobs('job'), jobs('tile') + jobs('tile', ['Smith']).replace('>', ' hidden>')],
      'Some of them are hidden.',
    ],
    [
      'three times the records',
      [
        JOBS.replace('.job', 'div.job'),
        jobs('job'),
        (jobs('job') + jobs('job', MANY)).replace(/(?<=<\/?)div/g, 'section'),
      ],
      'There were 3, and now there are 10.',
    ],
    [
      'data that the page words otherwise',
      [STEPS, data(OLD) + list('steps', OLD), data(NEW) + '<p>First wipe, then oil, and last hang the lantern.</p>'],
      'The page has it only in its data, and does not show these words.',
    ],
  ])('%s', (_, [rules, good, bad], doubt) => {
    const { candidates, repair } = explained(rules, shop(good), shop(bad));
    expect(repair).toBeUndefined();
    expect(candidates.flatMap(({ rules: own }) => own.flatMap(({ doubts }) => doubts)).join(' ')).toContain(doubt);
  });

  test('data that the page shows word for word is evidence', () => {
    const { repair, after } = explained(
      STEPS,
      shop(data(OLD) + list('steps', OLD)),
      shop(data(NEW) + list('how', NEW)),
    );
    expect([repair?.title, after!.fields]).toEqual(['Repair fields.steps', { steps: NEW }]);
  });

  test('a list that each tab repeats is read once', () => {
    const tabs = ['name', 'age', 'pay'].map((tab) => `<div class=by-${tab}>${jobs('tile')}</div>`).join('');
    const { before, after } = explained(JOBS, shop(jobs('job')), shop(tabs));
    expect(after!.fields).toEqual(before.fields);
  });
});

describe('a change that keeps the meaning gets a certain repair', () => {
  test.each<[string, Case, string]>([
    ['the same price under its label', price(LABELLED, '<p>PRICE <span class=amount>$20</span></p>'), '.amount'],
    ['a new price in a numbered name', price(BARE, '<p class=price-v2>$25</p>'), '.price-v2'],
    ['the same jobs under another name', [JOBS, jobs('job'), jobs('vacancy')], '.vacancy'],
    ['new jobs in a numbered name', [JOBS, jobs('job'), jobs('job-v2', OTHERS)], '.job-v2'],
    ['a text in another order', text('Tickets are available now', 'Tickets: now available'), 'Tickets: now available'],
    ['a column that names its unit', column('Price', 'Price (USD)'), 'Price (USD)'],
    ['a column that keeps its unit', column('Price ($)', 'Cost ($)'), 'Cost ($)'],
  ])('%s', (_, [rules, good, bad], line) => {
    expect(explained(rules, shop(good), shop(bad))).toMatchObject({
      doubts: '',
      source: expect.stringContaining(line),
    });
  });
});

describe('the description of a candidate', () => {
  const AUTHOR = 'fields: { author: a.author }';
  const byline = (link: string) => shop(`<p>${link} <a class=handle>@annabelwinter</a></p>`);
  const good = byline('<a class=author>Annabel Winter</a>');

  test('another value with the same letters is not the same, and its element was not renamed', () => {
    const { candidates, repair } = explained(AUTHOR, good, byline(''));
    const [rule] = candidates[0]!.rules;
    expect(repair).toBeUndefined();
    expect(rule).toMatchObject({
      after: ['@annabelwinter'],
      message: '"a.author" no longer finds the value. <a class="handle"> was there before too.',
    });
    expect(rule!.evidence[0]).toBe('values that resemble earlier ones');
    expect(rule!.evidence.join()).not.toContain('gave the old values');
  });

  test('an unchanged value is described as the same', () => {
    const { candidates } = explained(
      AUTHOR,
      shop('<a class=author>Annabel Winter</a>'),
      shop('<a class=writer>Annabel Winter</a>'),
    );
    expect(candidates[0]!.rules[0]!.evidence[0]).toBe('the same values as before');
  });
});
