// Finds the parts of a page that stay the same between visits, so that a rule can rely on them.
import type { Element } from '../../core/parse/tree';
import { selectAll } from '../../core/select/select';
import type { PageText } from '../../core/text/page-text';
import { AGREEING_MARKUP, CONSENT_TOPIC, DIALOGS, NOTICE_NAME } from '../../core/verdict/walls';

const MAX_PHRASE = 60;
const MAX_NOTICE = 6000;
/** A notice whose source is longer than `MAX_NOTICE` is at most this share of the page. */
const NOTICE_SHARE = 1 / 10;
const MAX_CONSENT_TEXT = 600;
const MAX_COMPARED_WORDS = 30;

/** Truncates a long text, between words if possible. */
export function truncatePhrase(text: string): string {
  if (text.length <= MAX_PHRASE) return text;
  const start = text.slice(0, MAX_PHRASE + 1);
  return start.includes(' ', MAX_PHRASE / 2) ? start.replace(/ [^ ]*$/, '') : start.replace(/[\ud800-\udbff]$/, '');
}

/** Returns the longest run of words without digits. Words with digits (dates, counts, versions) tend to change. */
export function longestPhraseWithoutDigits(text: string): string | undefined {
  const words = text.split(' ').map((word) => (/\d/.test(word) ? '\n' : word));
  const phrases = words.join(' ').split('\n');
  const longest = phrases.map((phrase) => phrase.trim()).toSorted((a, b) => b.length - a.length)[0]!;
  return /\p{L}{3}/u.test(longest) ? longest : undefined;
}

/**
 * Returns a `minLength` that allows for a much shorter page: a third of the length, rounded down to one significant
 * digit.
 */
export function suggestedMinLength(text: string): number {
  const third = text.length / 3;
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(third)));
  return Math.max(1, Math.floor(third / unit) * unit);
}

/** Returns the longest run of words near the start of `old` that `found` also contains. */
export function longestSharedPhrase(old: string, found: string): string {
  const words = old.split(/\s+/).slice(0, MAX_COMPARED_WORDS);
  const phrases = words.flatMap((_, from) =>
    words.slice(from).map((__, extra) => words.slice(from, from + extra + 1).join(' ')),
  );
  return (
    phrases
      .filter((phrase) => found.toLowerCase().includes(phrase.toLowerCase()))
      .toSorted((a, b) => b.length - a.length)[0] ?? ''
  );
}

/** Returns dialogs, consent notices and controls. No rule should rely on these elements to recognise the page. */
export function transientElementsOf(page: PageText): Element[] {
  const namesOf = (element: Element): string =>
    `${element.attribute('id') ?? ''} ${element.attribute('class') ?? ''}`.toLowerCase();
  const controls = selectAll(
    page.document,
    `${DIALOGS}, button, select, [role=button], [aria-modal], [hidden], [style*=fixed]`,
    'require',
  );
  const isSmall = ({ name, start, end }: Element): boolean =>
    end - start < Math.max(MAX_NOTICE, page.document.source.length * NOTICE_SHARE) &&
    !/^(?:html|body|main)$/.test(name);
  const isAboutConsent = (element: Element): boolean =>
    page.lineOf(element).length < MAX_CONSENT_TEXT && CONSENT_TOPIC.test(page.lineOf(element).toLowerCase());
  // A notice without a recognisable class or id is detected by its wording next to a control.
  const notices = controls.flatMap(({ parent }) =>
    parent?.kind === 'element' && isSmall(parent) && isAboutConsent(parent) ? parent : [],
  );
  const named = page.document.elements.filter(
    (element) =>
      element.tag.attrs.length > 0 && (NOTICE_NAME.test(namesOf(element)) || AGREEING_MARKUP.test(namesOf(element))),
  );
  return [...controls, ...notices, ...named].filter(isSmall);
}
