import { type Connection, TextDocuments } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { EditorState, Update } from '../workspace/documents';

/** What the client has told the server: its open documents and its settings. Workers get copies. */
export class Editor {
  readonly documents = new TextDocuments(TextDocument);
  readonly state: EditorState = { contractPaths: [], settings: { skippedRegions: 'hint' }, hasCommands: false };
  private readonly marks = new Map<string, { revision: number; savedVersion: number }>();
  private revision = 0;

  constructor(connection: Connection) {
    const mark = ({ uri, version }: TextDocument, isSaved: boolean): void => {
      const savedVersion = isSaved ? version : (this.marks.get(uri)?.savedVersion ?? version);
      this.marks.set(uri, { revision: ++this.revision, savedVersion });
    };
    this.documents.onDidChangeContent(({ document }) => mark(document, false));
    this.documents.onDidSave(({ document }) => mark(document, true));
    this.documents.onDidClose(({ document }) => this.marks.delete(document.uri));
    this.documents.listen(connection);
  }

  /** Returns the changes that a worker has not seen yet. `known` has the worker's revisions, and is updated. */
  updateFor(known: Map<string, number>): Update {
    const closed = [...known.keys()].filter((uri) => !this.marks.has(uri));
    for (const uri of closed) known.delete(uri);
    const changed = [...this.marks].flatMap(([uri, { revision, savedVersion }]) => {
      if (known.get(uri) === revision) return [];
      known.set(uri, revision);
      const document = this.documents.get(uri)!;
      const { languageId, version } = document;
      return { uri, languageId, version, text: document.getText(), isEdited: version !== savedVersion, revision };
    });
    return { changed, closed, state: this.state };
  }
}
