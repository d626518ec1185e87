// Numbers and dates as the running Node's Intl formats them, each with the value that it represents.
import { dates, numbers } from '../../../core/types/locales.json';

export interface Sample {
  type: string;
  text: string;
  keys: object;
  meant?: unknown;
}

const REGIONAL = 'en-GB en-AU en-CA en-IE de-AT fr-CA es-MX es-CL pt-PT ar-SA ar-DZ zh-TW sr-Latn'.split(' ');
const LOCALES = Intl.NumberFormat.supportedLocalesOf([...Object.keys(numbers), ...Object.keys(dates), ...REGIONAL]);

export function writtenPrices(): Sample[] {
  const currencies = 'USD EUR GBP JPY CHF CAD BRL INR IDR KWD SEK CZK'.split(' ');
  const styles = [{}, ...currencies.map((currency) => ({ style: 'currency', currency }) as const)];
  return LOCALES.flatMap((locale) =>
    styles.flatMap((style) => {
      const format = new Intl.NumberFormat(locale, style);
      const { maximumFractionDigits } = format.resolvedOptions();
      return [1.25, -5, 1299, -1234567.75].map((amount) => {
        const meant = Number(amount.toFixed(maximumFractionDigits));
        return { type: 'number', text: format.format(meant), keys: { locale }, meant };
      });
    }),
  );
}

export function writtenDates(): Sample[] {
  const styles = [
    { dateStyle: 'full' },
    { dateStyle: 'long' },
    { day: 'numeric', month: 'short', year: 'numeric' },
  ] as const;
  return LOCALES.flatMap((locale) =>
    styles.flatMap((style) => {
      const format = new Intl.DateTimeFormat(locale, { ...style, timeZone: 'UTC' });
      return ['2026-03-04', '2026-09-25', '2025-11-01'].map((meant) => ({
        type: 'date',
        text: format.format(new Date(meant)),
        keys: { locale },
        meant,
      }));
    }),
  );
}
