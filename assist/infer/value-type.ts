// Infers a field's type from the texts that the field extracts.
import { valueTypeOf } from '../../core/contract/compile';
import type { Field } from '../../core/contract/field-schema';
import type { Document } from '../../core/parse/tree';
import { escapePattern } from '../../core/pattern';
import { selectAll } from '../../core/select/select';
import { htmlElementOf, type PageText } from '../../core/text/page-text';
import { localeProblem, parseLocale } from '../../core/types/locale';
import { readAs } from '../../core/types/types';
import { dateKeys } from './date-type';

/** Names of numbers that are identifiers rather than amounts. They stay text, because leading zeros matter. */
const IDENTIFIER_NAME = /(?:^|[^a-z])(?:id|sku|zip|isbn|ean|phone|tel|code|postcode|title)(?![a-z])/i;
const VERSION_NAME = /version|release|changelog/i;
const AMOUNT_NAME = /price|cost|amount|total|rat(?:e|ing)|score/i;
const UNIT = /^[-+−]?\d[\d.,]* ?(%|°[CF]?|\p{L}[\p{L}/²³]{0,11})$/u;
/**
 * These suffixes change a number's meaning, so treating them as a unit and dropping them would produce a wrong value.
 */
const MAGNITUDE = /^(?:[kmb]|bn|mn|thousand|[mb]illion|trillion|st|nd|rd|th|[ap]m)$/i;
const DECIMAL_COMMA = /\d,\d\d(?![\d,.])/;
const MAX_LABEL_WORDS = 3;
const MAX_TYPED_TEXT = 2000;
/** A longer text is prose, even if the text contains a number or a date. */
const MAX_NON_PROSE_LENGTH = 80;
const URL_ATTRIBUTE = /^(?:href|(?:data-)?src)$/;
const LANGUAGE_META_SELECTOR = 'meta[property="og:locale"], meta[http-equiv=content-language i], meta[name=language i]';

/** True if the attribute contains the URL of a page or an image. */
export function isUrlAttribute(attr: Field['attr']): boolean {
  return typeof attr === 'string' && URL_ATTRIBUTE.test(attr);
}

/**
 * Returns the type keys to add to `field`, or `{}` for plain text. `hint` is the page's label or name for the value.
 */
export function inferTypeKeys(page: PageText, field: Field, texts: readonly string[], hint: string): Field {
  if (texts.length === 0) return {};
  const whole = typeOf(page, field, texts, hint);
  if (whole || field.pattern !== undefined || field.attr !== undefined) return whole ?? {};
  // Look for a value after a fixed prefix, as in "Version 1.2" and "Posted on 3 March 2026".
  const words = texts[0]!.split(' ');
  for (let count = 1; count < words.length && count <= MAX_LABEL_WORDS; count++) {
    const label = `${words.slice(0, count).join(' ')} `;
    if (/[\d\n]/.test(label) || !texts.every((text) => text.startsWith(label))) break;
    const rests = texts.map((text) => text.slice(label.length));
    const keys = typeOf(page, field, rests, `${hint} ${label}`);
    if (!keys || !(label.endsWith(': ') || /date|version/.test(keys.type!))) continue;
    return { pattern: escapePattern(label) + (keys.type === 'version' ? '(\\S+)' : '(.+)'), ...keys };
  }
  return {};
}

/** Returns the page's locale, or undefined for English, which is the default. */
export function localeOf({ document }: PageText): string | undefined {
  if (!languages.has(document)) {
    const stated = (): string | undefined => selectAll(document, LANGUAGE_META_SELECTOR, '')[0]?.attribute('content');
    languages.set(document, (htmlElementOf(document).attribute('lang') || stated() || '').replace('_', '-'));
  }
  const lang = languages.get(document)!;
  const isTag = /^(?!en\b)[a-z]{2,3}(?:-[a-z]{2})?$/i.test(lang);
  return isTag && !localeProblem(lang) ? parseLocale(lang).baseName : undefined;
}

const languages = new WeakMap<Document, string>();

