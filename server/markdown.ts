import { type Hover, MarkupKind, type Range } from 'vscode-languageserver';

const MAX_LENGTH = 80;

/** Page or contract text as a code span, in which no link, image or markup is live. */
export function literal(text: string, limit = MAX_LENGTH): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ');
  const shown = line.length > limit ? `${line.slice(0, limit)}…` : line;
  const fence = '`'.repeat(Math.max(0, ...(shown.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence} ${shown} ${fence}`;
}

export function hoverOf(paragraphs: string[], range: Range): Hover {
  return { contents: { kind: MarkupKind.Markdown, value: paragraphs.join('\n\n') }, range };
}

/** The server's own Markdown without its marks. What a code span holds stays as it is. */
export function plainText(markdown: string): string {
  return markdown.replace(/(`+) ?(.+?) ?(?<!`)\1(?!`)|\*\*/g, '$2');
}
