import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { expectSameAsCore, PYTHONS } from './python';

const bytes = (text: string) => Buffer.from(text, 'latin1');
const table = readFileSync(new URL('../../export/python/module/labels.py', import.meta.url), 'utf8');
const entries = [...table.matchAll(/^ {4}"(.+?)": \(\s*".*?",([^)]*)\)/gm)];
const names = entries.map(([, name]) => name);

describe.each(PYTHONS)('%s', (python) => {
  test('every label of every encoding', async () => {
    expect(names).toHaveLength(40);
    const labels = [...names, ...entries.flatMap(([, , others]) => others.match(/[^\s",]+/g) ?? [])];
    expect(labels).toHaveLength(228);
    await expectSameAsCore(
      python,
      labels.map((label) => ({ page: `<meta charset=" ${label.toUpperCase()}">Text` })),
    );
  });

  test('every byte of every single-byte encoding', async () => {
    const page = Buffer.from([0x61, ...Array.from({ length: 128 }, (_, index) => [0x20, 0x61, 0x80 + index]).flat()]);
    const contract = { input: { onDecodeError: 'replace' }, text: { whitespace: 'strict' } };
    const pageCases = names
      .filter((name) => !/^(utf|gb|big5|euc|shift|iso-2022)/.test(name))
      .map((name) => ({ page, contract, contentType: `text/html; charset=${name}` }));
    await expectSameAsCore(python, pageCases);
  });

  test("characters that Python's multi-byte codecs read differently", async () => {
    const pages = {
      gbk: '\xa6\xd9\xa8\xbc',
      big5: '\xa1\x45\xa1\xe3',
      'euc-jp': '\xa1\xc1\xa1\xdd',
      'iso-2022-jp': '\x1b$B!A\x1b(B',
      'euc-kr': '\x81\x41',
      shift_jis: '\x87\x40\xa0',
    };
    const pageCases = Object.entries(pages).map(([name, text]) => ({ page: bytes(`<meta charset=${name}>${text}`) }));
    expect(await expectSameAsCore(python, pageCases)).toEqual(['ok', 'ok', 'ok', 'ok', 'ok', 'decode-failed']);
  });

  test('which declaration counts', async () => {
    const pages = [
      '<!-- <meta charset=koi8-r> --><meta charset=latin1>',
      '<p title="<meta charset=koi8-r>"><meta charset=nonsense><meta\r\ncharset=latin1>',
      '<meta content="text/html; charset=koi8-r" http-equiv=Content-Type>',
      '<meta content="text/html; charset=koi8-r">',
      '<?xml version="1.0" encoding="koi8-r"?><p>',
      '<?xml version="1.0" encoding="koi8-r"?><meta charset=latin1>',
      `<p>${' '.repeat(66_000)}<meta charset=latin1>`,
    ].map((start) => bytes(`${start}caf\xe9`));
    const marked = [Buffer.from('\ufeff<p>café', 'utf16le'), Buffer.from('\ufeff<p>café', 'utf16le').swap16()];
    const types = [undefined, 'text/plain, TEXT/HTML; Charset="windows-1251"', 'text/html; charset=nonsense'];
    const contracts = [{}, { input: { encoding: 'latin1' } }, { input: { onDecodeError: 'replace' } }];
    const pageCases = [...pages, ...marked].flatMap((page) =>
      types.flatMap((contentType) => contracts.map((contract) => ({ page, contentType, contract }))),
    );
    await expectSameAsCore(python, pageCases);
  });

  test('what is not a page', async () => {
    const statuses = await expectSameAsCore(python, [
      { page: '%PDF-1.7' },
      { page: bytes('RIFF\0\0\0\0WEBP') },
      { page: Buffer.from('<p>No mark', 'utf16le') },
      { page: '{}', contentType: 'application/json' },
      { page: '<p>12345678', contract: { input: { maxBytes: 10 } } },
    ]);
    expect(new Set(statuses)).toEqual(new Set(['invalid-input']));
  });
});
