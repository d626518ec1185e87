import { parentPort, workerData } from 'node:worker_threads';
import { ContractError } from '../core/contract/contract-error';
import { Refusal, UserError } from '../core/errors';
import { messageOf } from '../core/wording';
import type { TaskProgress } from './protocol';
import { type TaskName, TASKS } from './tasks';
import type { EditorUpdate } from './workspace/documents';
import { Workspace } from './workspace/workspace';

/** What the main thread sends a worker. */
export interface TaskRequest {
  task: TaskName;
  params: unknown;
  update: EditorUpdate;
}

export type TaskReply = { result: unknown } | { error: string; stack?: string } | { progress: TaskProgress };

export function runWorker(): void {
  const cancelled = workerData as Int32Array;
  const send = (reply: TaskReply): void => parentPort!.postMessage(reply);
  const workspace = new Workspace({
    report: (done, total) => send({ progress: { done, total } }),
    stopIfCancelled() {
      if (Atomics.load(cancelled, 0)) throw new UserError('Cancelled.');
    },
  });
  parentPort!.on('message', async ({ task, params, update }: TaskRequest) => {
    try {
      workspace.update(update);
      send({ result: await TASKS[task](workspace, params as never) });
    } catch (error) {
      const isExpected = [UserError, ContractError, Refusal].some((kind) => error instanceof kind);
      send({ error: messageOf(error), stack: isExpected ? undefined : (error as Error).stack });
    }
  });
}
