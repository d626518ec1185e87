// Built values, groups and choices in the editor's features.
import { expect, test } from 'vitest';
import { CONTRACT, PAGE, session } from './session';

const FILES = {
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

const hover = async (s, text) => (await s.request('textDocument/hover', s.at(CONTRACT, text))).contents.value;

test('hovering a field shows the sample that its steps change most', async () => {
  const s = await session(FILES);
  expect(await hover(s, 'name:')).toBe(`- \` a.html \`: 2 matches: \` A V. B \`, \` PEOPLE V. C \`

\` cases[1].name \` in \` a.html \`, step by step:

1. found: \` P. v. C \`
2. replace[0]: \` People v. C \`
3. replace[1]: unchanged
4. case: \` PEOPLE V. C \``);
  expect(await hover(s, "'People")).toContain('2. replace[0]: ` People v. C `');
});

test('a sample that fails comes first, with its parts', async () => {
  const s = await session({ ...FILES, [PAGE]: FILES[PAGE].replace('May 5', 'Mai 5') });
  expect(await hover(s, 'day:')).toMatch(
    /1\. part ` date `: ` Mai 5 `\n2\. part ` year `: ` 2026 `\n3\. template: ` Mai 5, 2026 `\n4\. \*\*fails\*\*: ` cases\[1\]\.day: expected a date/,
  );
});

test('a built value leads to the sources of all its parts, and each source back to it', async () => {
  const s = await session(FILES);
  const places = async (text) => (await s.request('textDocument/definition', s.at(CONTRACT, text))).map(s.place);
  expect(await places('day:')).toEqual(['a.html «<i>May 4</i>»', 'a.html «<h2>2026</h2>»', 'a.html «<u>May 5</u>»']);
  expect(await places('u]')).toEqual(['a.html «<u>May 5</u>»']);
  expect(await places('Room')).toEqual(['a.html «<dd>4B»']);
  await s.open(PAGE);
  expect((await s.request('textDocument/hover', s.at(PAGE, 'May 4'))).contents.value).toContain('cases[0].day.date');
});

test('the Fields view has groups, defaults and parts', async () => {
  const s = await session(FILES);
  const [venue, cases] = (await s.request('htmlContract/preview', { uri: s.uri(PAGE) })).fields;
  expect(
    venue.group.map(({ name, values: [{ text, range }] }) => [name, text, range && s.covered(PAGE, range)]),
  ).toEqual([
    ['room', '4B', '<dd>4B'],
    ['floor', 'ground', undefined],
  ]);
  const { values, parts } = cases.list.records[1].fields[1];
  expect([values[0].text, ...parts.map((part) => s.covered(PAGE, part.values[0].range))]).toEqual([
    '2026-05-05',
    '<u>May 5</u>',
    '<h2>2026</h2>',
  ]);
});

test.each([
  ['a: { label: ‸ }', 'Room'],
  ['a: { ld: ‸ }', 'Event.location.name'],
  ['a: { ld: Event, fields: { b: ‸ } }', 'location.name'],
  ['a: { each: li, where: { ‸ }, fields: { court: b } }', 'court'],
  ['total: b, a: { each: li, count: ‸ }', 'total'],
  ['a: { either: [{ parts: { b: { prec‸ } } }] }', 'preceding'],
  ['a: { replace: [{ wi‸ }] }', 'with'],
  ['a: { year: ‸ }', 'nearest'],
])('completion in %s offers %s', async (fields, label) => {
  const s = await session(FILES);
  const items = await s.request(
    'textDocument/completion',
    await s.openAt(CONTRACT, `version: 1\nfields: { ${fields} }`),
  );
  expect(items.map((item) => item.label)).toContain(label);
});

test('a column that no fixture has is an error in the contract, with a fix', async () => {
  const source = 'version: 1\nfields:\n  l: { table: table, fields: { a: { column: Sprot } } }\n';
  const table = (header) => `<table><tr><th>${header}<th>Day<tr><td>Golf<td>1</table>`;
  const s = await session({ [CONTRACT]: source, [PAGE]: table('Sport') });
  await s.open(CONTRACT);
  expect(await s.problems(CONTRACT)).toEqual([
    'error unknown-column «Sprot» No fixture has the column "Sprot". Did you mean "Sport"?',
  ]);
  const [{ edit }] = await s.request('textDocument/codeAction', s.at(CONTRACT, 'Sprot'));
  expect(s.applied(edit)).toBe(source.replace('Sprot', 'Sport'));
  s.folder.write('news/b.html', table('Sprot'));
  expect(await s.problems(CONTRACT)).toEqual([]);
});

test('a JSON fixture is checked under its contract, and no other JSON file is', async () => {
  const contract = 'version: 1\ninput: { format: json }\nfields: { n: { json: $.n, type: integer } }\n';
  const s = await session({ [CONTRACT]: contract, 'news/a.json': '{"n": "x"}', 'other.json': '{}' });
  await Promise.all([s.open('news/a.json'), s.open('other.json')]);
  expect(await s.problems('news/a.json')).toEqual([expect.stringContaining('error wrong-type «"x"»')]);
  expect(await s.problems('other.json')).toEqual([]);
});
