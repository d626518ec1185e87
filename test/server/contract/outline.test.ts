import { expect, test } from 'vitest';
import { outline } from '../../../server/contract/outline';
import { editorOn } from '../editor';
import { RULES } from '../samples';
import { CONTRACT } from '../../support/session';

test('the outline shows rules and fields', () => {
  const e = editorOn(RULES);
  const lines = (symbols: any[], margin = ''): string[] =>
    symbols.flatMap(({ name, detail, children }) => [
      `${margin}${name}${detail ? ` (${detail})` : ''}`,
      ...lines(children, `${margin}  `),
    ]);
  expect(lines(outline(e.workspace, e.whole(CONTRACT)))).toEqual([
    'version (1)',
    'text',
    '  skip',
    '    nav',
    'require',
    '  heading: news',
    "  pattern: 'v\\d'",
    'fields',
    '  items (each: li)',
    '    name (b)',
    '    size (select: i)',
  ]);
});
