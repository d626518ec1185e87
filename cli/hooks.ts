// `--on-change` and `--on-failure`: the user's own commands, which get a result on standard input and nowhere else.
import type { Command } from 'commander';
import { ContractError } from '../core/contract/contract-error';
import { Refusal, UserError } from '../core/errors';
import type { Finding } from '../core/result';
import { EXIT_CODES, passes } from '../core/status';
import type { BaselineResult } from '../job/baseline/types';
import { reasonOf } from '../project/files';
import { HOOK_FAILED, WRONG_CALL } from './exit';
import { jsonLine, note, withoutSecretsInUrls } from './terminal';

export interface HookFlags {
  onChange?: string;
  onFailure?: string;
}

/** In place of a result, for a contract that could not be checked at all. */
export interface NotRun {
  status: 'not-run';
  retryable: false;
  findings: Finding[];
}

export function withHookFlags(command: Command): Command {
  return command
    .option(
      '--on-change <command>',
      'give a changed result to this command as JSON; the baseline is saved only if it succeeds',
    )
    .option('--on-failure <command>', 'give a failed result to this command as JSON');
}

export function checkHooks({ onChange, onFailure }: HookFlags): void {
  // What an unset shell variable gives. It would succeed, and tell nobody.
  if (onChange?.trim() === '' || onFailure?.trim() === '')
    throw new UserError('--on-change and --on-failure need a command.');
}

/** The result, with the error `on-change-failed` if its changes were not taken. `inputOf` gives what the command gets. */
export async function afterOnChange<T extends BaselineResult>(
  { onChange }: HookFlags,
  result: T,
  inputOf: () => object,
): Promise<T> {
  const problem = onChange && result.changes?.state === 'changed' ? await runHook(onChange, inputOf()) : undefined;
  if (!problem) return result;
  const message = `The --on-change command ${problem}. The baseline was not saved, so the next run reports these changes again.`;
  return { ...result, findings: [{ code: 'on-change-failed', severity: 'error', message }, ...result.findings] };
}

export function isFailure({ status, findings }: BaselineResult | NotRun): boolean {
  return status === 'not-run' || !passes(status) || findings[0]?.code === 'on-change-failed';
}

export async function runOnFailure({ onFailure }: HookFlags, result: BaselineResult | NotRun): Promise<void> {
  const problem = onFailure && isFailure(result) ? await runHook(onFailure, result) : undefined;
  if (problem) note(`The --on-failure command ${problem}.`);
}

/** Throws any error that is not the user's. */
export function notRun(error: unknown): NotRun {
  if (!(error instanceof ContractError || error instanceof UserError || error instanceof Refusal)) throw error;
  const code = error instanceof ContractError ? 'invalid-contract' : 'cannot-run';
  return {
    status: 'not-run',
    retryable: false,
    findings: [{ code, severity: 'error', message: withoutSecretsInUrls(error.message) }],
  };
}

export function exitCodeOf(result: BaselineResult | NotRun): number {
  if (result.status === 'not-run') return WRONG_CALL;
  return EXIT_CODES[result.status] || (isFailure(result) ? HOOK_FAILED : 0);
}

/** Gives what went wrong, without the command, which may hold a secret. What it prints goes to standard error. */
async function runHook(command: string, result: object): Promise<string | undefined> {
  const { spawn } = await import('node:child_process');
  // Left running, it would announce what the next run announces again.
  const endBoth = (): void => {
    child.kill();
    process.kill(process.pid);
  };
  process.once('SIGTERM', endBoth);
  const child = spawn(command, { shell: true, stdio: ['pipe', process.stderr.fd, process.stderr.fd] });
  // It need not read its input.
  child.stdin!.on('error', () => {}).end(`${jsonLine(result)}\n`);
  return new Promise<string | undefined>((resolve) => {
    child.on('error', (error) => resolve(`could not be started: ${reasonOf(error)}`));
    child.on('exit', (code, signal) =>
      resolve(code === 0 ? undefined : signal ? `was ended by ${signal}` : `exited with ${code}`),
    );
  }).finally(() => process.off('SIGTERM', endBoth));
}
