// A user's shell command, started so that it can be ended with all that it starts in turn.
import type { ChildProcess, StdioOptions } from 'node:child_process';
import { attempt } from '../core/errors';
import { IS_WINDOWS } from '../project/files';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface ProcessGroup {
  child: ChildProcess;
  /** Windows has no signals, and ends the processes at once. */
  kill(this: void, signal: NodeJS.Signals): void;
  /** From now on, what is left of the group may outlive this process. */
  release(this: void): void;
}

/** The shell is /bin/sh, or on Windows cmd.exe. Until it is released, the group gets `lastSignal` when this process ends. */
export function startGroup(script: string, stdio: StdioOptions, lastSignal: NodeJS.Signals): ProcessGroup {
  // Loaded only here, as most runs start no command.
  const { spawn, spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const kill = (signal: NodeJS.Signals): void => {
    const { pid, exitCode } = child;
    if (pid === undefined) return;
    if (!IS_WINDOWS) attempt(() => process.kill(-pid, signal));
    else if (exitCode === null) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  };
  // In a process group of its own, the command does not get the terminal's Ctrl+C.
  const release = beforeProcessEnds(() => kill(lastSignal));
  const child = spawn(script, { shell: true, stdio, detached: !IS_WINDOWS, windowsHide: true });
  return { child, kill, release };
}

/** Calls `end` when this process exits, or gets a signal that ends it. Gives the way to take that back. */
export function beforeProcessEnds(end: () => void): () => void {
  const endBoth = (name: NodeJS.Signals): void => {
    end();
    release();
    if (process.listenerCount(name) === 0) process.kill(process.pid, name);
  };
  const release = (): void => {
    process.off('exit', end);
    for (const name of ENDING_SIGNALS) process.off(name, endBoth);
  };
  process.on('exit', end);
  for (const name of ENDING_SIGNALS) process.on(name, endBoth);
  return release;
}
