import { TextDocument } from 'vscode-languageserver-textdocument';
import type { EditorState, OpenText, Update } from '../messages';
import { isContractDocument, keyOf, pathOf } from '../uris';
import { Checks } from './checks';
import { Contracts } from './contracts';

export interface OpenDocument extends Omit<OpenText, 'text'> {
  path?: string;
  text: TextDocument;
}

export interface TaskControl {
  report(this: void, done: number, total: number): void;
  /** Throws if nobody waits for the running task any more. */
  stopIfCancelled(this: void): void;
}

/** All that a feature can see: the open documents, laid over the disk. It knows nothing of the connection. */
export class Workspace {
  readonly contracts = new Contracts(this);
  readonly checks = new Checks(this);
  state!: EditorState;
  private readonly open = new Map<string, OpenDocument>();

  constructor(readonly task: TaskControl) {}

  update({ changed, closed, state }: Update): void {
    this.state = state;
    for (const uri of closed) {
      this.open.delete(keyOf(uri));
      this.checks.forget(uri);
    }
    for (const { text, ...document } of changed) {
      const { uri, languageId, version } = document;
      this.open.set(keyOf(uri), {
        ...document,
        path: pathOf(uri),
        text: TextDocument.create(uri, languageId, version, text.replace(/^\uFEFF/, '')),
      });
    }
  }

  document(uri: string): OpenDocument | undefined {
    return this.open.get(keyOf(uri));
  }

  openContracts(): OpenDocument[] {
    return [...this.open.values()].filter(isContractDocument);
  }

  isPreviewed(uri: string): boolean {
    return this.state.previewed !== undefined && keyOf(this.state.previewed.uri) === keyOf(uri);
  }
}
