// Contracts and pages that the tests of several features share.
import { SAMPLES } from '../support/samples';
import { CONTRACT, PAGE } from '../support/session';

export const NEEDS_NEWS = 'version: 1\nrequire:\n  - heading: Latest news\n';
export const MISSING_NEWS =
  'error missing-heading «<h1>Latest new</h1>» Heading "Latest news" not found. Closest: "Latest new" (line 1). → news.extract.yaml «heading: Latest news»';

export const STORIES = 'version: 1\nfields:\n  stories:\n    each: .story\n    fields: { title: b }\n';

export const storiesPage = (className: string, count = 3) =>
  `<main><h1>Latest news</h1>${Array.from({ length: count }, (_, n) => `<p class=${className}><b>Story ${n}</b></p>`).join('')}</main>`;

/** Two fixtures, of which the second uses a different class for its stories. */
export const REDESIGNED = { [CONTRACT]: STORIES, [PAGE]: storiesPage('story'), 'news/b.html': storiesPage('entry') };

/**
 * Pretends that the package is installed. A new test then needs no copy of the runtime, which only the built server
 * has.
 */
export const INSTALLED = { 'node_modules/html-contract/package.json': '{}' };

/** A contract with rules of each kind and a list, and two fixtures. */
export const RULES = {
  [CONTRACT]: `version: 1
text:
  skip: [nav]
require:
  - heading: news
  - pattern: 'v\\d'
fields:
  items:
    each: li
    fields:
      name: b
      size: { select: i, type: integer }
`,
  [PAGE]: '<nav><b>Menu</b></nav><h1>News</h1><ul><li><b>v1</b> <i>10</i></li><li><b>v2</b> <i>20</i></li></ul>',
  'news/b.html': '<h1>Old news</h1><li><b>`[v3](command:x)`</b> <i>30</i></li>',
};

/** A contract with processing steps, a template, a group and an `either`. */
export const BUILT_VALUES = {
  [CONTRACT]: `version: 1
fields:
  venue: { fields: { room: { label: Room }, floor: { label: Floor, default: ground } } }
  cases:
    each: li
    fields:
      name:
        select: b
        replace: [{ pattern: '^P\\. ', with: 'People ' }, { pattern: ' et al\\.' }]
        case: upper
      day:
        template: '{date}, {year}'
        parts: { date: { either: [i, u] }, year: { preceding: h2 } }
        type: date
`,
  [PAGE]: `<dl><dt>Room<dd>4B</dl><h2>2026</h2><ul><li><b>A v. B</b><i>May 4</i></li><li><b>P. v. C</b><u>May 5</u></li></ul>
<script type="application/ld+json">{"@type":"Event","name":"A","location":{"name":"Hall"}}</script>`,
};

/** The sample `cases`: recorded runs of a paginated list, in which each record links to its own page. */
export const CASES = Object.fromEntries(Object.entries(SAMPLES).filter(([name]) => name.startsWith('case')));
export const [LIST, DETAIL, GOOD] = ['cases.extract.yaml', 'case.extract.yaml', 'cases/good.html'];

export const FEED = `<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
<title>Town news</title>
<item><title><![CDATA[Bridge & road closed]]></title><dc:creator>Ann</dc:creator><pubDate>Wed, 04 Mar 2026 09:00:00 GMT</pubDate><enclosure url="https://town.example/a.mp3"/></item>
<item><title>New library</title><dc:creator>Bob</dc:creator><pubDate>Tue, 03 Mar 2026 10:00:00 GMT</pubDate><enclosure url="https://town.example/b.mp3"/></item>
<item><title>Market day</title><dc:creator>Cy</dc:creator><pubDate>Mon, 02 Mar 2026 11:00:00 GMT</pubDate><enclosure url="https://town.example/c.mp3"/></item>
</channel></rss>
`;

export const PRICE_LIST =
  'Name;Price;Note;Mail\r\nLamp;4,50;"big; red";ann@shop.example\r\nDesk;18,00;oak;bob@shop.example\r\nSofa;99,90;soft;cy@shop.example\r\n';

export const HALLS = {
  'halls.extract.yaml': `version: 1
vars: { price: 12 }
jobs:
  north: { town: Oslo }
  south: { town: Rome, price: 10 }
url: 'https://halls.example/{{ town.toLowerCase() }}'
fields:
  currency: h1
  halls:
    each: li
    where: seats > 5
    fields:
      seats: { select: i, type: integer }
      free:
        compute: seats - sold
        parts:
          sold: { select: u, type: integer }
        type: integer
      worth:
        compute: |
          \`\${free * price} \${top.currency}\`
`,
  'halls/a.html': '<h1>EUR</h1>\n<ul>\n<li><i>40</i> seats, <u>15</u> sold\n<li><i>4</i> seats, <u>3</u> sold\n</ul>',
};
