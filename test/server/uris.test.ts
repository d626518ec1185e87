import { join, parse } from 'node:path';
import { expect, test } from 'vitest';
import { isInside, isSameUri } from '../../server/uris';

test('a path is inside itself and each folder above it, up to the root of its drive', () => {
  const { root } = parse(process.cwd());
  const page = join(root, 'news', 'a.html');
  const places = [page, join(root, 'news'), root, join(root, 'new')];
  expect(places.map((place) => isInside(page, place))).toEqual([true, true, true, false]);
});

test('clients spell a drive in different ways', () => {
  expect(isSameUri('file:///C:/news/a.html', 'file:///c%3A/news/a.html')).toBe(true);
  expect(isSameUri('file:///C:/news/a.html', 'file:///D:/news/a.html')).toBe(false);
});
