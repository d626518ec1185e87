// Builds a section of the Markdown report, either whole or split into parts for services that limit message size.
import { stripVTControlCharacters } from 'node:util';
import { escapeForTerminal, escapeAsOneLine } from '../../library/inert';

/**
 * GitHub allows 65,536 characters in an issue's body. The remainder is left for the heading and for what a hook adds.
 */
const MAX_PART_BYTES = 58_000;
/**
 * Splits code into pieces, at a line end if possible. A piece fits in a part even at four bytes a character, or with
 * the longest fences.
 */
const CODE_PIECE = /(.{1,14000})(?:\n|$)|(.{1,14000})/gsu;

/** A paragraph of Markdown, or text to show as a code block. */
export type Block = string | { code: string; language: string };

export function sectionOf(heading: string, blocks: readonly Block[]): string {
  const texts = blocks.map((block) =>
    typeof block === 'string' ? block : codeBlock(plainText(block.code), block.language),
  );
  return `${[heading, ...texts].join('\n\n')}\n`;
}

/**
 * Splits a section into parts. Each part closes its own code blocks, because cutting through one would let page text be
 * read as Markdown.
 */
export function sectionInParts(heading: string, blocks: readonly Block[]): string[] {
  const parts: string[][] = [[]];
  let bytes = 0;
  for (const piece of blocks.flatMap(piecesOf)) {
    const size = Buffer.byteLength(piece);
    if (bytes > 0 && bytes + size > MAX_PART_BYTES) {
      parts.push([]);
      bytes = 0;
    }
    parts.at(-1)!.push(piece);
    bytes += size;
  }
  return parts.map((pieces, index) => sectionOf(`${heading} (part ${index + 1} of ${parts.length})`, pieces));
}

function piecesOf(block: Block): string[] {
  if (typeof block === 'string') return [block];
  return [...plainText(block.code).matchAll(CODE_PIECE)].map(([, lines, cut]) =>
    codeBlock(lines ?? cut!, block.language),
  );
}

export function codeSpan(text: string): string {
  const ticks = backticksFor(text, 1);
  return text.includes('`') ? `${ticks} ${escapeAsOneLine(text)} ${ticks}` : `\`${escapeAsOneLine(text)}\``;
}

function plainText(text: string): string {
  return escapeForTerminal(stripVTControlCharacters(text));
}

function codeBlock(text: string, language: string): string {
  const ticks = backticksFor(text, 3);
  return `${ticks}${language}\n${text}\n${ticks}`;
}

/** Returns a run of backticks that is longer than any run in the text. */
function backticksFor(text: string, minLength: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), minLength));
}
