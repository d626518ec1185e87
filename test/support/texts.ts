// Helpers that spare tests from counting offsets. A test writes a range as markers in a text, and asserts on the text
// that a returned range covers.
import { basename, relative, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { workspace } from './workspace';

const SEVERITIES = ['', 'error', 'warning', 'information', 'hint'];

/**
 * Removes the markers from a text and returns their offsets. `‸` marks the cursor, and `«` and `»` enclose a selection.
 */
export function unmarked(marked: string) {
  const [before, ...rest] = marked.split(/[‸«»]/) as [string, ...string[]];
  if (rest.length === 0) throw new Error(`${marked} has no mark`);
  const start = before.length;
  return { text: before + rest.join(''), start, end: rest.length === 2 ? start + rest[0]!.length : start };
}

/**
 * Returns the range helpers for the files of a folder. `openDocument` returns a file's document if the file is open in
 * the editor.
 */
export function textsIn(
  folder: ReturnType<typeof workspace>,
  openDocument: (name: string) => TextDocument | undefined,
) {
  const uri = (name: string) => (name.startsWith('untitled:') ? name : pathToFileURL(folder.path(name)).href);
  const nameOf = (address: string) => relative(folder.root, fileURLToPath(address)).replaceAll(sep, '/');
  const documentOf = (name: string) => openDocument(name) ?? TextDocument.create(name, '', 0, folder.read(name));
  const covered = (name: string, range: any) => documentOf(name).getText(range);
  const place = (location: any) =>
    `${basename(nameOf(location.uri))} «${covered(nameOf(location.uri), location.range)}»`;
  const whole = (name: string) => ({ textDocument: { uri: uri(name) } });
  return {
    uri,
    nameOf,
    covered,
    place,
    /** The parameters of a request about a whole document. */
    whole,
    /** The parameters of a request at the position or range that is marked in an excerpt of the document. */
    at(name: string, excerpt: string) {
      const document = documentOf(name);
      const { text, start, end } = unmarked(excerpt);
      const offset = document.getText().indexOf(text);
      if (offset < 0) throw new Error(`${name} does not hold ${text}`);
      const range = { start: document.positionAt(offset + start), end: document.positionAt(offset + end) };
      return { ...whole(name), position: range.start, range, context: { diagnostics: [] } };
    },
    /** Formats each diagnostic as one line, followed by its related locations. */
    linesOf: (name: string, diagnostics: any[]) =>
      diagnostics.map(({ severity, code, range, message, relatedInformation = [] }) =>
        [
          `${SEVERITIES[severity]} ${code} «${covered(name, range)}» ${message}`,
          ...relatedInformation.map(({ location }) => place(location)),
        ].join(' → '),
      ),
    /** Applies a workspace edit that changes a single document, and returns that document's new text. */
    applied({ changes }: any) {
      const [[address, edits]] = Object.entries<any>(changes) as [[string, any]];
      return TextDocument.applyEdits(documentOf(nameOf(address)), edits);
    },
  };
}
