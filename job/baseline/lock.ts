// Allows one run at a time for each baseline. A run creates its own claim file beside the baseline, and proceeds if it
// then sees no other claim. Unlike a single shared lock file, a killed run's claim can be deleted at once, with no race
// between the waiting runs.
import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, UserError } from '../../core/errors';
import { isRunning, missingFoldersTo, removeFile, targetOf } from '../../project/file-changes';
import { isMissing } from '../../project/files';

const RENEW_MS = 2000;
/**
 * A claim that is not renewed for this long is abandoned. The timeout covers what the process ID cannot show: a run
 * that is suspended, is on another machine, or whose ID was reused.
 */
const ABANDONED_MS = 30_000;
const MAX_WAIT_MS = 30 * 60_000;
const NOTICE_MS = 1000;
const CLAIM_FILE_NAME = /^\.html-contract-([\da-f]{8})-([\da-f]{8})-(\d+)-[\da-f-]{36}\.lock$/;

/**
 * Runs `work` while holding the baseline's lock. Calls `onWait` once if another run has the lock, and throws a
 * `UserError` if the wait times out. `work` can call `holdsLock`, because a suspended run may lose the lock to another.
 */
export async function withLock<T>(
  baseline: string,
  work: (holdsLock: () => boolean) => Promise<T>,
  onWait?: () => void,
): Promise<T> {
  const claim = new Claim(attempt(() => targetOf(baseline)) ?? baseline);
  const start = Date.now();
  let hasNotified = false;
  while (!claim.tryAcquire()) {
    const waitedMs = Date.now() - start;
    if (waitedMs > MAX_WAIT_MS)
      throw new UserError(
        `Another run has been using ${baseline} for over ${MAX_WAIT_MS / 60_000} minutes. End it, or its hook.`,
      );
    if (waitedMs >= NOTICE_MS && !hasNotified) {
      hasNotified = true;
      onWait?.();
    }
    await sleep(20 + 200 * Math.random());
  }
  const renewal = setInterval(() => claim.renew(), RENEW_MS).unref();
  try {
    return await work(() => claim.isHeld());
  } finally {
    clearInterval(renewal);
    claim.release();
  }
}

/** This run's claim to the lock: an empty file whose name identifies the baseline, the machine and the process. */
class Claim {
  private readonly folder: string;
  private readonly baselineId: string;
  private readonly machineId = digest(machineName());
  private readonly name: string;
  /** The folders that were created for the claim, outermost first. */
  private madeFolders: string[] = [];
  private isWritten = false;

  constructor(baseline: string) {
    this.folder = dirname(baseline);
    this.baselineId = digest(basename(baseline).toLowerCase());
    this.name = `.html-contract-${this.baselineId}-${this.machineId}-${process.pid}-${randomUUID()}.lock`;
  }

  private get path(): string {
    return join(this.folder, this.name);
  }

  /** Writes the claim, and returns true if the run may proceed. Withdraws the claim if another run has one too. */
  tryAcquire(): boolean {
    const { folder } = this;
    const missing = missingFoldersTo(folder);
    if (missing[0]) this.madeFolders = missing;
    let hasFolder = false;
    try {
      fs.mkdirSync(folder, { recursive: true });
      hasFolder = true;
      fs.writeFileSync(this.path, '');
      this.isWritten = !fs.readdirSync(folder).some((name) => this.isCompetingClaim(name));
      if (this.isWritten) return true;
    } catch (error) {
      const wasRemovedByOtherRun = hasFolder && isMissing(error) && !fs.existsSync(folder);
      // After any other error the run proceeds. The baseline cannot be written there either, and saving reports that.
      return !wasRemovedByOtherRun;
    }
    attempt(() => removeFile(this.path));
    return false;
  }

  renew(): void {
    attempt(() => fs.utimesSync(this.path, new Date(), new Date()));
  }

  /** Renews the claim before checking it, so that no other run treats it as abandoned just after this returns true. */
  isHeld(): boolean {
    this.renew();
    return !this.isWritten || fs.existsSync(this.path);
  }

  /** Deletes the claim, and the folders created for it if they are empty. */
  release(): void {
    attempt(() => removeFile(this.path));
    for (const folder of this.madeFolders.toReversed()) attempt(() => fs.rmdirSync(folder));
  }

  /** True if `name` is another run's live claim on the same baseline. An abandoned claim is deleted. */
  private isCompetingClaim(name: string): boolean {
    const [, baselineId, machineId, processId] = CLAIM_FILE_NAME.exec(name) ?? [];
    if (baselineId !== this.baselineId || name === this.name) return false;
    const path = join(this.folder, name);
    // Windows still lists a file that is being deleted, but `stat` fails on it.
    const renewed = attempt(() => fs.statSync(path).mtimeMs);
    if (!renewed) return false;
    const isAlive =
      Date.now() - renewed < ABANDONED_MS && (machineId !== this.machineId || isRunning(Number(processId)));
    if (!isAlive) attempt(() => fs.unlinkSync(path));
    return isAlive;
  }
}

/** Includes the PID namespace, because containers may share a host name while having separate process IDs. */
function machineName(): string {
  return `${hostname()} ${attempt(() => fs.readlinkSync('/proc/self/ns/pid')) ?? ''}`;
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}
