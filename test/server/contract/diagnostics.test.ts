import { expect, test } from 'vitest';
import { contractActions } from '../../../server/contract/diagnostics';
import { editorOn } from '../editor';
import { CONTRACT, PAGE } from '../../support/session';

const FILES = { [PAGE]: '<nav>Menu</nav><main><p id=prices hidden>Text</p></main>' };

test.each([
  ['text: { root: "div >" }', 'error invalid-value «root» "div >" is not a valid selector. It ends with a combinator.'],
  [
    'require: [{ pattern: "(" }]',
    'error invalid-value «pattern» "(" is not a valid pattern: Unterminated group. Patterns use JavaScript syntax with the flags m and u.',
  ],
  ['text: { skip: [nav, .ad] }', 'warning unused-skip «.ad» ".ad" matches nothing in any fixture.'],
  [
    'fixtures: [news/*.html, old/*.html]',
    'warning empty-glob «old/*.html» "old/*.html" matches no file. Globs are relative to the contract.',
  ],
])('%s', (line, expected) => {
  const e = editorOn(FILES);
  e.open(CONTRACT, `version: 1\n${line}\n`);
  expect(e.problems(CONTRACT)).toEqual([expected]);
});

test.each([
  ['reqire: []', 'unknown-key', 'require: []'],
  ['parser:\u00a0fast', 'invalid-yaml', 'parser: fast'],
  ['text:\n\u00a0\u00a0root: main', 'invalid-yaml', 'text:\n  root: main'],
  ['```', 'invalid-yaml', ''],
  ['parser: fsat', 'invalid-value', 'parser: fast'],
  ['text:\n  root: #prices', 'needs-quotes', "text:\n  root: '#prices'"],
  ['text:\n  root: main #prices', 'needs-quotes', "text:\n  root: 'main #prices'"],
  ['text:\n  skip: [hidden]', 'needs-quotes', "text:\n  skip: '[hidden]'"],
  ['require:\n  - heading: 2026', 'needs-quotes', "require:\n  - heading: '2026'"],
  ['require:\n  - text: Issue #12 # the first', 'needs-quotes', "require:\n  - text: 'Issue #12' # the first"],
])('%j has a quick fix', (line, code, fixed) => {
  const e = editorOn(FILES);
  e.open(CONTRACT, `version: 1\n${line}\n`);
  const [problem, ...others] = e.diagnostics(CONTRACT);
  expect([problem.code, others]).toEqual([code, []]);
  const [fix] = contractActions(e.workspace, { ...e.whole(CONTRACT), range: problem.range });
  expect(e.applied(fix.edit)).toBe(`version: 1\n${fixed}\n`);
});

test('ordinary comments and lists are no traps', () => {
  const e = editorOn(FILES);
  e.open(CONTRACT, 'version: 1 #format\ntext:\n  root: main # the content\n  skip: [nav]\n');
  expect(e.problems(CONTRACT)).toEqual([]);
});

test('an alias bomb is a problem, not a freeze', () => {
  const e = editorOn(FILES);
  const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
  e.open(CONTRACT, ['version: 1', 'a0: &a0 x', ...levels].join('\n'));
  expect(e.diagnostics(CONTRACT).map(({ code }) => code)).toEqual(['invalid-yaml']);
});

test('a column that no fixture has is an error in the contract, with a fix', () => {
  const source = 'version: 1\nfields:\n  l: { table: table, fields: { a: { column: Sprot } } }\n';
  const table = (header) => `<table><tr><th>${header}<th>Day<tr><td>Golf<td>1</table>`;
  const e = editorOn({ [CONTRACT]: source, [PAGE]: table('Sport') });
  e.open(CONTRACT);
  expect(e.problems(CONTRACT)).toEqual([
    'error unknown-column «Sprot» No fixture has the column "Sprot". Did you mean "Sport"?',
  ]);
  const [{ edit }] = contractActions(e.workspace, e.at(CONTRACT, '‸Sprot'));
  expect(e.applied(edit)).toBe(source.replace('Sprot', 'Sport'));
  e.folder.write('news/b.html', table('Sprot'));
  expect(e.problems(CONTRACT)).toEqual([]);
});
