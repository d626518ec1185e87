// Suggests names for fields and lists, based on the page's labels, headings and class names.
import type { Field } from '../../core/contract/field-schema';
import { ancestorsOf, childrenOf, descendantsOf, type Element, rawTextOf } from '../../core/parse/tree';
import { isTable } from '../../core/fields/table-model';
import { HEADINGS } from '../../core/parse/element-names';
import { lineageOf } from '../elements';
import { labelOf } from './element-selectors';
import { kindOfName, ownNameOf, stemsOf, wordsOfName } from './markup-names';
import type { PageIndex } from './page-index';

const GENERIC_WORD =
  /^(?:js|ui|el|mod|module|wrap|wrapper|container|inner|outer|holder|block|box|list|listing|item|row|grid|col|cell|field|views?|widget|component|styles?|content|text|link|value|main|table|wikitable|sortable|the|of|a|an|and|in|.)$/;
const MAX_HEADING_WORDS = 3;
/** The most letters between a heading and its list. This leaves room for a table's headers or one sentence. */
const MAX_HEADING_GAP = 120;
const MAX_NAME_WORDS = 4;
/** The most elements, from a value's element outwards, whose names may describe the value. */
const NAMING_LEVELS = 3;
const NAME_BY_TAG = new Map([
  ['time', 'date'],
  ['li', 'item'],
  ['dt', 'term'],
  ['dd', 'description'],
  ['p', 'text'],
  ['title', 'pageTitle'],
  ['pre', 'code'],
  ['code', 'code'],
  ['cite', 'source'],
  ['blockquote', 'quote'],
  ['figcaption', 'caption'],
  ['address', 'address'],
]);
const NAME_BY_TYPE = new Map([
  ['date', 'date'],
  ['datetime', 'date'],
  ['version', 'version'],
  ['integer', 'count'],
  ['number', 'amount'],
]);

