// A section of the Markdown report: whole, and in parts for a service that limits a message's size.
import { stripVTControlCharacters } from 'node:util';
import { inert, oneLine } from '../../library/inert';

/** GitHub takes 65,536 characters as an issue's body. The rest is room for the heading, and for what a hook adds. */
const MAX_PART_BYTES = 58_000;
/** Whole lines if possible. At four bytes a character, or with the longest fences, a piece still fits into a part. */
const CODE_PIECE = /(.{1,14000})(?:\n|$)|(.{1,14000})/gsu;

/** A paragraph of Markdown, or any text as a block of code. */
export type Block = string | { code: string; language: string };

export function sectionOf(heading: string, blocks: readonly Block[]): string {
  const texts = blocks.map((block) => (typeof block === 'string' ? block : fenced(plain(block.code), block.language)));
  return `${[heading, ...texts].join('\n\n')}\n`;
}

/** Each part closes its own blocks of code. A plain cut would let the page's text out of them. */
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
  return [...plain(block.code).matchAll(CODE_PIECE)].map(([, lines, cut]) => fenced(lines ?? cut!, block.language));
}

export function code(text: string): string {
  const ticks = ticksFor(text, 1);
  return text.includes('`') ? `${ticks} ${oneLine(text)} ${ticks}` : `\`${oneLine(text)}\``;
}

function plain(text: string): string {
  return inert(stripVTControlCharacters(text));
}

function fenced(text: string, language: string): string {
  const ticks = ticksFor(text, 3);
  return `${ticks}${language}\n${text}\n${ticks}`;
}

/** More than the text has in a row. */
function ticksFor(text: string, fewest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), fewest));
}
