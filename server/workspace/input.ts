// Decides whether to analyse a page's bytes, as a job does, or the editor's text. The editor may have decoded the bytes
// differently.
import { basename } from 'node:path';
import type { Input } from '../../core/analyse';
import { lazy } from '../../core/memo';
import { normalizeNewlines } from '../../core/parse/characters';
import { checkContentType, type InputConfig } from '../../core/parse/input/accept';
import { decode, encodingOf } from '../../core/parse/input/decode';
import { guessFormat } from '../../core/parse/input/formats';
import { INPUT_FORMATS } from '../../core/parse/input-formats';
import { Refusal, UserError } from '../../core/errors';
import type { NewFixture } from '../../project/add-fixture';
import { readUpTo, reasonOf, utf8TextOf } from '../../project/files';
import { pathOfUri } from '../uris';
import type { Documents, OpenDocument } from './documents';

const NON_ASCII = /[^\0-\x7f]+/g;
const MAX_SAMPLES = 20;

export class SavedBytes {
  /** The bytes as a job would decode them, or undefined if a job would reject them. */
  readonly decoded = lazy(() => {
    try {
      const declared = encodingOf(this.bytes, this.config, checkContentType(this.contentType, this.config));
      const { source, encoding } = decode(this.bytes, declared, this.config);
      // Editors normalize line endings.
      const text = normalizeNewlines(source);
      const nonAscii = new Set<string>();
      for (const [sample] of text.matchAll(NON_ASCII)) if (nonAscii.add(sample).size >= MAX_SAMPLES) break;
      return { encoding, text, nonAscii: [...nonAscii] };
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  });

  constructor(
    readonly bytes: Uint8Array,
    private readonly config: InputConfig,
    private readonly contentType: string | undefined,
  ) {}
}

export interface ChosenInput {
  input: Input;
  /** The encoding that a job would use for the saved page. */
  encoding?: string;
  /** True if the editor has decoded the same bytes with a different encoding. */
  isMisread?: boolean;
}

/** Chooses the saved bytes, unless the user has edited the page. */
export function chooseInput(open: OpenDocument, saved: SavedBytes): ChosenInput {
  const text = open.text.getText();
  const decoded = saved.decoded();
  if (!decoded) return { input: open.isEdited && !text.includes('\uFFFD') ? text : saved.bytes };
  const { encoding, nonAscii } = decoded;
  if (normalizeNewlines(text) === decoded.text) return { input: saved.bytes, encoding };
  // A different encoding changes every run of non-ASCII characters. If there are only one or two runs, an edit can do
  // that too.
  const isAllChanged =
    nonAscii.length > 0 && !nonAscii.some((sample) => text.includes(sample)) && text.search(NON_ASCII) >= 0;
  const isMisread = isAllChanged && (!open.isEdited || nonAscii.length > 2 || text.includes('\uFFFD'));
  // `isEdited` is also true after the editor has reloaded a changed file, so compare the text as well.
  const isAsSaved = (): boolean =>
    !open.isEdited || normalizeNewlines(text) === normalizeNewlines(utf8TextOf(saved.bytes));
  return { input: isMisread && isAsSaved() ? saved.bytes : text, encoding, isMisread };
}

/**
 * Returns the bytes that a job would see: the saved file's bytes, or for an untitled page, the bytes that saving it
 * would write.
 */
export function pageAsSaved(documents: Documents, uri: string, { maxBytes }: InputConfig): NewFixture {
  const path = pathOfUri(uri);
  if (path) {
    try {
      return { bytes: readUpTo(path, maxBytes), path, fileName: basename(path), checkContext: {} };
    } catch (error) {
      throw new UserError(`Cannot read ${basename(path)}: ${reasonOf(error)}.`);
    }
  }
  const text = documents.at(uri)?.text.getText();
  if (text === undefined) throw new UserError('The page has been closed.');
  const [extension] = INPUT_FORMATS[guessFormat(text)].extensions;
  // A byte order mark overrides any encoding that the text declares.
  const bytes = Buffer.from(/[^\0-\x7f]/.test(text) ? `\uFEFF${text}` : text);
  return { bytes, fileName: `page.${extension}`, checkContext: {} };
}
