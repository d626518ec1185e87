// Writes core/types/locales.json from the Intl of several Nodes, the newest first:
//   node test/core/types/record-locales.mjs NODE...
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Info } from 'luxon';

const LETTERS = Array.from('abcdefghijklmnopqrstuvwxyz');
const PAIRS = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
const DATE_STYLES = [
  { dateStyle: 'full', timeStyle: 'short' },
  { weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' },
  { month: 'long' },
  { month: 'short' },
];
const byCodeUnits = (a, b) => Number(a > b) - Number(a < b);
const unique = (items) => [...new Set(items)];
/** Splits a text into words in the same way as core/types/locale.ts. */
const wordsOf = (text) => text.toLowerCase().match(/[^\s,./|·•–—-]+/g) ?? [];
const tidy = (name) => wordsOf(name.normalize('NFC').replace(/[\u00ad\u200b\u200e\u200f\u061c]/g, '')).join(' ');

/** Intl has no list of its locales, so every language is tried with every script and region. */
function allLocales() {
  const named = (type, codes) => {
    const names = new Intl.DisplayNames('en', { type, fallback: 'none' });
    return codes.filter((code) => names.of(code));
  };
  const regions = named('region', [...PAIRS.map((pair) => pair.toUpperCase()), '001', '150', '419']);
  const triples = PAIRS.flatMap((pair) => LETTERS.map((letter) => pair + letter));
  const languages = Intl.NumberFormat.supportedLocalesOf([...PAIRS, ...triples]).filter((tag) => !tag.includes('-'));
  const scripts = unique(languages.flatMap((language) => new Intl.Locale(language).maximize().script ?? []));
  const withParts = (tags, parts) =>
    tags.flatMap((tag) => [
      tag,
      ...parts
        .map((part) => `${tag}-${part}`)
        .filter((each) => new Intl.NumberFormat(each).resolvedOptions().locale === each),
    ]);
  return withParts(withParts(languages, unique([...scripts, 'Adlm', 'Mtei', 'Vaii'])), regions);
}

/**
 * Returns a locale's number notations. Each has the group separator, the decimal separator, the size of the groups
 * before the last, and ¤ if it is used for prices.
 */
function notationsOf(locale) {
  const styles = [{ numberingSystem: 'latn' }, {}, { style: 'currency', currency: 'CHF' }];
  return styles.map((style) => {
    const parts = new Intl.NumberFormat(locale, style).formatToParts(123456789.5);
    const texts = (type) => parts.filter((part) => part.type === type).map(({ value }) => value);
    const group = texts('group')[0].replace(/\s/, ' ').replace('’', "'");
    return group + texts('decimal')[0] + Array.from(texts('integer').at(-2)).length + (style.currency ? '¤' : '');
  });
}

/** Returns a locale's date names, such as month names, as [kind, index, name] triples. */
function namesOf(locale) {
  const options = { locale, outputCalendar: 'gregory', numberingSystem: 'latn' };
  const listed = (kind, names) => names.map((name, index) => [kind, index, name]);
  const names = ['long', 'short'].flatMap((length) => [
    ...listed('months', Info.months(length, options)),
    ...listed('months', Info.monthsFormat(length, options)),
    ...listed('weekdays', Info.weekdays(length, options)),
    ...listed('weekdays', Info.weekdaysFormat(length, options)),
  ]);
  names.push(...listed('halves', Info.meridiems({ locale })));
  for (const style of DATE_STYLES) {
    const format = new Intl.DateTimeFormat(locale, {
      ...style,
      calendar: 'gregory',
      numberingSystem: 'latn',
      timeZone: 'UTC',
    });
    for (let month = 0; month < 12; month++) {
      // The first days of a year's twelve months cover all seven weekdays.
      const day = new Date(Date.UTC(2001, month, 1));
      for (const { type, value } of format.formatToParts(day)) {
        if (type === 'month') names.push(['months', month, value]);
        if (type === 'weekday') names.push(['weekdays', (day.getUTCDay() + 6) % 7, value]);
        if (type === 'literal') names.push(...wordsOf(value).map((word) => ['fillers', 0, word]));
      }
    }
  }
  return names.map(([kind, index, name]) => [kind, index, tidy(name ?? '')]).filter(([, , name]) => name);
}

function record() {
  const locales = allLocales().map((tag) => [tag, { notations: notationsOf(tag), names: namesOf(tag) }]);
  return { currencies: Intl.supportedValuesOf('currency'), locales: Object.fromEntries(locales) };
}

/** Merges the names of one kind. A name that means different months in different regions or releases is dropped. */
function joinNames(names, kind) {
  const own = names.filter(([each]) => each === kind);
  const indexes = Map.groupBy(own, ([, , name]) => name);
  const isClear = (name) => unique(indexes.get(name).map(([, index]) => index)).length === 1;
  const lists = Object.values(Object.groupBy(own, ([, index]) => index));
  return lists
    .map((list) =>
      unique(list.map(([, , name]) => name))
        .filter(isClear)
        .toSorted(byCodeUnits)
        .join('/'),
    )
    .join('|');
}

function merge(records) {
  const tags = unique(records.flatMap(({ locales }) => Object.keys(locales))).toSorted(byCodeUnits);
  // If a release has no data for a region, fall back to the data for the language.
  const all = (tag, key) => records.flatMap(({ locales }) => (locales[tag] ?? locales[tag.split('-')[0]])?.[key] ?? []);
  const numbers = {};
  for (const tag of tags) {
    const found = unique(all(tag, 'notations'));
    const notations = found.filter((each) => !found.includes(each.slice(0, -1))).join('|');
    const parents = [tag.split('-', 2).join('-'), tag.split('-')[0]];
    if (notations !== parents.map((parent) => numbers[parent]).find(Boolean)) numbers[tag] = notations;
  }
  const dates = {};
  for (const [language, own] of Map.groupBy(tags, (tag) => tag.split('-')[0])) {
    const names = own.flatMap((tag) => all(tag, 'names'));
    dates[language] = ['months', 'weekdays', 'halves', 'fillers'].map((kind) => joinNames(names, kind));
  }
  const currencies = unique(records.flatMap((each) => each.currencies))
    .toSorted(byCodeUnits)
    .join(' ');
  const source = 'Unicode CLDR (Copyright Unicode, Inc., Unicode License v3), by test/core/types/record-locales.mjs';
  return { source, currencies, numbers, dates };
}

const nodes = process.argv.slice(2);
if (nodes.length === 0) process.stdout.write(JSON.stringify(record()));
else {
  const records = nodes.map((node) =>
    JSON.parse(execFileSync(node, [fileURLToPath(import.meta.url)], { maxBuffer: 1e9 })),
  );
  writeFileSync(new URL('../../../core/types/locales.json', import.meta.url), JSON.stringify(merge(records), null, 2));
}
