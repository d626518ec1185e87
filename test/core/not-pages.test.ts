import { describe, expect, test } from 'vitest';
import { check, extract, parseContract } from '../../library/library';
import { CONTENT_TYPES, DECLARATIONS, FORMATS, SIGN_PAGES } from './not-pages';

const contract = parseContract('version: 1');
const codesOf = ({ findings }) => findings.map(({ code }) => code);

describe('signs', () => {
  test.each(SIGN_PAGES)('$codes: $name', ({ page, codes }) => {
    const result = check(page, contract);
    expect([result.status, codesOf(result)]).toEqual([codes.length > 0 ? 'error-page' : 'ok', codes]);
  });

  test('none fires beside a long text, or with builtInSigns off', () => {
    const off = parseContract('version: 1\nbuiltInSigns: false');
    for (const { page } of SIGN_PAGES) {
      expect(check(`${page}<p>${'Words to read. '.repeat(400)}`, contract).status).toBe('ok');
      expect(check(page, off).status).not.toBe('error-page');
    }
  });

  test("the contract's text settings do not change them", () => {
    const narrow = parseContract('version: 1\ntext: { root: h1, skip: [button, form], keep: noscript, links: true }');
    for (const { name, page, codes } of SIGN_PAGES) {
      expect(check(page, narrow).status === 'error-page', name).toBe(codes.length > 0);
    }
  });

  test('a refresh to the address that the page came from is no redirect', () => {
    const page = '<meta http-equiv=refresh content="10;url=/status#now"><p>All systems up';
    const statusAt = (url) => check(page, contract, { url }).status;
    expect(['https://example.org/status', 'https://example.org/old'].map(statusAt)).toEqual(['ok', 'error-page']);
  });

  test('a finding points at its evidence, and says what to do', () => {
    const page = '<h1>Cookies</h1><p>We use cookies.</p><button>Accept</button>';
    expect(check(page, contract).findings).toMatchObject([
      {
        message:
          'This looks like a consent wall: it asks for consent, and has nothing else to read. Agree in a browser, then save the page or send its Cookie header. If it is the real page, set "builtInSigns: false".',
        rule: 'builtInSigns',
        range: { start: page.indexOf('<button>'), end: page.length },
      },
    ]);
  });
});

describe.each(Object.entries(FORMATS))('formats: %s', (code, pages) => {
  test.each(pages.map((page) => ({ page })))('$page', ({ page }) => {
    const utf16 = Buffer.from(page.replace(/^\ufeff?/, '\ufeff'), 'utf16le');
    for (const input of [page, Buffer.from(page), utf16]) {
      const result = check(input, contract);
      expect(codesOf(result)).toEqual(code === 'none' ? [] : [code]);
      expect(result.status).toBe({ 'web-archive': 'invalid-input', none: 'ok' }[code] ?? 'contract-failed');
      expect(extract(input, contract).status).toBe(result.status);
    }
  });
});

test('an archive is named before its content type or its bytes are refused', () => {
  const archive = Buffer.from(FORMATS['web-archive'][0], 'latin1');
  expect(check(archive, contract, { contentType: 'multipart/related' }).findings).toMatchObject([
    { message: 'Expected a page, but found an MHTML archive. Save the page as "Webpage, HTML Only" instead.' },
  ]);
});

test.each(CONTENT_TYPES)('Content-Type: %s', (contentType, encoding) => {
  const result = check(Buffer.from('<p>Text'), contract, { contentType });
  expect([result.meta.encoding, codesOf(result)]).toEqual([encoding, encoding ? [] : ['wrong-content-type']]);
});

test.each(DECLARATIONS.map(([page, encoding]) => ({ page, encoding })))('$encoding: $page', ({ page, encoding }) => {
  expect(check(Buffer.from(page), contract).meta.encoding).toBe(encoding);
});
