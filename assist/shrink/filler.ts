// With filler in place, no text of the page has to stay just to be text, or to make up a `minLength`.
import type { Config } from '../../core/contract/schema';
import type { Result } from '../../core/result';
import { type Fragment, fragment } from './pieces';

const PHRASE = 'Filler text.';
const PHRASES_PER_LINE = 5;

/** At the end of `root`, or at its start if the end belongs to a record. Undefined if the page `holds` with neither. */
export function addFiller(
  root: Fragment,
  { require }: Config,
  { findings }: Result,
  holds: () => boolean,
): Fragment | undefined {
  const lengths = require.map(({ minLength = 0 }, index) =>
    findings.some(({ rule }) => rule === `require[${index}]`) ? 0 : minLength,
  );
  const count = Math.floor(Math.max(0, ...lengths) / (PHRASE.length + 1)) + 1;
  const phrases = Array.from(
    { length: count },
    (_, at) => (at === 0 ? '' : at % PHRASES_PER_LINE ? ' ' : '<br>') + PHRASE,
  );
  const filler = { ...fragment('text', { start: 0, end: 0 }, `<p>${phrases.join('')}</p>`), isPinned: true };
  // The first part of an element is its start tag.
  for (const index of [root.parts.length, root.name ? 1 : 0]) {
    root.parts.splice(index, 0, filler);
    if (holds()) {
      root.isPinned = true;
      return filler;
    }
    root.parts.splice(index, 1);
  }
  return undefined;
}

export function withoutFiller(text: string): string {
  return text.replaceAll(PHRASE, '');
}
