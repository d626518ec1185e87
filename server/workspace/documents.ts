// The editor's open documents, as the main thread sends them and as a worker stores them.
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
  /** True if the document has changed since it was opened or saved. */
  isEdited: boolean;
  /** A counter that is shared by all documents. Unlike `version`, it does not restart when a document is reopened. */
  revision: number;
}

export interface EditorState {
  contractPaths: string[];
  previewed?: PageParams;
  settings: Settings;
  hasCommands: boolean;
}

/** The changes that bring a worker's copy of the editor's state up to date. */
export interface EditorUpdate {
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

  update({ changed, closed, state }: EditorUpdate): void {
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
