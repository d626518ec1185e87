// Runs the built command and other programs from tests.
import { spawn } from 'node:child_process';
import { join } from 'node:path';

export const PROJECT = join(__dirname, '../..');
export const COMMAND = join(PROJECT, 'dist/html-contract.cjs');

/**
 * Unsets NODE_EXTRA_CA_CERTS, which makes Node read all root certificates at every start. That can take longer than a
 * check.
 */
export const QUICK_START = { NODE_EXTRA_CA_CERTS: undefined };

/**
 * Runs a program until it exits. The call is asynchronous, so that a server in the same test can respond to the
 * program.
 */
export function run(program: string, args: string[], cwd: string, input?: string | Uint8Array, env = {}, options = {}) {
  const child = spawn(program, args, {
    ...options,
    cwd,
    env: { ...process.env, ...QUICK_START, FORCE_COLOR: '0', ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  // A program may exit without reading its input.
  child.stdin.on('error', () => {}).end(input);
  return new Promise<{ code: number | null } & typeof output>((resolve, reject) => {
    child.on('error', reject).on('close', (code) => resolve({ code, ...output }));
  });
}

/** Runs the built html-contract command. */
export function htmlContract(cwd: string, args: string[], input?: string | Uint8Array, env = {}) {
  return run(process.execPath, [COMMAND, ...args], cwd, input, env);
}
