// What passes between the server's thread and a worker.
import type { PageParams, Progress } from './protocol';

export interface Settings {
  skippedRegions: 'hint' | 'information' | 'warning' | 'off';
}

export interface OpenText {
  uri: string;
  languageId: string;
  version: number;
  text: string;
  /** Changed since it was opened or saved. */
  isEdited: boolean;
  /** Grows with every change to any document, so it also tells a reopened document from its former self. */
  revision: number;
}

export interface EditorState {
  contractPaths: string[];
  previewed?: PageParams;
  settings: Settings;
  hasCommands: boolean;
}

/** Brings a worker's copy of the editor up to date. */
export interface Update {
  changed: OpenText[];
  closed: string[];
  state: EditorState;
}

export interface Assignment {
  task: string;
  params: unknown;
  update: Update;
}

export type Reply = { result: unknown } | { error: string; stack?: string } | { progress: Progress };
