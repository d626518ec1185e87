import { describe, expect, test } from 'vitest';
import { compareValues, readAs } from '../../../core/types/types';

const REFUSED = undefined;
// prettier-ignore
const CASES: Record<string, [string, unknown, object?][]> = {
  number: [
    ['1,234,567.5', 1234567.5], ['$.99', 0.99], ['-$5', -5], ['€ −5', -5], ['US$ 20', 20], ['$5 USD', 5], ['-0', 0],
    ['Rs.500', 500], ['1.234,5 €', 1234.5, { locale: 'de' }], ['1 234,5 zł', 1234.5, { locale: 'pl' }],
    ["CHF 1'250.50", 1250.5, { locale: 'de-CH' }], ['₹12,34,567', 1234567, { locale: 'en-IN' }],
    ['١٬٢٣٤٫٥', 1234.5, { locale: 'ar-EG' }], ['1.250', 1250, { locale: 'es' }], ['80 m2', 80, { unit: 'm2' }],
    ['$9/month', 9, { unit: ['/mo', '/month'] }], ['12,34,567', REFUSED], ['0,500', REFUSED], ['1 000', REFUSED],
    ['3.50', REFUSED, { locale: 'de' }], ['1.2k', REFUSED], ['5 M€', REFUSED], ['$199 billion', REFUSED],
    ['5%', REFUSED], ['5-10', REFUSED], ['(5)', REFUSED], ['1e3', REFUSED], ['--5', REFUSED], ['from $5', REFUSED],
    ['2 TB', REFUSED, { unit: 'GB' }], ['free', REFUSED],
  ],
  integer: [['1,024', 1024], ['007', 7], ['1.000', REFUSED], ['9007199254740993', REFUSED]],
  date: [
    ['2026-03-04', '2026-03-04'], ['2026-03-04T23:30:00-08:00', '2026-03-04'],
    ['Wed, 04 Mar 2026 23:30:00 -0800', '2026-03-04'], ['Wednesday, March 4th, 2026 at 11:30 p.m. ET', '2026-03-04'],
    ['4 Sept. 2026', '2026-09-04'], ['04-Mar-2026', '2026-03-04'], ['the 1st of May 2026', '2026-05-01'],
    ['10:00 Oct 3, 2026', '2026-10-03'], ['Mi., 4. März 2026', '2026-03-04', { locale: 'de' }],
    ['1er février 2026', '2026-02-01', { locale: 'fr' }], ['mar, 3 mar 2026', '2026-03-03', { locale: 'es' }],
    ['quarta-feira, 4 de março de 2026', '2026-03-04', { locale: 'pt-BR' }],
    ['4 марта 2026 г.', '2026-03-04', { locale: 'ru' }], ['2026年3月4日', '2026-03-04', { locale: 'ja' }],
    ['03/04/2026', '2026-04-03', { format: 'dd/MM/yyyy' }], ['03/04/26', '2026-03-04', { format: 'MM/dd/yy' }],
    ['März 2026', '2026-03-01', { format: 'MMMM yyyy', locale: 'de' }], ['3/4/26', REFUSED, { format: 'd/M/y' }],
    ['03/04/2026', REFUSED], ['2026-02-30', REFUSED], ['2026', REFUSED], ['12:30', REFUSED], ['March 4', REFUSED],
    ['March 2026', REFUSED], ['Monday, March 4, 2026', REFUSED], ['March 3-4, 2026', REFUSED],
    ['4 März 2026', REFUSED], ['before March 4, 2026', REFUSED], ['4 มีนาคม 2569', REFUSED, { locale: 'th' }],
  ],
  datetime: [
    ['2026-03-04T00:30:00+01:00', '2026-03-03T23:30:00Z'], ['2026-03-04T10:00:00.250Z', '2026-03-04T10:00:00.250Z'],
    ['2026-03-04 10:00 -0330', '2026-03-04T13:30:00Z'], ['Wed, 04 Mar 2026 10:00:00 GMT', '2026-03-04T10:00:00Z'],
    ['March 4, 2026 12:05 AM PST', '2026-03-04T08:05:00Z'], ['March 4, 2026, 5pm GMT+2', '2026-03-04T15:00:00Z'],
    ['2026-07-01 12:00', '2026-07-01T10:00:00Z', { timeZone: 'Europe/Berlin' }],
    ['2026-07-01 12:00Z', '2026-07-01T12:00:00Z', { timeZone: 'Europe/Berlin' }],
    ['04.03.2026 10:00 +05:30', '2026-03-04T04:30:00Z', { format: 'dd.MM.yyyy HH:mm XXX' }],
    ['04.03.2026 10:00Z', '2026-03-04T10:00:00Z', { format: 'dd.MM.yyyy HH:mmX' }],
    ['2026-03-04T10:00', REFUSED], ['2026-03-04', REFUSED, { timeZone: 'UTC' }], ['2026-03-04T10:00+99:00', REFUSED],
    ['March 4, 2026 10:00 IST', REFUSED, { timeZone: 'UTC' }],
    ['2026-03-29 02:30', REFUSED, { timeZone: 'Europe/Berlin' }],
    ['2026-10-25 02:30', REFUSED, { timeZone: 'Europe/Berlin' }],
  ],
  version: [
    ['1.10', '1.10'], ['v2.0.0-rc.1+build.5', 'v2.0.0-rc.1+build.5'], ['3.13.0b2', '3.13.0b2'], ['120', '120'],
    ['Version 1.2', REFUSED], ['1.2.', REFUSED], ['1.x', REFUSED], ['3rd', REFUSED], ['2026-03-04', REFUSED],
  ],
  url: [
    ['../a b', 'https://example.org/a%20b', { attr: 'href' }], ['/docs', 'https://example.org/docs'],
    ['mailto:desk@example.org', 'mailto:desk@example.org'], ['Download', REFUSED], ['Note: soon', REFUSED],
    ['JavaScript:void(0)', REFUSED, { attr: 'href' }],
  ],
  boolean: [['Yes', true], ['FALSE', false], ['1', REFUSED], ['constructor', REFUSED]],
};

describe.each(Object.keys(CASES))('%s', (type) => {
  test.each(CASES[type]!)('%s gives %s', (text, value, keys) => {
    const { attr, unit = [], ...rest }: any = keys ?? {};
    const origin = { kind: attr ? 'data' : 'text', attribute: attr, baseUrl: 'https://example.org/news/' } as const;
    expect((readAs(text, { name: type, locale: 'en', units: [unit].flat(), ...rest }, origin) as any).value).toBe(
      value,
    );
  });
});

test('versions order numerically, pre-releases first', () => {
  const ordered = '0.9 1.2-alpha 1.2-beta.2 1.2rc9 1.2rc10 v1.2 1.2.0.0.1 1.9.2 1.10.0 2'.split(' ');
  expect(ordered.toReversed().toSorted((a, b) => compareValues(a, b, { name: 'version' }))).toEqual(ordered);
  expect(compareValues('1.2', '1.2.0+7', { name: 'version' })).toBe(0);
});
