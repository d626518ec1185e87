import { valueTypeOf } from '../../../core/contract/compile';
import { readAs } from '../../../core/types/types';

export type Case = [text: string, outcome: unknown, keys?: object];

export const REFUSED = null;
const doubted = (value: unknown) => ({ doubted: value });
const euros = (amount: number) => ({ amount, currency: 'EUR' });
const around = (year: string) => ({ year, now: '2026-12-26T03:00:00Z' });
const BASE = 'https://example.org/news/';
const HREF = { attr: 'href' };
const [BERLIN, LONDON, NEW_YORK] = ['Europe/Berlin', 'Europe/London', 'America/New_York'].map((timeZone) => ({
  timeZone,
}));

// prettier-ignore
export const CASES: Record<string, Case[]> = {
  number: [
    ['1,234,567.5', 1234567.5], ['$.99', 0.99], ['-$5', -5], ['€ −5', -5], ['US$ 20', 20], ['$5 USD', 5], ['-0', 0],
    ['Rs.500', 500], ['1.234,5 €', 1234.5, { locale: 'de' }], ['1 234,5 zł', 1234.5, { locale: 'pl' }],
    ["CHF 1'250.50", 1250.5, { locale: 'de-CH' }], ['₹12,34,567', 1234567, { locale: 'en-IN' }],
    ['١٬٢٣٤٫٥', 1234.5, { locale: 'ar-EG' }], ['1.250', 1250, { locale: 'es' }], ['80 m2', 80, { unit: 'm2' }],
    ['$9/month', 9, { unit: ['/mo', '/month'] }], ['12,34,567', REFUSED], ['0,500', REFUSED], ['1 000', REFUSED],
    ['3.50', REFUSED, { locale: 'de' }], ['1.2k', REFUSED], ['5 M€', REFUSED], ['$199 billion', REFUSED],
    ['5%', REFUSED], ['5-10', REFUSED], ['(5)', REFUSED], ['1e3', REFUSED], ['--5', REFUSED], ['from $5', REFUSED],
    ['2 TB', REFUSED, { unit: 'GB' }], ['free', REFUSED],
    // Scientific notation
    ['1.5E+00', 1.5], ['-2.50e-03', -0.0025], ['1E+05', 100000], ['1.5e3', 1500], ['1,5E-02', 0.015, { locale: 'de' }],
    ['1.500E+03', 1500, { locale: 'de' }], ['4.2E-01 mg/l', 0.42, { unit: 'mg/l' }], ['1,234E+05', REFUSED],
    ['1.5E+99', REFUSED], ['1.5E', REFUSED], ['12E+3', REFUSED],
    // Currencies
    ['£51.00', REFUSED, { unit: 'EUR' }], ['51 USD', REFUSED, { unit: 'EUR' }], ['CA$5', REFUSED, { unit: 'US$' }],
    ['€51', 51, { unit: 'EUR' }], ['$5', 5, { unit: 'USD' }], ['$9', 9, { unit: '/month' }], ['5 USD', 5, { unit: '$' }],
    ['$5 CAD', REFUSED, { unit: 'USD' }], ['R$ 5', REFUSED, { unit: '$' }], ['£5', REFUSED, { unit: '€/kg' }],
    ['£5', 5, { unit: ['EUR', 'GBP'] }], ['£5 USD', REFUSED], ['₿5', 5], ['₿5', REFUSED, { unit: 'USD' }],
    ['Rs.500', 500, { unit: 'Rs' }], ['Bs.500', REFUSED, { unit: 'Bs' }], ['-R5', -5, { unit: 'R' }], ['5 BN$', REFUSED],
    ['99¢', REFUSED], ['50p', REFUSED], ['99 ct', REFUSED], ['99￠', REFUSED], ['99¢', 99, { unit: '¢' }],
    ['50p', REFUSED, { unit: ['£', 'p'] }], ['£2', REFUSED, { unit: 'p' }], ['£1.50p', 1.5, { unit: 'p' }],
    // A separator that is ambiguous with this currency
    ['Rp 10.000', REFUSED], ['10.000 ₫', REFUSED], ['1.299 €', REFUSED], ['1,299 €', REFUSED], ['R$ 1.299', REFUSED],
    ['1.299', REFUSED, { unit: 'EUR' }], ['$1,299', REFUSED, { locale: 'de' }], ['$19.990', doubted(19.99)],
    ['1,299 EUR', doubted(1299)], ['$3.599', 3.599], ['KWD 1.250', 1.25], ['€1,299', 1299], ['€0.125', 0.125],
    ['Rp 10.000', 10000, { locale: 'id' }], ['1,799 €', 1.799, { locale: 'de' }], ['€1.799', 1.799, { locale: 'en-IE' }],
    // Dashes
    ['– $5', REFUSED], ['- 5', REFUSED], ['5 –', REFUSED], ['€ - 5', REFUSED], ['—5', REFUSED], ['−5', -5], ['− 5', -5],
    ['$-5', -5], ['–5', -5], ['-€ 5', -5], ['+ 5', 5], ['- 5', doubted(-5), { isConstant: true }],
    // Numbers in structured data
    ['165.000', 165, { locale: 'de', kind: 'structured' }], ['19,99', 19.99, { locale: 'de', kind: 'structured' }],
    ['1.299,00', 1299, { locale: 'de', kind: 'structured' }], ['1.299 €', 1299, { locale: 'de', kind: 'structured' }],
    ['1.299', 1.299, { unit: 'EUR', kind: 'structured' }], ['19.99', 19.99, { locale: 'de', attr: 'data-price' }],
    ['1.299', doubted(1299), { locale: 'de', kind: 'structured', isCut: true }],
    ['165.000', doubted(165000), { locale: 'de', attr: 'data-price' }], ['1.299', 1299, { locale: 'de', attr: 'title' }],
    // Price notations used by shops
    ['-,99 €', 0.99, { locale: 'de' }], ['Fr. –.90', 0.9], ['–.90', 0.9, { locale: 'de-CH' }], ['-.25', -0.25],
    ['-0,99 €', -0.99, { locale: 'de' }], ['−,99', -0.99, { locale: 'de' }],
    ['19,- €', 19, { locale: 'de' }], ['19,– €', 19], ['1.299,-- €', 1299, { locale: 'de' }], ['1.299,- €', REFUSED],
    ['Fr. 19.–', 19, { locale: 'de-CH' }], ['5,00 $US', 5, { locale: 'fr' }], ['5,00 $ CA', 5, { locale: 'fr-CA' }],
    ['kr 199,-', 199, { locale: 'nb' }], ['R$ 1.299,90', 1299.9, { locale: 'pt-BR' }], ['1 299 Kč', 1299],
    ['￥１，２８０', 1280, { locale: 'ja' }], ['－５', -5], ['\u200f\u200e-5.00\u00a0\u200f₪', -5, { locale: 'he' }],
    ['\u061c-٥', -5, { locale: 'ar' }], ['\u200e−۵', -5, { locale: 'fa' }],
    // Notations that differ between CLDR releases
    ["1'234,5", 1234.5, { locale: 'fr-CH' }], ['1\u202f234.50 CHF', 1234.5, { locale: 'fr-CH' }],
    ['1,234', REFUSED, { locale: 'en-ZA' }], ['1.234', 1234, { locale: 'en-DE' }], ['\u20c1 5', 5],
  ],
  integer: [['1.23457E+11', REFUSED], ['1,024', 1024], ['007', 7], ['1.000', REFUSED], ['165.000', REFUSED, { locale: 'de', kind: 'structured' }], ['9007199254740993', REFUSED]],
  money: [
    ['€5', euros(5)], ['1.250,50 €', euros(1250.5), { locale: 'de' }], ['5', euros(5), { currency: 'EUR' }], ['EUR 5/month', euros(5), { unit: '/month' }],
    ['CA$5', { amount: 5, currency: 'CAD' }], ['$5', { amount: 5, currency: 'CAD' }, { currency: 'CAD' }], ['£5', { amount: 5, currency: 'EGP' }, { currency: 'EGP' }],
    ['$5', REFUSED], ['5 kr', REFUSED], ['5', REFUSED], ['€5', REFUSED, { currency: 'USD' }], ['CA$5', REFUSED, { currency: 'USD' }],
    ['99¢', REFUSED, { currency: 'USD' }], ['1.299', REFUSED, { currency: 'EUR' }], ['₿1', REFUSED],
  ],
  duration: [
    ['PT1H30M', 5400], ['P1DT0.5H', 88_200], ['P0Y0M0DT0H35M0.000S', 2100], ['PTH5M', 300], ['1 h 30 min', 5400], ['1h30', 5400], ['1h30m5s', 5405],
    ['1 hour and 5 mins.', 3900], ['1,5 Std.', 5400], ['1½ hours', 5400], ['1 1/2 hrs', 5400], ['2 days, 1 hour', 176_400], ['1時間30分', 5400], ['1:30:00', 5400],
    ['1:30 h', 5400], ['1:30', 90, { unit: 'min' }], ['45', 2700, { unit: 'min' }],
    ['1:30', REFUSED], ['45', REFUSED], ['P1M', REFUSED], ['PT', REFUSED], ['10-15 min', REFUSED], ['1,000 s', REFUSED], ['5 min 10 min', REFUSED],
    ['2 months', REFUSED], ['-5 min', REFUSED], ['1:75:00', REFUSED], ['5 min ago', REFUSED], ['1:30:00 pm', REFUSED], ['1/0 h', REFUSED],
  ],
  date: [
    ['December 26', '2026-12-26', around('next')], ['December 26', '2026-12-26', around('last')], ['December 25', '2027-12-25', around('next')],
    ['December 27', '2025-12-27', around('last')], ['January 5', '2027-01-05', around('nearest')], ['October 5', '2026-10-05', around('nearest')],
    ['February 29', '2028-02-29', around('next')], ['May 4, 2020', '2020-05-04', around('next')], ['Monday, January 2', REFUSED, around('next')],
    ['February 30', REFUSED, around('next')], ['December 25', '2026-12-25', { ...around('next'), timeZone: 'America/Chicago' }],
    ['1st day of May, 2026', '2026-05-01', { format: "d 'day of' MMMM, yyyy" }], ['13/04/2026', '2026-04-13', { format: ['MM/dd/yyyy', 'dd/MM/yyyy'] }],
    ['03/04/2026', doubted('2026-03-04'), { format: ['MM/dd/yyyy', 'dd/MM/yyyy'] }],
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
    ['4 März 2026', REFUSED], ['before March 4, 2026', REFUSED], ['4 มีนาคม 2569', '2026-03-04', { locale: 'th' }],
    ...['en', 'en-GB', 'en-AU', 'en-IN', 'en-CA'].flatMap((locale): Case[] => [
      ['4 Sep 2026', '2026-09-04', { locale, format: 'd MMM yyyy' }], ['4 Sept 2026', '2026-09-04', { locale }],
      ['4 Sept. 2026', '2026-09-04', { locale, format: 'd MMM yyyy' }], ['4 Sep 2026', '2026-09-04', { locale }],
    ]),
    ['4 tháng 3, 2026', '2026-03-04', { locale: 'vi' }], ['٤ مارس ٢٠٢٦', '2026-03-04', { locale: 'ar-SA' }],
    ['14 July 2026 18:00 IST', '2026-07-14'], ['March 4, 2026 9:00-10:00', '2026-03-04'],
    // Other calendars
    ['13 اسفند 1404', REFUSED, { locale: 'fa', format: 'd MMMM yyyy' }], ['1404/12/13', REFUSED, { format: 'yyyy/MM/dd' }],
    ['۱۴۰۴-۱۲-۱۳', REFUSED], ['15/09/1447', REFUSED, { locale: 'ar', format: 'dd/MM/yyyy' }], ['5786-06-15', REFUSED],
    ['4 March 2569', REFUSED], ['4 March 2569', '2026-03-04', { locale: 'en-u-ca-buddhist' }],
    ['29/02/2567', '2024-02-29', { locale: 'th', format: 'dd/MM/yyyy' }], ['04/03/69', REFUSED, { locale: 'th', format: 'dd/MM/yy' }],
    ['04/03/2026', '2026-03-04', { locale: 'th', format: 'dd/MM/yyyy' }], ['令和8年3月4日', REFUSED, { locale: 'ja' }],
    ['令和08年3月4日', REFUSED, { locale: 'ja', format: '令和yy年M月d日' }], ['R08.03.04', REFUSED, { format: "'R'yy.MM.dd" }],
    ['115/03/04', REFUSED, { locale: 'zh-TW', format: 'yy/MM/dd' }], ['2082-11-20', REFUSED, { locale: 'ne' }],
    ['25/06/2018', REFUSED, { locale: 'am-u-ca-ethiopic', format: 'dd/MM/yyyy' }], ['25 October 1415', '1415-10-25'],
    ['1415-10-25', '1415-10-25', { locale: 'en-u-ca-gregory' }], ['9999-12-31', '9999-12-31'],
    ['1400-01-01', '1400-01-01', { isConstant: true }],
  ],
  datetime: [
    ['3/4/2026 9:30A.M.', '2026-03-04T09:30:00Z', { format: 'M/d/yyyy h:mm a', timeZone: 'UTC' }], ['May 4, 2026 at noon', '2026-05-04T12:00:00Z', { timeZone: 'UTC' }],
    ['Sat, Jan 2 at 9 a.m.', '2027-01-02T09:00:00Z', { ...around('next'), timeZone: 'UTC' }],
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
    // Time zone names
    ...['CET', 'cet', 'C.E.T.', '(CET)', 'MEZ', 'Central European Time'].flatMap((name): Case[] => [
      [`14 July 2026 18:00 ${name}`, REFUSED, BERLIN], [`14 January 2026 18:00 ${name}`, '2026-01-14T17:00:00Z', BERLIN],
    ]),
    ['14 July 2026 18:00CET', REFUSED, BERLIN], ['2026-07-14 18:00 CEST', '2026-07-14T16:00:00Z', BERLIN],
    ['14 January 2026 18:00 CEST', REFUSED, BERLIN], ['14 July 2026 18:00 CET', doubted('2026-07-14T17:00:00Z')],
    ['14. Juli 2026, 18:00 Uhr MESZ', '2026-07-14T16:00:00Z', { ...BERLIN, locale: 'de' }],
    ['25 October 2026 02:30 CEST', '2026-10-25T00:30:00Z', BERLIN], ['14 July 2026 18:00 JST', '2026-07-14T09:00:00Z', BERLIN],
    ['14 July 2026 18:00 IST', '2026-07-14T12:30:00Z', { timeZone: 'Asia/Kolkata' }], ['14 July 2026 18:00 IST', REFUSED, BERLIN],
    ['14 July 2026 18:00 IST', '2026-07-14T17:00:00Z', { timeZone: 'Europe/Dublin' }], ['14 July 2026 18:00 BST', REFUSED],
    ['14 July 2026 18:00 BST', '2026-07-14T17:00:00Z', LONDON], ['14 July 2026 18:00 GMT', doubted('2026-07-14T18:00:00Z'), LONDON],
    ['14 July 2026 18:00 EST', '2026-07-14T08:00:00Z', { timeZone: 'Australia/Sydney' }],
    ['14 July 2026 18:00 EST', REFUSED, { timeZone: 'Australia/Perth' }], ['14 July 2026 18:00 EST', REFUSED, NEW_YORK],
    ['14 July 2026 18:00 PST', '2026-07-14T10:00:00Z', { timeZone: 'Asia/Manila' }],
    ['14 January 2026 18:00 EST', '2026-01-14T23:00:00Z', { timeZone: 'America/Chicago' }],
    ['July 14, 2026 6pm ET', '2026-07-14T22:00:00Z', NEW_YORK], ['July 14, 2026 6pm ET', REFUSED, BERLIN],
    ['July 14, 2026 6pmET', REFUSED, BERLIN], ['July 14, 2026 6:00 p.m. (Eastern Time)', '2026-07-14T22:00:00Z', NEW_YORK],
    ['Wed, 04 Mar 2026 10:00:00 CST', '2026-03-04T02:00:00Z', { timeZone: 'Asia/Shanghai' }],
    ['Wed, 04 Mar 2026 10:00:00 CST', doubted('2026-03-04T16:00:00Z')], ['Tue, 14 Jul 2026 18:00:00 EST', REFUSED, NEW_YORK],
    ['Tue, 14 Jul 2026 18:00:00 GMT', '2026-07-14T18:00:00Z', LONDON], ['Tue, 14 Jul 2026 18:00:00 +0000 (CEST)', REFUSED],
    ['Tue, 14 Jul 2026 18:00:00 +0200 (CEST)', '2026-07-14T16:00:00Z'], ['10:00 OCT 3, 2026', '2026-10-03T08:00:00Z', BERLIN],
    ['Tue Jul 14 2026 18:00:00 GMT+0200 (Central European Summer Time)', '2026-07-14T16:00:00Z'],
    ['14.07.2026 18:00 CET', REFUSED, { ...BERLIN, format: "dd.MM.yyyy HH:mm 'CET'" }],
    ['14.07.2026 18:00 UTC', '2026-07-14T18:00:00Z', { ...BERLIN, format: "dd.MM.yyyy HH:mm 'UTC'" }],
    ['2026-07-14T18:00Z', '2026-07-14T18:00:00Z', { ...BERLIN, format: "yyyy-MM-dd'T'HH:mm'Z'" }],
    ['14.07.2026 18:00 GMT+3', '2026-07-14T15:00:00Z', { ...BERLIN, format: "dd.MM.yyyy HH:mm 'GMT'X" }],
    ['14.07.2026 18:00 GMT+3', '2026-07-14T15:00:00Z', { ...BERLIN, format: "dd.MM.yyyy HH:mm 'GMT+3'" }],
    ['14.07.2026 18:00 XYT', doubted('2026-07-14T16:00:00Z'), { ...BERLIN, format: "dd.MM.yyyy HH:mm 'XYT'" }],
    ['14.07.2026 AT 18:00', '2026-07-14T16:00:00Z', { ...BERLIN, format: "dd.MM.yyyy 'AT' HH:mm" }],
    ['Ce est le 14.07.2026 18:00', '2026-07-14T16:00:00Z', { ...BERLIN, format: "'Ce est le' dd.MM.yyyy HH:mm" }],
    ['14.07.2026 18:00 Uhr (mez)', REFUSED, { ...BERLIN, format: "dd.MM.yyyy HH:mm 'Uhr (mez)'" }],
    ['UTC 18:00 14.07.2026', '2026-07-14T18:00:00Z', { ...BERLIN, format: "'UTC' HH:mm dd.MM.yyyy" }],
    // Values of the "timeZone" key
    ['14 July 2026 18:00 BST', REFUSED, { timeZone: 'BST' }], ['14 July 2026 18:00 EDT', '2026-07-14T22:00:00Z', { timeZone: 'EST' }],
    ['2026-07-14 18:00', REFUSED, { timeZone: 'BST' }], ['2026-07-14 18:00', REFUSED, { timeZone: 'ast' }],
    ['2026-07-14 18:00', doubted('2026-07-14T23:00:00Z'), { timeZone: 'EST' }],
    ['2026-07-14 18:00', doubted('2026-07-15T01:00:00Z'), { timeZone: 'PST' }],
    ['2026-07-14 18:00', doubted('2026-07-14T12:30:00Z'), { timeZone: '+05:30' }],
    ['2026-07-14 18:00', '2026-07-14T16:00:00Z', { timeZone: 'CET' }], ['2026-07-14 18:00Z', '2026-07-14T18:00:00Z', { timeZone: 'BST' }],
    // Ranges
    ['4. März 2026, 22:00-02:00 Uhr', REFUSED, { ...BERLIN, locale: 'de' }],
    ...['14:00-05:00', '10pm-2', '10pm-02', '9.00-10.00', '22:00–02:00', '22:00−02:00', '22:00 - 02:00'].map(
      (range): Case => [`March 4, 2026 ${range}`, REFUSED, BERLIN],
    ),
    ['2026-03-04 22:00-02:00', REFUSED, BERLIN], ['March 4, 2026 22:00 -02:00', doubted('2026-03-05T00:00:00Z'), BERLIN],
    ['2026-03-04T22:00-02:00', '2026-03-05T00:00:00Z'], ['2026-03-04 22:00:00-02:00', '2026-03-05T00:00:00Z'],
    ['4 Mar 2026 22:00 -0200', '2026-03-05T00:00:00Z'], ['March 4, 2026 14:00-05:00', '2026-03-04T19:00:00Z', NEW_YORK],
    ['March 4, 2026 22:00 UTC−2', '2026-03-05T00:00:00Z'],
    ['3/4/2026 9:30\u202fp.m.', '2026-03-04T21:30:00Z', { format: 'M/d/yyyy h:mm a', timeZone: 'UTC', locale: 'en-CA' }],
  ],
  version: [
    ['1.10', '1.10'], ['v2.0.0-rc.1+build.5', 'v2.0.0-rc.1+build.5'], ['3.13.0b2', '3.13.0b2'], ['120', '120'],
    ['Version 1.2', REFUSED], ['1.2.', REFUSED], ['1.x', REFUSED], ['3rd', REFUSED], ['2026-03-04', REFUSED],
  ],
  url: [
    ['../a b', 'https://example.org/a%20b', { attr: 'href' }], ['/docs', 'https://example.org/docs'],
    ['mailto:desk@example.org', 'mailto:desk@example.org'], ['Download', REFUSED], ['Note: soon', REFUSED],
    ['JavaScript:void(0)', REFUSED, { attr: 'href' }],
    ...[
      '#', '#!', 'java\nscript:x()', '\u200bjavascript:x()', 'javascript;', 'javascript%3Ax()', 'void(0)', 'vbscript:x', 'about:blank',
      'data:,', 'blob:https://example.org/1', '{{url}}', '/p/${id}', '<%= link %>', '/p/%7B%7Bid%7D%7D', '/img/{width}.jpg',
      'undefined', 'null', '[object Object]', 'url(/a.jpg)', 'www.example.org/x', 'example.org', 'example.shop/x',
      'example.org:8080/x', 'desk@example.org', 'http//example.org', 'https://a.org/ https://b.org/', '/a.jpg /b.jpg', 'mailto:',
    ].map((text): Case => [text, REFUSED, HREF]),
    ...['a.jpg 1x, b.jpg 2x', 'a.jpg 640w', '/a?w=1 1x,/a?w=2 2x', 'a.jpg, b.jpg'].map((text): Case => [text, REFUSED, { attr: 'srcset' }]),
    ...['Read more', 'Download', 'Note: soon', 'https://a.org/ is our site', 'a.jpg,b.jpg', '["/a"]'].map(
      (text): Case => [text, REFUSED, { kind: 'data' }],
    ),
    ['Home', REFUSED, { attr: 'title' }], ['photo.jpg', REFUSED, { attr: 'alt' }],
    ['background-image:url(/a.jpg)', REFUSED, { attr: 'style' }], ['my-post', doubted(`${BASE}my-post`), { kind: 'data' }],
    ['/img/undefined', doubted('https://example.org/img/undefined'), HREF], ['#', doubted(`${BASE}#`), { ...HREF, isConstant: true }],
    ...['#section', '?page=2', 'about', 'index.php/x', 'README.md', 'logo@2x.png', 'a.js,b.js', 'v1.2/x', '?u=https://b.org/'].map(
      (text): Case => [text, BASE + text, HREF],
    ),
    ['Annual Report.pdf', `${BASE}Annual%20Report.pdf`, HREF], ['tel:+1 555 0100', 'tel:+1 555 0100', HREF],
    ['/My Files/a b.pdf', 'https://example.org/My%20Files/a%20b.pdf', { kind: 'data' }], ['a.jpg', `${BASE}a.jpg`, { attr: 'srcset' }],
    ['//c.org/w_9,h_9/https://b.org/a.jpg', 'https://c.org/w_9,h_9/https://b.org/a.jpg', { kind: 'structured' }],
    ['/wiki/JavaScript:_A_Guide', 'https://example.org/wiki/JavaScript:_A_Guide', HREF], ['a^b?c^d', `${BASE}a^b?c^d`, HREF],
  ],
  boolean: [['Yes', true], ['FALSE', false], ['1', REFUSED], ['constructor', REFUSED]],
};

/**
 * Parses a text as the named type. `keys` has the field's keys, and properties that describe where the text came from.
 */
export function read(name: string, text: string, keys: object = {}) {
  const { attr, kind = attr ? 'data' : 'text', isCut, isConstant, now, unit = [], ...rest }: any = keys;
  const origin = { kind, attribute: attr, isCut, isConstant, baseUrl: BASE };
  return readAs(text, valueTypeOf({ type: name, unit, ...rest }), { ...origin, now });
}

export function outcomeOf(name: string, text: string, keys?: object) {
  const reading = read(name, text, keys);
  if ('advice' in reading) return REFUSED;
  return reading.warning ? doubted(reading.value) : reading.value;
}
