// The types of request handlers.
import type { CancellationToken } from 'vscode-languageserver';
import type { ParamsOf, Requests, ResultOf } from '../protocol';
import type { TaskName, TaskParams, TaskResult } from '../tasks';
import type { Lane, Lanes } from './lanes';
import type { PendingWrites } from './pending-writes';

export type Handler<Params, Result> = (params: Params, token: CancellationToken) => Promise<Result>;
export type Handlers<Method extends keyof Requests> = { [Each in Method]: Handler<ParamsOf<Each>, ResultOf<Each>> };

/** The helpers that request handlers are built from. */
export interface Routing {
  /** Returns a handler that runs a task on a shared worker thread. */
  onLane<Name extends TaskName>(this: void, task: Name, lane: Lane): Handler<TaskParams<Name>, TaskResult<Name>>;
  /** Returns a handler that runs a long task on its own thread, and reports progress. */
  onOwnThread<Name extends TaskName>(this: void, task: Name): Handler<TaskParams<Name>, TaskResult<Name>>;
  pendingWrites: PendingWrites;
  lanes: Lanes;
}
