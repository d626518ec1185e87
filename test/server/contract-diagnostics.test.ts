import { expect, test } from 'vitest';
import { CONTRACT, PAGE, session } from './session';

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
])('%s', async (line, expected) => {
  const s = await session(FILES);
  await s.open(CONTRACT, `version: 1\n${line}\n`);
  expect(await s.problems(CONTRACT)).toEqual([expected]);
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
])('%j has a quick fix', async (line, code, fixed) => {
  const s = await session(FILES);
  await s.open(CONTRACT, `version: 1\n${line}\n`);
  const [problem, ...others] = await s.diagnostics(CONTRACT);
  expect([problem.code, others]).toEqual([code, []]);
  const [fix] = await s.request('textDocument/codeAction', { ...s.at(CONTRACT, ''), range: problem.range });
  expect(s.applied(fix.edit)).toBe(`version: 1\n${fixed}\n`);
});

test('ordinary comments and lists are no traps', async () => {
  const s = await session(FILES);
  await s.open(CONTRACT, 'version: 1 #format\ntext:\n  root: main # the content\n  skip: [nav]\n');
  expect(await s.problems(CONTRACT)).toEqual([]);
});

test('an alias bomb is a problem, not a freeze', async () => {
  const s = await session(FILES);
  const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
  await s.open(CONTRACT, ['version: 1', 'a0: &a0 x', ...levels].join('\n'));
  expect((await s.diagnostics(CONTRACT)).map(({ code }) => code)).toEqual(['invalid-yaml']);
});
