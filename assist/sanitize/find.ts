// What in a page should not be committed.
import { writtenAttributes } from '../../core/parse/attributes';
import { parse } from '../../core/parse/parse';
import { type Element, type Node, nodeAfter } from '../../core/parse/tree';
import type { Range } from '../../core/range';
import { Refusal } from '../../core/refusal';
import { plural } from '../../core/wording';
import { findSpelt, isPlaceholder, isSecretName, type SpeltKind } from './patterns';

export type PrivateKind = SpeltKind | 'form-value' | 'comment' | 'script' | 'frame';

export interface PrivateItem {
  kind: PrivateKind;
  range: Range;
  /** As written, cut short. */
  text: string;
}

const EXCERPT_LENGTH = 200;
/** Their values are the form's own, not something that a visitor typed or was issued. */
const FIXED_INPUT = /^(?:submit|button|reset|image|checkbox|radio)$/i;
/** Event handlers, also as Alpine, Vue, Angular and htmx write them. */
const HANDLER = /^(?:on[a-z]{3,}$|@|(?:x|v|(?:data-)?hx)-on\b|(?:x|ng)-(?:init|data|click)$)/;
const SCRIPT_URL = /^\s*javascript:(?!\s*(?:void[ (]*0\)?)?;?\s*$)/i;
const PAGE_URL = /^\s*data:(?:text\/(?:html|javascript)|application\/(?:json|javascript|xhtml\+xml))[^,]*,/i;
const NOUNS: Record<PrivateKind, [string, string?]> = {
  email: ['e-mail address', 'e-mail addresses'],
  phone: ['phone number'],
  token: ['token'],
  'form-value': ['form value'],
  comment: ['comment'],
  script: ['script body', 'script bodies'],
  frame: ['embedded page'],
};

/** In the order of the page. An item can lie inside another, such as an address in a script. */
export function privateItemsIn(source: string): PrivateItem[] {
  const inMarkup = markupItems(source);
  const taken = new Set(inMarkup.map(({ range }) => `${range.start} ${range.end}`));
  const spelt = findSpelt(source).filter(({ range }) => !taken.has(`${range.start} ${range.end}`));
  return [...inMarkup, ...spelt]
    .map(({ kind, range }) => ({ kind, range, text: source.slice(range.start, range.end).trim() }))
    .filter(({ kind, text }) => text !== '' && !isPlaceholder(kind, text))
    .map((item) => ({ ...item, text: item.text.slice(0, EXCERPT_LENGTH) }))
    .toSorted((a, b) => a.range.start - b.range.start);
}

/** "2 e-mail addresses, 1 token and 14 comments". */
export function summaryOf(items: readonly PrivateItem[]): string {
  const parts = Object.entries(NOUNS).flatMap(([kind, nouns]) => {
    const count = items.filter((item) => item.kind === kind).length;
    return count > 0 ? plural(count, ...nouns) : [];
  });
  return parts.join(', ').replace(/, (?!.*,)/, ' and ');
}

export function nounOf({ kind }: PrivateItem): string {
  return NOUNS[kind][0];
}

type Found = Omit<PrivateItem, 'text'>;

function markupItems(source: string): Found[] {
  const found: Found[] = [];
  try {
    // Without scripting and into templates, since what a browser leaves unread is committed all the same.
    const document = parse(source, { parser: 'auto', scripting: false });
    for (let node = document.first; node; node = (node.kind === 'element' && node.first) || nodeAfter(node, document)) {
      found.push(...itemsOf(node, source));
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  // The parser copies misnested formatting elements.
  return [...new Map(found.map((item) => [item.range.start, item])).values()];
}

function itemsOf(node: Node, source: string): Found[] {
  const range = { start: node.start, end: node.end };
  if (node.kind === 'element') return node.isImplied ? [] : attributeItems(node, source);
  // Frameworks leave markers such as <!-- --> and <!--$-->, and an XML declaration is parsed as a comment.
  if (node.kind === 'comment') return /^(?!\?xml).*\w/s.test(node.value) ? [{ kind: 'comment', range }] : [];
  const holder = node.parent?.kind === 'element' ? node.parent.name : '';
  if (holder === 'script') return [{ kind: 'script', range }];
  // Their markup is parsed as text, so nothing in it would be found.
  if (/^(?:iframe|noembed|noframes)$/.test(holder) && node.value.includes('<')) return [{ kind: 'frame', range }];
  return holder === 'textarea' ? [{ kind: 'form-value', range }] : [];
}

function attributeItems(element: Element, source: string): Found[] {
  return writtenAttributes(source.slice(element.start, element.startTagEnd)).flatMap(
    ({ name, valueStart, valueEnd }): Found[] => {
      const range = { start: element.start + valueStart, end: element.start + valueEnd };
      if (element.name === 'input' && name === 'value') {
        return FIXED_INPUT.test(element.attribute('type') ?? '') ? [] : [{ kind: 'form-value', range }];
      }
      if (HANDLER.test(name)) return [{ kind: 'script', range }];
      if (name === 'srcdoc') return [{ kind: 'frame', range }];
      const value = source.slice(range.start, range.end);
      const scheme = (SCRIPT_URL.exec(value) ?? PAGE_URL.exec(value))?.[0];
      if (scheme) {
        const kind = /javascript/i.test(scheme) ? 'script' : 'frame';
        return [{ kind, range: { start: range.start + scheme.length, end: range.end } }];
      }
      const label = element.name === 'meta' && name === 'content' ? (element.attribute('name') ?? '') : name;
      const isSecret =
        isSecretName(label) && !/(?<!api|access|secret)[_-]key$|[_-]param$/.test(label) && valueEnd - valueStart > 5;
      return isSecret ? [{ kind: 'token', range }] : [];
    },
  );
}
