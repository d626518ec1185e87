// Helpers that build LSP values: ranges, diagnostics and Markdown.
import { type Diagnostic, type DiagnosticSeverity, type Hover, MarkupKind, type Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Range as Offsets } from '../core/range';

export const DIAGNOSTIC_SOURCE = 'html-contract';
export const FILE_START: Range = { start: { line: 0, character: 0 }, end: { line: 0, character: 1 } };
const MAX_LENGTH = 80;

export function diagnostic(range: Range, severity: DiagnosticSeverity, code: string, message: string): Diagnostic {
  return { range, severity, code, source: DIAGNOSTIC_SOURCE, message };
}

export type Positions = Pick<TextDocument, 'positionAt'>;

export function rangeIn(document: Positions, { start, end }: Offsets): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

export function offsetsIn(document: TextDocument, { start, end }: Range): Offsets {
  return { start: document.offsetAt(start), end: document.offsetAt(end) };
}

/** Formats page or contract text as a Markdown code span, so that links, images and markup in it have no effect. */
export function codeSpan(text: string, limit = MAX_LENGTH): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ');
  const shown = line.length > limit ? `${line.slice(0, limit)}…` : line;
  const fence = '`'.repeat(Math.max(0, ...(shown.match(/`+/g) ?? []).map((ticks) => ticks.length)) + 1);
  return `${fence} ${shown} ${fence}`;
}

/** The `sortText` that keeps completion items in their order. */
export function sortKey(rank: number): string {
  return String(rank).padStart(5, '0');
}

export function hoverOf(paragraphs: string[], range: Range): Hover {
  return { contents: { kind: MarkupKind.Markdown, value: paragraphs.join('\n\n') }, range };
}

/** Converts the server's own Markdown to plain text. The content of code spans is unchanged. */
export function withoutMarkdown(markdown: string): string {
  return markdown.replace(/(`+) ?(.+?) ?(?<!`)\1(?!`)|\*\*/g, '$2');
}
