// Which currencies a sign or a word may stand for, and how their amounts are written.
import { lazy } from '../memo';
import { currencyCodes } from './locale';

/** The ISO codes that a sign may stand for: one for `€`, many for `$`. */
export type Currency = readonly string[];

const DOLLARS =
  'USD CAD AUD NZD HKD SGD TWD MXN ARS CLP COP UYU DOP CUP BBD BMD BND BSD BZD FJD GYD JMD KYD LRD NAD SBD SRD TTD XCD';

/** No lone letter is here: in `5 K` or `5 M€` it is a magnitude. */
const SIGNS: Record<string, string> = {
  '$ dollar dollars Dollar Dollars': DOLLARS,
  '£': 'GBP EGP FKP GIP LBP SHP SSP SYP',
  '¥': 'JPY CNY',
  元: 'CNY TWD HKD MOP',
  'kr kr. Kr Kr.': 'SEK NOK DKK ISK',
  'Rs Rs. ₨': 'INR PKR LKR NPR MUR SCR',
  'Fr. Fr': 'CHF XAF XOF XPF',
  '₩ 원': 'KRW KPW',
  'руб руб.': 'RUB BYN',
  'lei Lei': 'RON MDL',
  '﷼': 'IRR SAR YER OMR QAR',
  '€ eur euro euros Euro Euros': 'EUR',
  'usd U$S': 'USD',
  gbp: 'GBP',
  'chf SFr. sFr.': 'CHF',
  C$: 'CAD NIO',
  A$: 'AUD',
  S$: 'SGD',
  R$: 'BRL',
  NT$: 'TWD',
  RD$: 'DOP',
  EC$: 'XCD',
  '£GB GB£': 'GBP',
  'E£': 'EGP',
  'JP¥ 円': 'JPY',
  'CN¥ RMB': 'CNY',
  '₹': 'INR',
  '₽': 'RUB',
  '₴ грн грн.': 'UAH',
  '₺ TL': 'TRY',
  '₪': 'ILS',
  '₫ đ VNĐ': 'VND',
  '฿': 'THB',
  '₱': 'PHP',
  '₦': 'NGN',
  '₸': 'KZT',
  '₾': 'GEL',
  '₼': 'AZN',
  '֏': 'AMD',
  '₲': 'PYG',
  '₡': 'CRC',
  '₵ GH₵': 'GHS',
  '₭': 'LAK',
  '₮': 'MNT',
  '৳': 'BDT',
  '៛': 'KHR',
  '؋': 'AFN',
  '\u20c0': 'KGS',
  '\u20c1 ر.س ر.س.': 'SAR',
  'د.إ د.إ.': 'AED',
  'S/ S/.': 'PEN',
  zł: 'PLN',
  Kč: 'CZK',
  Ft: 'HUF',
  'Rp Rp.': 'IDR',
  RM: 'MYR',
  'лв лв.': 'BGN',
};

const currenciesBySign = lazy(() => {
  const entries = Object.entries(SIGNS).flatMap(([signs, codes]) => signs.split(' ').map((sign) => [sign, codes]));
  for (const code of DOLLARS.split(' ')) {
    const country = code.slice(0, 2);
    // `5 BN$` is five billion.
    if (country !== 'BN') entries.push([`${country}$`, code], [`$${country}`, code]);
  }
  for (const code of currencyCodes()) entries.push([code, code]);
  return new Map<string, Currency>(entries.map(([sign, codes]) => [sign!, codes!.split(' ')]));
});

const MINOR_UNIT = /^(?:[¢₥₰cp]|cts?\.?|cents?|pence|Rappen|[öø]re|коп\.?|GB[Xp])$/i;

/** Cents, pence and the like. */
export function isMinorUnit(text: string): boolean {
  return MINOR_UNIT.test(text);
}

