// The patterns of JSONPath's match() and search(): I-Regexp (RFC 9485). One that is not valid matches nothing.
import { memoize } from '../memo';

const ESCAPE = String.raw`\\[-()*+.?[\\\]^{|}nrt]|\\[pP]\{[LMNPZSC][a-z]?\}`;
const CLASS = String.raw`\[(?!\^?\])(?:${ESCAPE}|[^[\\\]])+\]`;
/** JavaScript reads a "?" after these as laziness or as a special group, which I-Regexp does not have. */
const OPERATOR = String.raw`[(*+?}](?!\?)`;
const PART = new RegExp(String.raw`${ESCAPE}|${CLASS}|${OPERATOR}|[^(*+?}[\\\]]`, 'guy');

/** The parts that JavaScript spells differently. */
const SPELLINGS = new Map([
  ['.', '[^\\n\\r]'],
  ['\\-', '-'],
]);

const compiled = memoize(64, (pattern): { whole?: RegExp; part?: RegExp } => {
  const parts = pattern.match(PART) ?? [];
  if (parts.join('') !== pattern) return {};
  const source = parts.map((part) => SPELLINGS.get(part) ?? part).join('');
  try {
    return { part: new RegExp(source, 'u'), whole: new RegExp(`^(?:${source})$`, 'u') };
  } catch (error) {
    if (error instanceof SyntaxError) return {};
    throw error;
  }
});

export function matchesWhole(text: string, pattern: string): boolean {
  return compiled(pattern).whole?.test(text) ?? false;
}

export function matchesPart(text: string, pattern: string): boolean {
  return compiled(pattern).part?.test(text) ?? false;
}
