// The worker threads in which all analysis runs. A "lane" is one worker thread with its queue of tasks.
import { Worker } from 'node:worker_threads';
import { type CancellationToken, type Connection, LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import type { TaskProgress } from '../protocol';
import type { TaskName, TaskParams, TaskResult } from '../tasks';
import type { TaskReply, TaskRequest } from '../worker';
import type { Editor } from './editor';

const HUGE_PAGE_LENGTH = 4_000_000;

/** Separates slow work from work that the user is waiting for. A lane's thread starts on first use. */
export class Lanes {
  /** Runs diagnostics and the preview, which update while the user types in a page. */
  private readonly typing: Lane;
  /** Runs completion, hover and code actions, which read some of a contract's fixtures. */
  readonly assist: Lane;
  /** Runs the tasks that read all of a contract's fixtures, and any task on a huge page. */
  readonly bulk: Lane;

  constructor(
    private readonly connection: Connection,
    private readonly editor: Editor,
  ) {
    [this.typing, this.assist, this.bulk] = [this.create(), this.create(), this.create()];
  }

  forPage(uri: string, defaultLane = this.typing): Lane {
    return (this.editor.documents.get(uri)?.getText().length ?? 0) > HUGE_PAGE_LENGTH ? this.bulk : defaultLane;
  }

  /** Runs a long task on its own thread. Cancelling terminates that thread immediately. */
  async runOnOwnThread<Name extends TaskName>(
    task: Name,
    params: TaskParams<Name>,
    options: TaskOptions,
  ): Promise<TaskResult<Name>> {
    const lane = this.create();
    const subscription = options.token?.onCancellationRequested(() => lane.stop());
    try {
      return await lane.run(task, params, options);
    } finally {
      subscription?.dispose();
      lane.stop();
    }
  }

  private create(): Lane {
    return new Lane(this.editor, (message) => this.connection.console.error(message));
  }
}

interface TaskOptions {
  token?: CancellationToken;
  onProgress?: (progress: TaskProgress) => void;
}

/** A worker thread that runs one task at a time, each on the editor's latest state. It is replaced if it dies. */
export class Lane {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly cancelled = new Int32Array(new SharedArrayBuffer(4));
  /** The revision of each document that the worker has. */
  private readonly workerRevisions = new Map<string, number>();

  constructor(
    private readonly editor: Editor,
    private readonly log: (message: string) => void,
  ) {}

  run<Name extends TaskName>(
    task: Name,
    params: TaskParams<Name>,
    options: TaskOptions = {},
  ): Promise<TaskResult<Name>> {
    const result = this.queue.then(() => this.start(task, params, options));
    // Discard the result here, so that the queue does not keep it in memory.
    this.queue = result.then(
      () => {},
      () => {},
    );
    return result as Promise<TaskResult<Name>>;
  }

  /** Terminates the worker, which stops the running task immediately. */
  stop(): void {
    void this.worker?.terminate();
  }

  private start(task: TaskName, params: unknown, { token, onProgress }: TaskOptions): Promise<unknown> {
    const cancellation = (): Error => new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
    if (token?.isCancellationRequested) return Promise.reject(cancellation());
    const worker = (this.worker ??= this.spawn());
    Atomics.store(this.cancelled, 0, 0);
    const subscription = token?.onCancellationRequested(() => Atomics.store(this.cancelled, 0, 1));
    return new Promise((resolve, reject) => {
      const removeListeners = (): void => {
        subscription?.dispose();
        worker.off('message', onReply).off('exit', onExit);
      };
      const fail = (message: string): void => {
        removeListeners();
        reject(
          token?.isCancellationRequested ? cancellation() : new ResponseError(LSPErrorCodes.RequestFailed, message),
        );
      };
      const onExit = (): void => fail('The analysis stopped, probably for lack of memory.');
      const onReply = (reply: TaskReply): void => {
        if ('progress' in reply) return onProgress?.(reply.progress);
        if ('error' in reply) {
          if (reply.stack) this.log(reply.stack);
          return fail(reply.error);
        }
        removeListeners();
        resolve(reply.result);
      };
      worker.on('message', onReply).on('exit', onExit);
      worker.postMessage({ task, params, update: this.editor.updateFor(this.workerRevisions) } satisfies TaskRequest);
    });
  }

  private spawn(): Worker {
    // When a worker reaches its heap limit, Node allows it 16 MB more while it is stopped, and beyond that aborts the
    // whole process. One collection can promote a third of the young generation, which must be well below 16 MB.
    const resourceLimits = { maxYoungGenerationSizeMb: 24 };
    return new Worker(__filename, { workerData: this.cancelled, resourceLimits })
      .on('error', (error) => this.log(error.stack ?? error.message))
      .on('exit', () => {
        this.worker = undefined;
        this.workerRevisions.clear();
      });
  }
}
