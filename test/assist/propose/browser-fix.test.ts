import { expect, test } from 'vitest';
import { analyse } from '../../../core/analyse';
import { parseContract } from '../../../core/contract/contract';
import { fixesFor } from './support';

const SHELL = '<div id=root></div><script src=app.js></script>';
const FIELDS = 'version: 1\nfields: { title: h1 }\n';

test('an empty application shell gets a fix that enables the browser, unless the contract already uses it', () => {
  const offered = (request: string) => JSON.stringify(fixesFor('application-shell', SHELL, FIELDS + request));
  expect(offered('request: { delay: 1 }')).toContain('request: { delay: 1, browser: true }');
  expect(offered('request: { browser: true }')).not.toContain('through a browser');
  const { result } = analyse(SHELL, parseContract(FIELDS), { now: '2026-03-04T09:00:00Z' });
  expect(result.findings[0]!.message).toContain('add "request: { browser: true }"');
});

test.each([
  ['next: { click: button }', '"click" needs a browser.'],
  ['request: { browser: { steps: [{ click: a, scroll: 1 }] } }', 'A step is one of: click, fill, waitFor, scroll.'],
  ['request: { browser: { ignore: me } }', '"me" is not the start of an address'],
  ['request: { browser: { program: /bin/sh } }', 'program'],
  ['request: { browser: true }\ninput: { format: json }', 'A browser draws only web pages.'],
])('%s is refused', (source, message) => {
  expect(() => parseContract(`version: 1\n${source}`)).toThrow(message);
});
