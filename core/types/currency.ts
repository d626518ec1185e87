// Which currencies a sign or a word may stand for, and how their amounts are written.
import { lazy } from '../memo';
import { currencyCodes } from './locale';

/** The ISO codes that a sign may stand for: one for `€`, many for `$`. */
export type Currency = readonly string[];

const DOLLARS =
  'USD CAD AUD NZD HKD SGD TWD MXN ARS CLP COP UYU DOP CUP BBD BMD BND BSD BZD FJD GYD JMD KYD LRD NAD SBD SRD TTD XCD';

/** Single Latin letters such as K and M are left out, because in `5 K` or `5 M€` they are magnitudes. */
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
    // `5 BN$` means five billion dollars, not Brunei dollars.
    if (country !== 'BN') entries.push([`${country}$`, code], [`$${country}`, code]);
  }
  for (const code of currencyCodes()) entries.push([code, code]);
  return new Map<string, Currency>(entries.map(([sign, codes]) => [sign!, codes!.split(' ')]));
});

const MINOR_UNIT = /^(?:[¢₥₰cp]|cts?\.?|cents?|pence|Rappen|[öø]re|коп\.?|GB[Xp])$/i;

/** True for a minor currency unit, such as cents or pence. */
export function isMinorUnit(text: string): boolean {
  return MINOR_UNIT.test(text);
}

/** Returns the currencies in a text such as `€`, `$ CA` or `USD $`, or undefined if the text contains anything else. */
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

/**
 * Returns the codes that all the currencies share: empty if they disagree, and undefined if there are no currencies.
 */
export function commonCurrency(currencies: readonly Currency[]): Currency | undefined {
  if (currencies.length < 2) return currencies[0];
  return currencies[0]!.filter((code) => currencies.every((other) => other.includes(code)));
}

const NO_DECIMALS = 'IDR VND JPY KRW CLP COP HUF ISK PYG IRR IQD UGX XAF XOF XPF'.split(' ');
const THREE_DECIMALS = 'KWD BHD OMR JOD TND LYD'.split(' ');
const DECIMAL_COMMA =
  'EUR BRL TRY DKK SEK NOK PLN CZK RON MDL BGN RSD BAM MKD HRK RUB BYN UAH KZT AZN GEL ARS UYU BOB VES CRC'.split(' ');

/** Returns how prices are written in the currency's home country. A shared sign uses its best-known currency. */
export function decimalStyleOf([code = '']: Currency): 'whole' | 'thousandths' | 'comma' | 'point' {
  if (NO_DECIMALS.includes(code)) return 'whole';
  if (THREE_DECIMALS.includes(code)) return 'thousandths';
  return DECIMAL_COMMA.includes(code) ? 'comma' : 'point';
}

/** Returns the currency that the signs in a text such as `$ CAD /month` agree on, or undefined if there is no sign. */
export function currencyOfUnit(unit: string): Currency | undefined {
  return commonCurrency(currenciesIn(unit) ?? unit.split(' ').flatMap((word) => currenciesIn(word) ?? []));
}

/** Removes the currency from a unit: `$ CAD /month` becomes `/month`. */
export function withoutCurrency(unit: string): string {
  if (currenciesIn(unit)) return '';
  return unit
    .split(' ')
    .filter((word) => !currenciesIn(word))
    .join(' ');
}

/** A shared sign counts as its best-known currency, so `$` equals `USD`, but not `CA$`. */
export function isSameUnit(a: string, b: string): boolean {
  return currencyOfUnit(a)?.[0] === currencyOfUnit(b)?.[0] && withoutCurrency(a) === withoutCurrency(b);
}

const MAX_SIGN_LENGTH = 8;
const LETTER = /\p{L}/u;

/** Returns the currency sign at the end of a text, if it is a separate word: the `US$` of `from US$`. */
export function signAtEnd(text: string): string | undefined {
  const tail = text.slice(-2 * MAX_SIGN_LENGTH).replace(/[ +−-]+$/, '');
  for (let start = Math.max(0, tail.length - MAX_SIGN_LENGTH); start < tail.length; start++) {
    const sign = tail.slice(start);
    if (!currencyOf(sign) || (LETTER.test(sign[0]!) && LETTER.test(tail[start - 1] ?? ''))) continue;
    // In `5 € 20`, the sign belongs to the 5.
    return /\d ?$/.test(tail.slice(0, start)) && text.endsWith(' ') ? undefined : sign;
  }
  return undefined;
}

/** Returns the currency sign at the start of a text, unless a letter or another amount follows the sign directly. */
export function signAtStart(text: string): string | undefined {
  const head = text.slice(0, 2 * MAX_SIGN_LENGTH).replace(/^(?:[.,][-–—]+)? ?/, '');
  for (let end = Math.min(MAX_SIGN_LENGTH, head.length); end > 0; end--) {
    if (currencyOf(head.slice(0, end)) && !/[\p{L}\d]/u.test(head[end] ?? '')) return head.slice(0, end);
  }
  return undefined;
}
