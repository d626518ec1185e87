// Tests whether a page's saved bytes or its text in the editor are analysed.
import { expect, test } from 'vitest';
import { editorOn } from '../editor';
import { CONTRACT, PAGE } from '../../support/session';

test('a page that the editor decoded differently names the encoding, and is judged by its bytes', () => {
  const source = '<meta charset=windows-1252><h1>Café</h1>';
  const bytes = Buffer.from(source, 'latin1');
  const e = editorOn({ [CONTRACT]: 'version: 1\nrequire: [{ heading: Café }]', [PAGE]: bytes });
  e.open(PAGE, bytes.toString('utf8'));
  expect(e.problems(PAGE)).toEqual([
    'warning editor-encoding «\uFFFD» The job reads this file as windows-1252, and the editor shows other characters. Reopen it with the encoding windows-1252 before you edit it, as saving it now would change them.',
  ]);
  e.folder.write(PAGE, Buffer.from(`${source}\n`, 'latin1'));
  e.edit(PAGE, '</h1>', '</h1>\n');
  expect(e.diagnostics(PAGE).map(({ code }) => code)).toEqual(['editor-encoding']);
  e.close(PAGE);
  e.open(PAGE, `${source}\n`);
  expect(e.problems(PAGE)).toEqual([]);
  e.edit(PAGE, 'é', 'è');
  expect(e.diagnostics(PAGE).map(({ code }) => code)).toEqual(['missing-heading']);
});

test('bytes that the job cannot decode fail, whatever the editor shows', () => {
  const e = editorOn({ [CONTRACT]: 'version: 1', [PAGE]: Buffer.from('<p>Café au lait</p>', 'latin1') });
  e.open(PAGE, '<p>Café au lait</p>');
  expect(e.problems(PAGE)[0]).toMatch(/^error decode-failed «é» The page is not valid utf-8 at byte 7/);
});

test('a byte order mark and mixed line ends in the file move no range', () => {
  const e = editorOn({ [CONTRACT]: 'version: 1', [PAGE]: '\uFEFF<p>é</p>\r\n<p>b</p>\n<style>x</style>' });
  e.open(PAGE, '<p>é</p>\r\n<p>b</p>\r\n<style>x</style>');
  expect(e.problems(PAGE)).toEqual(['hint skipped «<style>x</style>» Skipped by default, like every <style>.']);
});
