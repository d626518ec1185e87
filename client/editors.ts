import { Range, type TextDocument, Uri, window, workspace } from 'vscode';
import { LANGUAGE, type Range as ProtocolRange } from '../server/protocol';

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

/** An editor drops a byte order mark, and gives all lines the same ending. */
export function hasText(document: TextDocument, text: string): boolean {
  const linesOf = (each: string): string => each.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  return linesOf(document.getText()) === linesOf(text);
}

export function editorRange({ start, end }: ProtocolRange): Range {
  return new Range(start.line, start.character, end.line, end.character);
}

export function fileNameOf(uri: string): string {
  return Uri.parse(uri).path.split('/').at(-1)!;
}

/** Tests and exports are made from what is on disk. False if the user does not want to save. */
export async function ensureSaved(...uris: (string | undefined)[]): Promise<boolean> {
  const unsaved = workspace.textDocuments.filter(
    ({ uri, isDirty }) => isDirty && uri.scheme === 'file' && uris.includes(uri.toString()),
  );
  if (unsaved.length === 0) return true;
  const names = unsaved.map(({ uri }) => fileNameOf(uri.toString())).join(' and ');
  const detail = 'This works on the saved files, as the job does.';
  if (!(await window.showWarningMessage(`Save ${names} first?`, { modal: true, detail }, 'Save'))) return false;
  return (await Promise.all(unsaved.map(async (document) => document.save()))).every(Boolean);
}
