// Types and constants that several parts of the protocol share.
import type { Range, WorkspaceEdit } from 'vscode-languageserver';

export const LANGUAGE_ID = 'html-contract';

export const SETTINGS_SECTION = 'htmlContract';

export interface InitializationOptions {
  /** True if the client implements the `htmlContract.*` commands, so lenses and actions may refer to them. */
  hasCommands?: boolean;
}

export interface PageParams {
  uri: string;
  /** The URI of the contract to use if the page has several. Defaults to the first. */
  contract?: string;
}

export type PageAndContract = Required<PageParams>;

export interface ContractLink {
  uri: string;
  name: string;
}

/** A file's text at the time when an edit was computed. The edit is valid only for this text. */
export interface EditBasis {
  uri: string;
  source: string;
}

export interface Note {
  tone: 'good' | 'bad' | 'neutral';
  text: string;
}

export interface ContractEdit {
  basis: EditBasis;
  edit: WorkspaceEdit;
}

/** Ranges in the page that are marked with the same name and colour. */
export interface Mark {
  name: string;
  ranges: Range[];
}

export interface TaskProgress {
  done: number;
  total: number;
}

/** A long task reports `TaskProgress` through `$/progress` under this token, and stops at once when cancelled. */
export interface ProgressParams {
  progressToken?: string;
}

/**
 * A notification from the server: a contract, setting or file has changed, so responses about any page may be stale.
 */
export const CHANGED_NOTIFICATION = 'htmlContract/changed';

export interface ChangedParams {
  /** The files that changed on disk. Empty after an unsaved edit or a new setting. */
  files: string[];
}
