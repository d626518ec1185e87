// A contract's `format` is in Unicode tokens. Luxon's are nearly those, but it takes an unknown one as literal text.
import { quote } from '../wording';

const TOKEN = /'[^']*'|([A-Za-z])\1*/g;
const SAME = 'y yy yyyy M MM MMM MMMM L LL LLL LLLL d dd EEE EEEE H HH h hh m mm s ss a'.split(' ');
const LUXON_TOKENS = new Map([
  ...SAME.map((token): [string, string] => [token, token]),
  ...['E', 'EE'].map((token): [string, string] => [token, 'EEE']),
  ...['S', 'SS', 'SSS'].map((token): [string, string] => [token, 'u']),
  ...'X XX XXX x xx xxx Z ZZ ZZZ ZZZZZ'.split(' ').map((token): [string, string] => [token, 'ZZZ']),
]);

function tokensOf(format: string): string[] {
  return (format.match(TOKEN) ?? []).filter((token) => !token.startsWith("'"));
}

export function hasToken(format: string, letters: string): boolean {
  return tokensOf(format).some((token) => letters.includes(token[0]!));
}

export function luxonFormat(format: string): string {
  return format.replace(TOKEN, (token) => LUXON_TOKENS.get(token) ?? token);
}

export function formatProblem(format: string): string | undefined {
  const unknown = tokensOf(format).find((token) => !LUXON_TOKENS.has(token));
  if (unknown) {
    const advice = /^[YD]/.test(unknown)
      ? `Write ${unknown.toLowerCase()}.`
      : "Use yyyy, MM, MMM, MMMM, dd, EEE, HH, hh, mm, ss, SSS, a or XXX, and put words in quotes: 'at'.";
    return `${quote(unknown)} is not a token of a date format. ${advice}`;
  }
  // What a format leaves out would come from the machine's clock.
  if (!hasToken(format, 'y') || !hasToken(format, 'ML')) {
    return `${quote(format)} needs a year (yyyy) and a month (MM; mm is the minute).`;
  }
  if (hasToken(format, 'h') !== hasToken(format, 'a')) {
    return 'The 12-hour clock needs both "h" and "a" (AM or PM). For the 24-hour clock, write HH.';
  }
  return undefined;
}
