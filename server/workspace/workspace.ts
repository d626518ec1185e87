import { Contracts } from './contracts';
import { Documents, type EditorUpdate } from './documents';
import { Pages } from './pages';

interface TaskControl {
  report(this: void, done: number, total: number): void;
  /** Throws if the running task has been cancelled. */
  stopIfCancelled(this: void): void;
}

/**
 * Everything that a feature can read: the files on disk, overlaid with the open documents. It is independent of the
 * connection.
 */
export class Workspace {
  readonly documents = new Documents();
  readonly contracts = new Contracts(this.documents);
  readonly pages: Pages;

  constructor(readonly task: TaskControl) {
    this.pages = new Pages(this.documents, this.contracts, task.stopIfCancelled);
  }

  update(update: EditorUpdate): void {
    this.documents.update(update);
    for (const uri of update.closed) this.pages.forget(uri);
  }
}
