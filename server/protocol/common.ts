// What several features of the protocol share.
import type { Range, WorkspaceEdit } from 'vscode-languageserver';

export const LANGUAGE = 'html-contract';

export const SECTION = 'htmlContract';

export interface InitializationOptions {
  /** The client has the `htmlContract.*` commands, so lenses and actions may name them. */
  hasCommands?: boolean;
}

export interface PageParams {
  uri: string;
  /** Which contract to use, where several claim the page. By default, the first. */
  contract?: string;
}

export type PageAndContract = Required<PageParams>;

export interface ContractLink {
  uri: string;
  name: string;
}

/** The file's text that an edit applies to. */
export interface Basis {
  uri: string;
  source: string;
}

export interface Note {
  tone: 'good' | 'bad' | 'neutral';
  text: string;
}

export interface ContractEdit {
  basis: Basis;
  edit: WorkspaceEdit;
}

/** Places in the page that share a name and a colour. */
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

/** From the server: a contract, setting or file has changed, so answers about any page may be stale. */
export const CHANGED = 'htmlContract/changed';

export interface Changed {
  /** The files that changed on disk. Empty after an unsaved edit or a new setting. */
  files: string[];
}
