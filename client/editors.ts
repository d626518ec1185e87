import { Range, Selection, type TextDocument, TextEditorRevealType, Uri, ViewColumn, window } from 'vscode';
import { LANGUAGE, type Location, type Range as ProtocolRange } from '../server/protocol';

export function isContract({ languageId }: TextDocument): boolean {
  return languageId === LANGUAGE;
}

export function isPage({ languageId, isUntitled }: TextDocument): boolean {
  return languageId === 'html' || (isUntitled && languageId === 'plaintext');
}

/** A JSON file is a page only under `input.format: json`, so nothing is done for one unasked. */
export function mayBePage(document: TextDocument): boolean {
  return isPage(document) || document.languageId === 'json';
}

export function rangeOf({ start, end }: ProtocolRange): Range {
  return new Range(start.line, start.character, end.line, end.character);
}

export function nameOf(uri: string): string {
  return Uri.parse(uri).path.split('/').at(-1)!;
}

/** Selects a range, in the editor that already shows its file if there is one. */
export async function reveal({ uri, range }: Location, preserveFocus: boolean): Promise<void> {
  const visible = window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri);
  const viewColumn = visible?.viewColumn ?? ViewColumn.One;
  const editor = await window.showTextDocument(Uri.parse(uri), { viewColumn, preserveFocus, preview: false });
  const { start, end } = rangeOf(range);
  editor.selection = new Selection(end, start);
  editor.revealRange(editor.selection, TextEditorRevealType.InCenterIfOutsideViewport);
}

/** Notifications and status items turn `[text](command:…)` into links and `$(name)` into icons. Page text must not. */
export function inert(text: string): string {
  return text.replace(/[\]$](?=\()/g, '$&\u200b');
}
