// Starts a user's shell command in a process group, so that it can be killed together with its child processes.
import type { ChildProcess, StdioOptions } from 'node:child_process';
import { attempt } from '../core/errors';
import { IS_WINDOWS } from '../project/files';

const TERMINATION_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface ProcessGroup {
  child: ChildProcess;
  /** Signals the whole group. Windows has no signals, so there the processes are terminated at once. */
  kill(this: void, signal: NodeJS.Signals): void;
  /** Cancels the cleanup, so that the group's remaining processes may outlive this process. */
  release(this: void): void;
}

/**
 * Runs `script` with /bin/sh, or cmd.exe on Windows. Until it is released, the group gets `lastSignal` when this
 * process ends.
 */
export function startProcessGroup(script: string, stdio: StdioOptions, lastSignal: NodeJS.Signals): ProcessGroup {
  // Loaded lazily, because most runs start no command.
  const { spawn, spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const kill = (signal: NodeJS.Signals): void => {
    const { pid, exitCode } = child;
    if (pid === undefined) return;
    if (!IS_WINDOWS) attempt(() => process.kill(-pid, signal));
    else if (exitCode === null) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  };
  // A separate process group does not receive the terminal's Ctrl+C, so we must signal it ourselves.
  const release = beforeProcessEnds(() => kill(lastSignal));
  const child = spawn(script, { shell: true, stdio, detached: !IS_WINDOWS, windowsHide: true });
  return { child, kill, release };
}

/** Calls `end` when this process exits or receives a terminating signal. Returns a function that cancels this. */
export function beforeProcessEnds(end: () => void): () => void {
  const onSignal = (name: NodeJS.Signals): void => {
    end();
    release();
    if (process.listenerCount(name) === 0) process.kill(process.pid, name);
  };
  const release = (): void => {
    process.off('exit', end);
    for (const name of TERMINATION_SIGNALS) process.off(name, onSignal);
  };
  process.on('exit', end);
  for (const name of TERMINATION_SIGNALS) process.on(name, onSignal);
  return release;
}
