import {
  type CancellationToken,
  type Disposable,
  languages,
  Range,
  type TextDocument,
  Uri,
  window,
  workspace,
} from 'vscode';
import { LANGUAGE_ID, type Range as ProtocolRange } from '../server/protocol';

/** The build substitutes this value from server/page-files.ts. */
declare const PAGE_FILES: Record<'all' | 'drawn', string[]>;

export function isContract({ languageId }: TextDocument): boolean {
  return languageId === LANGUAGE_ID;
}

/** Matches every document that may be a page. VS Code has no language for CSV, so file extensions are matched too. */
export const PAGE_SELECTOR = selectorOf(['html', 'json', 'xml'], PAGE_FILES.all);
export const DRAWN_PAGE_GLOB = globOf(PAGE_FILES.drawn);
export const DRAWN_PAGE_SELECTOR = selectorOf(['html'], PAGE_FILES.drawn);

function globOf(extensions: readonly string[]): string {
  return `**/*.{${extensions.flatMap((extension) => [extension, extension.toUpperCase()]).join(',')}}`;
}

function selectorOf(ids: string[], extensions: readonly string[]): ({ language: string } | { pattern: string })[] {
  return [...ids.map((language) => ({ language })), { pattern: globOf(extensions) }];
}

export function isPage(document: TextDocument): boolean {
  return (
    languages.match(DRAWN_PAGE_SELECTOR, document) > 0 || (document.isUntitled && document.languageId === 'plaintext')
  );
}

/**
 * Unlike `isPage`, also true for JSON and text files. Most of those are not pages, so they are handled only on request.
 */
export function mayBePage(document: TextDocument): boolean {
  return isPage(document) || languages.match(PAGE_SELECTOR, document) > 0;
}

/** Compares a document with a text, ignoring the byte order mark and line endings, which an editor normalizes. */
export function hasText(document: TextDocument, text: string): boolean {
  const normalize = (each: string): string => each.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  return normalize(document.getText()) === normalize(text);
}

export function editorRange({ start, end }: ProtocolRange): Range {
  return new Range(start.line, start.character, end.line, end.character);
}

export function fileNameOf(uri: string): string {
  return Uri.parse(uri).path.split('/').at(-1)!;
}

/**
 * Offers to save these documents, because tests and exports use the files on disk. Returns false if any stays unsaved.
 */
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

/**
 * Saves a document and waits until that is done. `save()` alone returns early if VS Code is already saving the
 * document. If the save fails, VS Code reports it, and this waits until the document is saved, reverted or closed.
 */
export async function saveAndWait(document: TextDocument, token?: CancellationToken): Promise<void> {
  const listeners: (Disposable | undefined)[] = [];
  await new Promise<unknown>((resolve) => {
    const onEnd = (other: TextDocument): unknown => other === document && resolve(undefined);
    listeners.push(
      workspace.onDidSaveTextDocument(onEnd),
      workspace.onDidCloseTextDocument(onEnd),
      workspace.onDidChangeTextDocument((event) => !event.document.isDirty && onEnd(event.document)),
      token?.onCancellationRequested(resolve),
    );
    document.save().then((isSaved) => isSaved && resolve(undefined), resolve);
  });
  for (const listener of listeners) listener?.dispose();
}