function typeOf(page: PageText, field: Field, texts: readonly string[], hint: string): Field | undefined {
  const fits = (keys: Field): boolean =>
    texts.every((text) => text.length < MAX_TYPED_TEXT && parsesWithoutWarning(text, { ...field, ...keys }, page));
  if (isUrlAttribute(field.attr)) return [{ type: 'url' } as const].find(fits);
  if (texts.every((text) => /^https?:\/\/\S+$/.test(text))) return [{ type: 'url' } as const].find(fits);
  if (!texts.every((text) => text.length < MAX_NON_PROSE_LENGTH && /\p{Nd}/u.test(text)))
    return [{ type: 'boolean' } as const].find(fits);
  // Attribute values are machine-readable, so the page's locale does not apply.
  const locale = field.attr === undefined ? localeOf(page) : undefined;
  const isVersion = texts.some((text) => /^v\d|^\d+\.\d+\.\d/i.test(text));
  const version: Field[] = texts.some((text) => text.includes('.')) ? [{ type: 'version' }] : [];
  const numbers = IDENTIFIER_NAME.test(hint) && !VERSION_NAME.test(hint) ? [] : numberKeys(texts, hint, locale);
  const date = dateKeys(page, texts[0]!, locale, fits);
  // `24.10.01` and `2024.10.01` are versions rather than dates if the hint says so.
  const isDateLikeVersion = VERSION_NAME.test(hint) && texts.every((text) => /^\d+\.\d+\.\d\d?$/.test(text));
  const dates = date && !isDateLikeVersion ? [date] : [];
  return [...dates, ...(VERSION_NAME.test(hint) ? version : []), ...numbers, ...(isVersion ? version : [])].find(fits);
}

function parsesWithoutWarning(text: string, field: Field, page: PageText): boolean {
  const { attr = [], pattern } = field;
  const [attribute] = [attr].flat();
  const kind = attribute === undefined ? 'text' : attribute === 'content' ? 'structured' : 'data';
  const origin = { kind, attribute, isCut: pattern !== undefined, baseUrl: page.baseUrl() } as const;
  const reading = readAs(text, valueTypeOf(field), origin);
  return 'value' in reading && !reading.warning;
}

function numberKeys(texts: readonly string[], hint: string, pageLocale: string | undefined): Field[] {
  if (texts.some((text) => /^(?:0\d|\+\d{7})/.test(text))) return [];
  if (mayBeThousands(texts, pageLocale)) return [];
  const isAmount = AMOUNT_NAME.test(hint) || texts.some((text) => /\p{Sc}/u.test(text));
  const locale = isAmount || texts.some((text) => /\d[., '’]\d/.test(text)) ? pageLocale : undefined;
  // A single text such as "3 wishes" is not enough evidence of a unit.
  const unit = texts.length > 1 || /\d ?\D{1,3}$/.test(texts[0]!) ? unitsOf(texts) : undefined;
  const types = isAmount ? (['number'] as const) : (['integer', 'number'] as const);
  // Many sites declare English, and still write their prices with a decimal comma.
  const hasDecimalComma = isAmount && locale === undefined && texts.some((text) => DECIMAL_COMMA.test(text));
  const bare = types.map((type): Field => ({ type, locale: hasDecimalComma ? 'de' : locale }));
  return [...bare, ...(unit ? bare.map((keys) => ({ ...keys, unit })) : [])];
}

/**
 * True for a mix such as "911" and "1.010" on an English page. Whole numbers beside numbers with exactly three decimals
 * suggest that the page groups its thousands with the locale's decimal separator.
 */
function mayBeThousands(texts: readonly string[], locale = 'en'): boolean {
  const separator = (0.5).toLocaleString(locale, { numberingSystem: 'latn' })[1]!;
  const grouped = new RegExp(`^\\D*[1-9]\\d{0,2}[${separator}]\\d{3}\\D*$`);
  const separated = texts.filter((text) => !/^\D*\d{1,3}\D*$/.test(text));
  return separated.length > 0 && separated.length < texts.length && separated.every((text) => grouped.test(text));
}

/** Returns the unit that follows the numbers, and its plural if that occurs. Returns undefined for mixed units. */
export function unitsOf(texts: readonly string[]): Field['unit'] {
  const found = new Set(texts.flatMap((text) => UNIT.exec(text)?.[1] ?? []));
  const [unit, other, ...more] = [...found].toSorted((a, b) => a.length - b.length);
  if (!unit || MAGNITUDE.test(unit) || more.length > 0) return undefined;
  return other === undefined ? unit : other === `${unit}s` ? [unit, other] : undefined;
}