/** The currencies that a text such as `€`, `$ CA` or `USD $` names. Undefined if it holds anything else. */
export function currenciesIn(text: string): Currency[] | undefined {
  if (!text) return [];
  const whole = currencyOf(text) ?? currencyOf(text.replace(' ', ''));
  if (whole) return [whole];
  const parts = (text.match(/[A-Z]{3}(?=\p{Sc})|\p{Sc}(?=[A-Z]{3})|\S+/gu) ?? []).map(currencyOf);
  return parts.every((part) => part !== undefined) ? parts : undefined;
}

function currencyOf(sign: string): Currency | undefined {
  // A sign without an ISO code, such as ₿, is its own name.
  return currenciesBySign().get(sign) ?? (/^\p{Sc}$/u.test(sign) && !isMinorUnit(sign) ? [sign] : undefined);
}

/** The codes that all the currencies may stand for. Empty if they disagree, and undefined without any currency. */
export function commonCurrency(currencies: readonly Currency[]): Currency | undefined {
  if (currencies.length < 2) return currencies[0];
  return currencies[0]!.filter((code) => currencies.every((other) => other.includes(code)));
}

const WHOLE = 'IDR VND JPY KRW CLP COP HUF ISK PYG IRR IQD UGX XAF XOF XPF'.split(' ');
const THOUSANDTHS = 'KWD BHD OMR JOD TND LYD'.split(' ');
const DECIMAL_COMMA =
  'EUR BRL TRY DKK SEK NOK PLN CZK RON MDL BGN RSD BAM MKD HRK RUB BYN UAH KZT AZN GEL ARS UYU BOB VES CRC'.split(' ');

/** How prices are written where the currency is at home. Of a shared sign, its best known currency decides. */
export function customOf([code = '']: Currency): 'whole' | 'thousandths' | 'comma' | 'point' {
  if (WHOLE.includes(code)) return 'whole';
  if (THOUSANDTHS.includes(code)) return 'thousandths';
  return DECIMAL_COMMA.includes(code) ? 'comma' : 'point';
}

/** What the signs in a text such as `$ CAD /month` may stand for together. Undefined if it has none. */
export function currencyOfUnit(unit: string): Currency | undefined {
  return commonCurrency(currenciesIn(unit) ?? unit.split(' ').flatMap((word) => currenciesIn(word) ?? []));
}

/** The `/month` of `$ CAD /month`. */
export function withoutCurrency(unit: string): string {
  if (currenciesIn(unit)) return '';
  return unit
    .split(' ')
    .filter((word) => !currenciesIn(word))
    .join(' ');
}

/** A shared sign stands for its best known currency: `$` and `USD` are the same, but `CA$` is written to differ. */
export function isSameUnit(a: string, b: string): boolean {
  return currencyOfUnit(a)?.[0] === currencyOfUnit(b)?.[0] && withoutCurrency(a) === withoutCurrency(b);
}

/** No sign is longer. */
const MAX_SIGN_LENGTH = 8;
const LETTER = /\p{L}/u;

/** The currency sign that a text ends with, as a word of its own: the `US$` of `from US$`. */
export function signAtEnd(text: string): string | undefined {
  const tail = text.slice(-2 * MAX_SIGN_LENGTH).replace(/[ +−-]+$/, '');
  for (let start = Math.max(0, tail.length - MAX_SIGN_LENGTH); start < tail.length; start++) {
    const sign = tail.slice(start);
    if (!currencyOf(sign) || (LETTER.test(sign[0]!) && LETTER.test(tail[start - 1] ?? ''))) continue;
    // In `5 € 20`, the sign belongs to the amount before it.
    return /\d ?$/.test(tail.slice(0, start)) && text.endsWith(' ') ? undefined : sign;
  }
  return undefined;
}

/** The currency sign that a text starts with, unless it belongs to an amount after it. */
export function signAtStart(text: string): string | undefined {
  const head = text.slice(0, 2 * MAX_SIGN_LENGTH).replace(/^(?:[.,][-–—]+)? ?/, '');
  for (let end = Math.min(MAX_SIGN_LENGTH, head.length); end > 0; end--) {
    if (currencyOf(head.slice(0, end)) && !/[\p{L}\d]/u.test(head[end] ?? '')) return head.slice(0, end);
  }
  return undefined;
}
