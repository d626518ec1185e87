// Parses two kinds of placeholder in a contract's strings: `{part}` in a template, and `$1` in a replacement.
import { PATTERN_FLAGS } from '../pattern';
import { quote } from '../wording';

export type TemplatePiece = string | { part: string };

const TEMPLATE_TOKEN = /\{\{|\}\}|\{([^{}]*)\}|[{}]|[^{}]+/g;
const REFERENCE = /\$(?:[$&`']|\d\d?|<[^>]*>)/g;

export function templateProblem(template: string): string | undefined {
  const stray = template.match(TEMPLATE_TOKEN)?.find((piece) => piece === '{' || piece === '}');
  return stray && `${quote(template)} has a ${stray} without its partner. For the sign itself, write ${stray}${stray}.`;
}

export function piecesOfTemplate(template: string): TemplatePiece[] {
  return Array.from(template.matchAll(TEMPLATE_TOKEN), ([text, part]) =>
    part === undefined ? text.replace(/^([{}])\1$/, '$1') : { part: part.trim() },
  );
}

/**
 * Returns a message if the replacement refers to a group that does not exist. JavaScript would silently write such a
 * reference into the value.
 */
export function replacementProblem(pattern: string, replacement: string): string | undefined {
  // With an empty alternative added, the pattern always matches, and the match reveals its groups.
  const { length, groups = {} } = new RegExp(`${pattern}|`, PATTERN_FLAGS).exec('')!;
  const isGroup = (digits: string): boolean => Number(digits) >= 1 && Number(digits) < length;
  const unknown = replacement.match(REFERENCE)?.find((reference) => {
    if (reference[1] === '<') return !(reference.slice(2, -1) in groups);
    return /\d/.test(reference) && !isGroup(reference.slice(1)) && !isGroup(reference[1]!);
  });
  if (unknown) return `The pattern has no group ${unknown}. Write $& for the whole match, and $$ for a dollar sign.`;
  const backslashReference = /\\(\d)/.exec(replacement);
  return backslashReference && isGroup(backslashReference[1]!)
    ? `Write $${backslashReference[1]} for a group, not ${backslashReference[0]}.`
    : undefined;
}

/**
 * Returns the text that `String.replace` would substitute for the match. The text is returned in pieces, so that the
 * caller can check its length before joining them.
 */
export function expandReplacement(replacement: string, match: RegExpExecArray): string[] {
  const { index, input } = match;
  const resolveReference = (reference: string): string => {
    const rest = reference.slice(1);
    if (rest === '$') return '$';
    if (rest === '&') return match[0];
    if (rest === '`') return input.slice(0, index);
    if (rest === "'") return input.slice(index + match[0].length);
    if (rest.startsWith('<')) return match.groups?.[rest.slice(1, -1)] ?? '';
    return Number(rest) < match.length ? (match[Number(rest)] ?? '') : (match[Number(rest[0])] ?? '') + rest[1];
  };
  const substitutions = replacement.match(REFERENCE)?.map(resolveReference) ?? [];
  return replacement.split(REFERENCE).flatMap((text, place) => [text, substitutions[place] ?? '']);
}
