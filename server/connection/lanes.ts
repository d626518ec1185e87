import type { Connection } from 'vscode-languageserver';
import type { TaskName, TaskParams, TaskResult } from '../tasks';
import type { Editor } from './editor';
import { Lane, type RunOptions } from './lane';

const HUGE_PAGE_LENGTH = 4_000_000;

/** Keeps slow work out of the way of what the user waits for. A lane's thread starts on first use. */
export class Lanes {
  /** Diagnostics and the preview, while typing in a page. */
  private readonly typing: Lane;
  /** Completion, hover and code actions, which look at some of a contract's fixtures. */
  readonly assist: Lane;
  /** Whatever goes through all of a contract's fixtures, and huge pages. */
  readonly bulk: Lane;

  constructor(
    private readonly connection: Connection,
    private readonly editor: Editor,
  ) {
    [this.typing, this.assist, this.bulk] = [this.create(), this.create(), this.create()];
  }

  forPage(uri: string, usual = this.typing): Lane {
    return (this.editor.documents.get(uri)?.getText().length ?? 0) > HUGE_PAGE_LENGTH ? this.bulk : usual;
  }

  /** Runs a long task on a thread of its own, which cancelling ends at once. */
  async job<Name extends TaskName>(
    task: Name,
    params: TaskParams<Name>,
    options: RunOptions,
  ): Promise<TaskResult<Name>> {
    const lane = this.create();
    const listening = options.token?.onCancellationRequested(() => lane.stop());
    try {
      return await lane.run(task, params, options);
    } finally {
      listening?.dispose();
      lane.stop();
    }
  }

  private create(): Lane {
    return new Lane(this.editor, (message) => this.connection.console.error(message));
  }
}
