import type { Diagnostic, DiagnosticSeverity, Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Range as Offsets } from '../core/range';

export const SOURCE = 'html-contract';
export const TOP: Range = { start: { line: 0, character: 0 }, end: { line: 0, character: 1 } };

export function diagnostic(range: Range, severity: DiagnosticSeverity, code: string, message: string): Diagnostic {
  return { range, severity, code, source: SOURCE, message };
}

export type Positions = Pick<TextDocument, 'positionAt'>;

export function rangeIn(document: Positions, { start, end }: Offsets): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

export function offsetsIn(document: TextDocument, { start, end }: Range): Offsets {
  return { start: document.offsetAt(start), end: document.offsetAt(end) };
}
