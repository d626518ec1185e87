// Reads the `money` type: an amount with the ISO code of its currency.
import { quote } from '../wording';
import { type Currency, currencyOfUnit } from './currency';
import { currencyCodes } from './locale';
import { exactNumber, readNumber, currencySignsOf } from './number';
import type { Money, MoneyType, ValueSource, Reading } from './reading';

const MAX_LISTED = 4;

export function currencyProblem(code: string): string | undefined {
  if (currencyCodes().has(code.toUpperCase())) return undefined;
  return `${quote(code)} is not the ISO 4217 code of a currency, such as USD or EUR.`;
}

export function readMoney(written: string | number, type: MoneyType, source: ValueSource): Reading<Money> {
  const signs = typeof written === 'number' ? {} : currencySignsOf(written, type.units);
  if (signs.minorUnit !== undefined && !signs.currency) {
    return { advice: `${quote(signs.minorUnit)} is a hundredth of a currency. Write it as a fraction with "replace".` };
  }
  const statedCurrency = source.currency?.toUpperCase();
  const shownCurrency = currencyOfUnit(source.unit ?? '') ?? signs.currency;
  const possible = statedCurrency
    ? (shownCurrency ?? [statedCurrency]).filter((code) => code === statedCurrency)
    : shownCurrency;
  const currency = chooseCurrency(possible, type.currency);
  // Passing the currency as a unit lets its conventions distinguish a decimal separator from a group separator.
  const units = typeof currency === 'string' ? [...type.units, currency] : type.units;
  const amount =
    typeof written === 'number'
      ? exactNumber(written, 'number')
      : readNumber(written, { name: 'number', locale: type.locale, units }, source);
  if ('advice' in amount) return amount;
  if (typeof currency !== 'string') return currency;
  return { ...amount, value: { amount: Number(amount.value), currency } };
}

/** Chooses the currency. `possible` lists the codes that the page allows, and is undefined if the page names none. */
function chooseCurrency(possible: Currency | undefined, declared: string | undefined): string | { advice: string } {
  if (!possible)
    return (
      declared ?? {
        advice:
          'It names no currency. Select it together with its sign, or set "currency" to the ISO code of the one that the page uses.',
      }
    );
  const [first] = possible;
  if (first === undefined) return { advice: 'The page gives it two currencies.' };
  const listed = possible.slice(0, MAX_LISTED).join(' or ') + (possible.length > MAX_LISTED ? ' or another' : '');
  if (declared !== undefined) {
    if (possible.includes(declared)) return declared;
    return { advice: `It is in ${listed}, not ${declared}. Ask the site for that currency, or change "currency".` };
  }
  if (currencyProblem(first)) return { advice: `${quote(first)} has no ISO code. Use "type: number".` };
  // A bare £ means GBP, because the other pounds either add a letter to the sign or equal sterling.
  if (possible.length === 1 || first === 'GBP') return first;
  return { advice: `Its sign may mean ${listed}. Set "currency" to say which.` };
}
