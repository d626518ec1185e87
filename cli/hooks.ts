// Runs the hooks: the user's `--on-…` commands. A hook gets the result only on standard input, never as an argument.
import { randomUUID } from 'node:crypto';
import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { ContractError } from '../core/contract/contract-error';
import { attempt, Refusal, UserError } from '../core/errors';
import { type Finding, finding, withoutData } from '../core/findings/findings';
import type { Result } from '../core/result';
import { EXIT_CODES, passes } from '../core/status';
import type { BaselineResult } from '../job/baseline/types';
import { startProcessGroup } from '../job/process-group';
import { IS_WINDOWS, reasonOf } from '../project/files';
import { HOOK_FAILED, USAGE_ERROR } from './exit';
import { wholeNumberOf } from './flags';
import { collect } from './repeated-options';
import { jsonLine, withoutSecretsInUrls } from './terminal';

const DEFAULT_TIMEOUT_SECONDS = 300;
const MAX_TIMEOUT_SECONDS = 86_400;
/** How long a hook has to clean up after SIGTERM, before it is killed. */
const GRACE_MS = 2000;
const HOOK_OPTIONS = { onChange: '--on-change', onFailure: '--on-failure', onRecovery: '--on-recovery' };

export interface HookFlags {
  onChange?: string[];
  onFailure?: string[];
  onRecovery?: string[];
  alarmAfter: number;
  hookTimeout: number;
}

/** The substitute result for a contract that could not be checked at all. */
export interface NotRunResult {
  status: 'not-run';
  retryable: false;
  findings: Finding[];
}

export function withHookFlags(command: Command): Command {
  return command
    .option(
      '--on-change <command>',
      'pipe a changed result to this command as JSON; the baseline is saved only if it succeeds; may be repeated',
      collect,
    )
    .option(
      '--on-failure <command>',
      'pipe a failed result to this command when a job starts to fail, when the cause changes, and each week; may be repeated',
      collect,
    )
    .option(
      '--on-recovery <command>',
      'pipe the result to this command when a failing job passes again; may be repeated',
      collect,
    )
    .option(
      '--alarm-after <count>',
      'announce a retryable failure only after this many failing runs in a row',
      (text) => wholeNumberOf('--alarm-after', text),
      1,
    )
    .option(
      '--hook-timeout <seconds>',
      'stop an --on-* command after this time, and count it as failed',
      secondsOf,
      DEFAULT_TIMEOUT_SECONDS,
    );
}

function secondsOf(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw new UserError(`--hook-timeout takes a number of seconds above 0 and up to ${MAX_TIMEOUT_SECONDS}.`);
}

export function validateHookFlags({ onChange = [], onFailure = [], onRecovery = [] }: HookFlags): void {
  // An empty command usually comes from an unset shell variable. It would succeed without notifying anyone.
  if ([...onChange, ...onFailure, ...onRecovery].some((command) => command.trim() === ''))
    throw new UserError('--on-change, --on-failure and --on-recovery need a command.');
}

/**
 * Runs `--on-change` if the result has changes, with `inputOf()` as its input. Returns the result, with the error
 * `on-change-failed` added if a command failed.
 */
export async function runOnChangeHooks<T extends BaselineResult>(
  flags: HookFlags,
  result: T,
  inputOf: () => object,
): Promise<T> {
  if (!flags.onChange || result.changes?.state !== 'changed') return result;
  const failures = await runHooks(flags, 'onChange', inputOf());
  if (failures.length === 0) return result;
  return { ...result, findings: [withoutData(finding('on-change-failed', { failures })), ...result.findings] };
}

export function hasOnChangeFailed({ findings }: Pick<Result, 'findings'>): boolean {
  return findings[0]?.code === 'on-change-failed';
}

export function isFailure(result: Pick<BaselineResult | NotRunResult, 'status' | 'findings'>): boolean {
  return result.status === 'not-run' || !passes(result.status) || hasOnChangeFailed(result);
}

export function notRunResult(cause: Finding): NotRunResult {
  return { status: 'not-run', retryable: false, findings: [withoutData(cause)] };
}

/** Converts a user's error to a finding. Any other error is rethrown. */
export function findingOfError(error: unknown): Finding {
  if (error instanceof ContractError)
    return finding('invalid-contract', { problems: withoutSecretsInUrls(error.message) });
  if (!(error instanceof UserError || error instanceof Refusal)) throw error;
  return finding('cannot-run', { reason: withoutSecretsInUrls(error.message) });
}

export function exitCodeOf(result: BaselineResult | NotRunResult): number {
  if (result.status === 'not-run') return USAGE_ERROR;
  return EXIT_CODES[result.status] || (isFailure(result) ? HOOK_FAILED : 0);
}

/**
 * Runs a hook's commands in order, even if some fail, and returns a message for each failure. A command is identified
 * by its position, because it may contain a secret.
 */
export async function runHooks(flags: HookFlags, hook: keyof typeof HOOK_OPTIONS, result: object): Promise<string[]> {
  const commands = flags[hook] ?? [];
  const input = `${jsonLine(result)}\n`;
  const failures: string[] = [];
  for (const [index, command] of commands.entries()) {
    const problem = await runHook(command, input, flags.hookTimeout);
    const place = commands.length > 1 ? ` ${index + 1} of ${commands.length}` : '';
    if (problem) failures.push(`The ${HOOK_OPTIONS[hook]} command${place} ${problem}.`);
  }
  return failures;
}

/** Runs one command, and returns a description of its failure, if any. Its output goes to standard error. */
async function runHook(command: string, input: string, seconds: number): Promise<string | undefined> {
  // Node's "pipe" is a socket, which a hook cannot open as /dev/stdin. So the input is a temporary file. If that cannot
  // be written, `cat` provides a real pipe.
  const file = IS_WINDOWS ? undefined : attempt(() => openUnlinkedTempFile(input));
  const script = IS_WINDOWS || file !== undefined ? command : `cat | (\n${command}\n)`;
  // The hook is killed if this process ends. Otherwise it would announce changes that the next run announces again.
  const { child, kill, release } = startProcessGroup(
    script,
    [file ?? 'pipe', process.stderr.fd, process.stderr.fd],
    'SIGTERM',
  );
  if (file !== undefined) closeSync(file);
  // Write errors are ignored, because a hook need not read its input.
  child.stdin?.on('error', () => {}).end(input);
  const ended = new Promise<string | undefined>((resolve) => {
    child.on('error', (error) => resolve(`could not be started: ${reasonOf(error)}`));
    child.on('exit', (code, signal) =>
      resolve(code === 0 ? undefined : signal ? `was ended by ${signal}` : `exited with ${code}`),
    );
  });
  const endsWithin = (ms: number): Promise<boolean> =>
    Promise.race([ended.then(() => true), sleep(ms, false, { ref: false })]);
  try {
    if (await endsWithin(seconds * 1000)) return await ended;
    kill('SIGTERM');
    await endsWithin(GRACE_MS);
    kill('SIGKILL');
    // A hook that runs as another user cannot be killed, and must not keep this process alive.
    child.unref();
    return `was ended after ${seconds} s (--hook-timeout)`;
  } finally {
    release();
  }
}

/** Returns a descriptor for an unlinked temporary file with this content. The file disappears when it is closed. */
function openUnlinkedTempFile(content: string): number {
  const path = join(tmpdir(), `html-contract-${randomUUID()}.json`);
  try {
    writeFileSync(path, content, { flag: 'wx', mode: 0o600 });
    return openSync(path, 'r');
  } finally {
    rmSync(path, { force: true });
  }
}
