import { Contracts } from './contracts';
import { Documents, type Update } from './documents';
import { Pages } from './pages';

interface TaskControl {
  report(this: void, done: number, total: number): void;
  /** Throws if nobody waits for the running task any more. */
  stopIfCancelled(this: void): void;
}

/** All that a feature can see: the open documents, laid over the disk. It knows nothing of the connection. */
export class Workspace {
  readonly documents = new Documents();
  readonly contracts = new Contracts(this.documents);
  readonly pages: Pages;

  constructor(readonly task: TaskControl) {
    this.pages = new Pages(this.documents, this.contracts, task.stopIfCancelled);
  }

  update(update: Update): void {
    this.documents.update(update);
    for (const uri of update.closed) this.pages.forget(uri);
  }
}
