import { expect, test } from 'vitest';
import { jsonSchema } from '../../../core/contract/json-schema';
import { contractHover } from '../../../server/contract/hover';
import { editorOn } from '../editor';
import { BUILT_VALUES, RULES } from '../samples';
import { CONTRACT, PAGE } from '../../support/session';

test.each([
  ['‸skip', 'Elements to leave out with their contents, in addition to those skipped by default.'],
  ['‸nav]', '- ` a.html `: 1 match: ` Menu `\n- ` b.html `: no match'],
  ["pattern: ‸'v", '- ` a.html `: 2 matches: ` v1 `, ` v2 `\n- ` b.html `: 1 match: ` v3 `'],
  ['heading: ‸news', '- ` a.html `: 1 match: ` News `\n- ` b.html `: 1 match: ` Old news `'],
  ['name: ‸b', '- ` a.html `: 2 matches: ` v1 `, ` v2 `\n- ` b.html `: 1 match: `` `[v3](command:x)` ``'],
  [
    '‸size',
    '- ` a.html `: 2 matches: ` 10 `, ` 20 `\n- ` b.html `: 1 match: ` 30 `\n\n` items[0].size ` in ` a.html `, step by step:\n\n1. found: ` 10 `\n2. integer: ` 10 `',
  ],
])('hover on %j', (excerpt, expected) => {
  const e = editorOn(RULES);
  expect(contractHover(e.workspace, e.at(CONTRACT, excerpt)).contents.value).toBe(expected);
});

test('hover works in a half-typed contract', () => {
  const e = editorOn(RULES);
  const hover = contractHover(e.workspace, e.openAt(CONTRACT, 'text:\n  root: h‸1\n  ski\nparser: ['));
  expect(hover.contents.value).toBe('- ` a.html `: 1 match: ` News `\n- ` b.html `: 1 match: ` Old news `');
});

const hoverAt = (e, excerpt: string) => contractHover(e.workspace, e.at(CONTRACT, excerpt)).contents.value;

test('hovering a field shows the value that its steps change most', () => {
  const e = editorOn(BUILT_VALUES);
  expect(hoverAt(e, '‸name:')).toBe(`- \` a.html \`: 2 matches: \` A V. B \`, \` PEOPLE V. C \`

\` cases[1].name \` in \` a.html \`, step by step:

1. found: \` P. v. C \`
2. replace[0]: \` People v. C \`
3. replace[1]: unchanged
4. case: \` PEOPLE V. C \``);
  expect(hoverAt(e, "‸'People")).toContain('2. replace[0]: ` People v. C `');
});

test('a value that fails comes first, with its parts', () => {
  const e = editorOn({ ...BUILT_VALUES, [PAGE]: BUILT_VALUES[PAGE].replace('May 5', 'Mai 5') });
  expect(hoverAt(e, '‸day:')).toMatch(
    /1\. part ` date `: ` Mai 5 `\n2\. part ` year `: ` 2026 `\n3\. template: ` Mai 5, 2026 `\n4\. \*\*fails\*\*: ` cases\[1\]\.day: expected a date/,
  );
});

test('every key has a meaning for hover and completion', () => {
  const undocumented: string[] = [];
  JSON.stringify(jsonSchema(), (name, value) => {
    if (name !== 'properties') return value;
    for (const [key, schema] of Object.entries<any>(value)) if (!schema.description) undocumented.push(key);
    return value;
  });
  expect(undocumented).toEqual([]);
});
