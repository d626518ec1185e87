// What is open in the editor: as the main thread sends it, and as a worker keeps it.
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { PageParams } from '../protocol';
import { isContractDocument, isSameUri, keyOfUri, pathOfUri } from '../uris';

export interface Settings {
  skippedRegions: 'hint' | 'information' | 'warning' | 'off';
}

interface OpenText {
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

export interface OpenDocument extends Omit<OpenText, 'text'> {
  path?: string;
  text: TextDocument;
}

/** A worker's copy of what is open in the editor. */
export class Documents {
  state!: EditorState;
  private readonly open = new Map<string, OpenDocument>();

  update({ changed, closed, state }: Update): void {
    this.state = state;
    for (const uri of closed) this.open.delete(keyOfUri(uri));
    for (const { text, ...document } of changed) {
      const { uri, languageId, version } = document;
      this.open.set(keyOfUri(uri), {
        ...document,
        path: pathOfUri(uri),
        text: TextDocument.create(uri, languageId, version, text.replace(/^\uFEFF/, '')),
      });
    }
  }

  at(uri: string): OpenDocument | undefined {
    return this.open.get(keyOfUri(uri));
  }

  contracts(): OpenDocument[] {
    return [...this.open.values()].filter(isContractDocument);
  }

  isPreviewed(uri: string): boolean {
    return this.state.previewed !== undefined && isSameUri(this.state.previewed.uri, uri);
  }
}
