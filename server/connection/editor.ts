import { type Connection, TextDocuments } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { EditorState, EditorUpdate } from '../workspace/documents';

/** What the client has told the server: its open documents and its settings. Workers get copies. */
export class Editor {
  readonly documents = new TextDocuments(TextDocument);
  readonly state: EditorState = { contractPaths: [], settings: { skippedRegions: 'hint' }, hasCommands: false };
  private readonly revisions = new Map<string, { revision: number; savedVersion: number }>();
  private revision = 0;

  constructor(connection: Connection) {
    const recordRevision = ({ uri, version }: TextDocument, isSaved: boolean): void => {
      const savedVersion = isSaved ? version : (this.revisions.get(uri)?.savedVersion ?? version);
      this.revisions.set(uri, { revision: ++this.revision, savedVersion });
    };
    this.documents.onDidChangeContent(({ document }) => recordRevision(document, false));
    this.documents.onDidSave(({ document }) => recordRevision(document, true));
    this.documents.onDidClose(({ document }) => this.revisions.delete(document.uri));
    this.documents.listen(connection);
  }

  /** Returns the changes that a worker has not seen yet. `workerRevisions` has the worker's revisions, and is updated. */
  updateFor(workerRevisions: Map<string, number>): EditorUpdate {
    const closed = [...workerRevisions.keys()].filter((uri) => !this.revisions.has(uri));
    for (const uri of closed) workerRevisions.delete(uri);
    const changed = [...this.revisions].flatMap(([uri, { revision, savedVersion }]) => {
      if (workerRevisions.get(uri) === revision) return [];
      workerRevisions.set(uri, revision);
      const document = this.documents.get(uri)!;
      const { languageId, version } = document;
      return { uri, languageId, version, text: document.getText(), isEdited: version !== savedVersion, revision };
    });
    return { changed, closed, state: this.state };
  }
}
