// `--on-change` and `--on-failure`: the user's own commands, which get a result on standard input and nowhere else.
import { randomUUID } from 'node:crypto';
import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { ContractError } from '../core/contract/contract-error';
import { attempt, Refusal, UserError } from '../core/errors';
import { type Finding, finding, withoutData } from '../core/findings/findings';
import { EXIT_CODES, passes } from '../core/status';
import type { BaselineResult } from '../job/baseline/types';
import { IS_WINDOWS, reasonOf } from '../project/files';
import { HOOK_FAILED, WRONG_CALL } from './exit';
import { collect } from './repeated-options';
import { jsonLine, note, withoutSecretsInUrls } from './terminal';

export interface HookFlags {
  onChange?: string[];
  onFailure?: string[];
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
      'give a changed result to this command as JSON; the baseline is saved only if it succeeds; may be repeated',
      collect,
    )
    .option('--on-failure <command>', 'give a failed result to this command as JSON; may be repeated', collect);
}

export function checkHooks({ onChange = [], onFailure = [] }: HookFlags): void {
  // What an unset shell variable gives. It would succeed, and tell nobody.
  if ([...onChange, ...onFailure].some((command) => command.trim() === ''))
    throw new UserError('--on-change and --on-failure need a command.');
}

/** The result, with the error `on-change-failed` if its changes were not taken. `inputOf` gives what the command gets. */
export async function afterOnChange<T extends BaselineResult>(
  { onChange }: HookFlags,
  result: T,
  inputOf: () => object,
): Promise<T> {
  if (!onChange || result.changes?.state !== 'changed') return result;
  const failures = await runHooks('--on-change', onChange, inputOf());
  if (failures.length === 0) return result;
  return { ...result, findings: [withoutData(finding('on-change-failed', { failures })), ...result.findings] };
}

export function isFailure({ status, findings }: BaselineResult | NotRun): boolean {
  return status === 'not-run' || !passes(status) || findings[0]?.code === 'on-change-failed';
}

export async function runOnFailure({ onFailure }: HookFlags, result: BaselineResult | NotRun): Promise<void> {
  if (onFailure && isFailure(result)) (await runHooks('--on-failure', onFailure, result)).forEach(note);
}

export function notRun(cause: Finding): NotRun {
  return { status: 'not-run', retryable: false, findings: [withoutData(cause)] };
}

/** Throws any error that is not the user's. */
export function findingOfError(error: unknown): Finding {
  if (error instanceof ContractError)
    return finding('invalid-contract', { problems: withoutSecretsInUrls(error.message) });
  if (!(error instanceof UserError || error instanceof Refusal)) throw error;
  return finding('cannot-run', { reason: withoutSecretsInUrls(error.message) });
}

export function exitCodeOf(result: BaselineResult | NotRun): number {
  if (result.status === 'not-run') return WRONG_CALL;
  return EXIT_CODES[result.status] || (isFailure(result) ? HOOK_FAILED : 0);
}

/** Runs each in turn, whatever the others do. A failed one is named by its place, as a command may hold a secret. */
async function runHooks(option: string, commands: string[], result: object): Promise<string[]> {
  const input = `${jsonLine(result)}\n`;
  const failures: string[] = [];
  for (const [index, command] of commands.entries()) {
    const problem = await runHook(command, input);
    const place = commands.length > 1 ? ` ${index + 1} of ${commands.length}` : '';
    if (problem) failures.push(`The ${option} command${place} ${problem}.`);
  }
  return failures;
}

/** Gives what went wrong. What the command prints goes to standard error. */
async function runHook(command: string, input: string): Promise<string | undefined> {
  const { spawn } = await import('node:child_process');
  // Left running, it would announce what the next run announces again.
  const endBoth = (): void => {
    child.kill();
    process.kill(process.pid);
  };
  process.once('SIGTERM', endBoth);
  // Node's "pipe" is a socket, which /dev/stdin cannot open. So the input is a file, and on a disk that takes none, a
  // pipe of the shell's.
  const file = IS_WINDOWS ? undefined : attempt(() => namelessFile(input));
  const script = IS_WINDOWS || file !== undefined ? command : `cat | (\n${command}\n)`;
  const child = spawn(script, { shell: true, stdio: [file ?? 'pipe', process.stderr.fd, process.stderr.fd] });
  if (file !== undefined) closeSync(file);
  // It need not read its input.
  child.stdin?.on('error', () => {}).end(input);
  return new Promise<string | undefined>((resolve) => {
    child.on('error', (error) => resolve(`could not be started: ${reasonOf(error)}`));
    child.on('exit', (code, signal) =>
      resolve(code === 0 ? undefined : signal ? `was ended by ${signal}` : `exited with ${code}`),
    );
  }).finally(() => process.off('SIGTERM', endBoth));
}

/** A descriptor to read the content from. The file is gone once that is closed. */
function namelessFile(content: string): number {
  const path = join(tmpdir(), `html-contract-${randomUUID()}.json`);
  try {
    writeFileSync(path, content, { flag: 'wx', mode: 0o600 });
    return openSync(path, 'r');
  } finally {
    rmSync(path, { force: true });
  }
}