/** Turns a text into a field name: "Unit price (EUR)" becomes `unitPrice`. Returns '' if the text has no letters. */
export function nameFromText(text: string): string {
  const words = wordsOfName(text.replace(/(?<=.)[([].*/s, '').replace(/['’]/g, '')).map((word) => word.toLowerCase());
  // A name that starts with a digit is awkward in code, so leading numbers move to the end.
  const start = words.findIndex((word) => /\p{L}/u.test(word));
  return start < 0 ? '' : camelCase([...words.slice(start), ...words.slice(0, start)].slice(0, MAX_NAME_WORDS));
}

/**
 * Suggests a field name for an element. The name of the enclosing `record` is not repeated: `.release-date` inside
 * `.release` becomes `date`.
 */
export function valueName(element: Element, field: Field, texts: readonly string[], record?: Element): string {
  const lineage = lineageOf(element);
  const inside = lineage.slice(0, record && lineage.includes(record) ? lineage.indexOf(record) : undefined);
  // A wrapper's name describes the value only if the wrapper contains no other text.
  const wrappers = inside
    .slice(0, NAMING_LEVELS)
    .filter((wrapper) => field.many || rawTextOf(wrapper).trim() === rawTextOf(element).trim());
  const label = labelOf(element)?.element;
  const isTitle = wrappers.some(({ name }) => HEADINGS.has(name)) || HEADINGS.has(element.name);
  // The name of a date's wrapper, such as `footer`, rarely describes the date.
  const namers = field.type?.startsWith('date') ? wrappers.slice(0, 1) : wrappers;
  const own = namers.map((wrapper) => nameWords(wrapper, record)).find(({ length }) => length > 0);
  const isPrice = texts.length > 0 && field.type === 'number' && texts.every((text) => /\p{Sc}/u.test(text));
  // In a table of more than two columns, the previous cell is another value rather than a label.
  const isPair = element.name !== 'td' || childrenOf(element.parent!).length === 2;
  const isTeaser =
    element.name === 'p' && record && [record, ...descendantsOf(record)].some((each) => HEADINGS.has(each.name));
  const name =
    (element.isXml && nameFromText(element.name.replace(/^.*:/, ''))) ||
    (element.name === 'img' && 'image') ||
    (label && isPair && !HEADINGS.has(label.name) && nameFromText(rawTextOf(label))) ||
    (isTitle && (NAME_BY_TYPE.get(field.type ?? '') ?? 'title')) ||
    (own && camelCase(own.slice(-2))) ||
    (isPrice ? 'price' : NAME_BY_TYPE.get(field.type ?? '')) ||
    (isTeaser && 'summary') ||
    (element.name === 'a' && record ? 'title' : NAME_BY_TAG.get(element.name)) ||
    'text';
  return field.many ? pluralOf(element.name === 'p' && !own ? 'paragraph' : name) : name;
}

/** Returns the element's label, its name and its parent's name, as hints about the value's type. */
export function typeHintOf(element: Element): string {
  const label = labelOf(element)?.words;
  return [label, ...[element, ...ancestorsOf(element).slice(0, 1)].map(ownNameOf)].join(' ');
}

/**
 * Suggests a list's name from its caption or heading, because class names are arbitrary. `heads` contains the first
 * element of each record, or a table.
 */
export function listName(index: PageIndex, heads: readonly Element[]): string {
  const [first] = heads as [Element];
  if (HEADINGS.has(first.name) && heads.every((head) => /\d\.\d/.test(rawTextOf(head)))) return 'releases';
  const table = first.name === 'tr' ? ancestorsOf(first).find(isTable) : first;
  const caption = table && childrenOf(table).find(({ name }) => name === 'caption');
  const heading = caption ?? headingOver(index, heads);
  const words = heading ? index.textOf(heading) : '';
  // Prefer a class name that the heading confirms: `article.release` under "Release notes" becomes `releases`.
  const stems = stemsOf(words);
  const own = nameWords(first).findLast((word) => stems.includes(stemsOf(word)[0]!));
  if (own && first.name !== 'table') return pluralOf(own);
  const isShort = wordsOfName(words.replace(/[([].*/s, '')).length <= MAX_HEADING_WORDS;
  // A number in a heading, such as a year or a count, is likely to change.
  return (isShort && nameFromText(words.replace(/\d+/g, ' '))) || 'items';
}

/** Returns the heading just before the list, unless the list continues under another heading of the same level. */
function headingOver(index: PageIndex, heads: readonly Element[]): Element | undefined {
  const [first] = heads as [Element];
  const heading = index.headingBefore(first);
  if (!heading || index.extentOf(first).start - index.extentOf(heading).end > MAX_HEADING_GAP) return undefined;
  const continuesElsewhere = heads.some((head) => {
    const latest = index.headingBefore(head)!;
    return latest !== heading && latest.name === heading.name;
  });
  return continuesElsewhere ? undefined : heading;
}

/** Returns `name`, or if that is taken, the first unused of `name2`, `name3` and so on. */
export function unusedName(name: string, taken: readonly string[]): string {
  let free = name;
  for (let number = 2; taken.includes(free); number++) free = `${name}${number}`;
  return free;
}

export function unusedNameAmong(name: string, siblings: readonly { name: string }[]): string {
  return unusedName(
    name,
    siblings.map((sibling) => sibling.name),
  );
}

function nameWords(element: Element, record?: Element): string[] {
  const lowered = (name = ''): string[] => wordsOfName(name).map((word) => word.toLowerCase());
  const id = record ? undefined : element.attribute('id');
  const metaName = element.name === 'meta' ? (element.attribute('property') ?? element.attribute('name')) : undefined;
  const name =
    metaName?.split(':').at(-1) ??
    element.attribute('itemprop') ??
    (id && kindOfName(id) === 'meaningful' && !ownNameOf(element) ? id : ownNameOf(element));
  const known = lowered(record && ownNameOf(record));
  // In a BEM class such as `card__title--big`, the element part (`title`) is the name.
  const part = name
    ?.replace(/--.*|_+$/, '')
    .split('__')
    .at(-1);
  return lowered(part).filter((word) => !GENERIC_WORD.test(word) && !known.includes(word) && !/\d/.test(word));
}

function camelCase(words: readonly string[]): string {
  return words.map((word, index) => (index === 0 ? word : word.replace(/^./u, (c) => c.toUpperCase()))).join('');
}

function pluralOf(name: string): string {
  if (/(?:ss|x|ch|sh)$/.test(name)) return `${name}es`;
  if (/s$|[^a-z]$|(?:ed|ing|data|media|info)$/i.test(name)) return name;
  return /[^aeiou]y$/.test(name) ? `${name.slice(0, -1)}ies` : `${name}s`;
}

export function columnName(header: string): string {
  const numbers = header.match(/\d+/g);
  if (header === '#') return 'number';
  return nameFromText(header) || (numbers ? `value${numbers.join('_')}` : 'label');
}
