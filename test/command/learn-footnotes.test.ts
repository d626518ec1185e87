import { expect, test } from 'vitest';
import { check, learn, parseContract } from '../../dist/library.mjs';

test('a value is learned across a footnote mark in its middle', () => {
  const pageOf = (place: string) =>
    `<h1>Island</h1><p class="note">The ferry<sup><a href="#n1">[1]</a></sup> sails from ${place}</p><p>Other words.</p>`;
  const { source, problems } = learn([{ page: pageOf('the quay'), values: { note: 'The ferry sails from the quay' } }]);
  expect(problems).toEqual([]);
  expect(check(pageOf('the mill'), parseContract(source!)).fields).toEqual({ note: 'The ferry sails from the mill' });
});
