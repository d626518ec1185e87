// One run at a time for each baseline. A run leaves a claim beside the file, and goes ahead if it then sees no other.
// Unlike with one shared lock file, a killed run's claim can be removed at once, and without a race between its heirs.
import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, UserError } from '../../core/errors';
import { isRunning, missingFoldersTo, removeFile, targetOf } from '../../project/file-changes';
import { isMissing } from '../../project/files';

const RENEW_MS = 2000;
/** For a run that is suspended or on another machine, or whose process id has gone to another process. */
const ABANDONED_MS = 30_000;
const MAX_WAIT_MS = 30 * 60_000;
const NOTICE_MS = 1000;
const CLAIM = /^\.html-contract-([\da-f]{8})-([\da-f]{8})-(\d+)-[\da-f-]{36}\.lock$/;

/**
 * `onWait` is called once if another run is in the way. Throws a `UserError` if it stays there. `work` can ask whether
 * it still has its turn, which a run loses if another finds it suspended.
 */
export async function withLock<T>(
  baseline: string,
  work: (hasTurn: () => boolean) => Promise<T>,
  onWait?: () => void,
): Promise<T> {
  const claim = new Claim(attempt(() => targetOf(baseline)) ?? baseline);
  const start = Date.now();
  let hasNotified = false;
  while (!claim.take()) {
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

/** This run's claim: an empty file whose name says which baseline, machine and process it is of. */
class Claim {
  private readonly folder: string;
  private readonly baselineId: string;
  private readonly machineId = digest(machineName());
  private readonly name: string;
  /** The outermost first. */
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

  /** Whether the run may go ahead. */
  take(): boolean {
    const { folder } = this;
    const missing = missingFoldersTo(folder);
    if (missing[0]) this.madeFolders = missing;
    let hasFolder = false;
    try {
      fs.mkdirSync(folder, { recursive: true });
      hasFolder = true;
      fs.writeFileSync(this.path, '');
      this.isWritten = !fs.readdirSync(folder).some((name) => this.isRival(name));
      if (this.isWritten) return true;
    } catch (error) {
      const wasRemovedByRival = hasFolder && isMissing(error) && !fs.existsSync(folder);
      // Otherwise no baseline can be written there either, which saving reports.
      return !wasRemovedByRival;
    }
    attempt(() => removeFile(this.path));
    return false;
  }

  renew(): void {
    attempt(() => fs.utimesSync(this.path, new Date(), new Date()));
  }

  /** Renews it first, so that no rival takes it for abandoned just after the answer. */
  isHeld(): boolean {
    this.renew();
    return !this.isWritten || fs.existsSync(this.path);
  }

  /** A run that saved nothing leaves no folder. */
  release(): void {
    attempt(() => removeFile(this.path));
    for (const folder of this.madeFolders.toReversed()) attempt(() => fs.rmdirSync(folder));
  }

  /** Removes an abandoned claim. */
  private isRival(name: string): boolean {
    const [, baselineId, machineId, processId] = CLAIM.exec(name) ?? [];
    if (baselineId !== this.baselineId || name === this.name) return false;
    const path = join(this.folder, name);
    // Windows still lists a file that is being removed, but refuses to look at it.
    const renewed = attempt(() => fs.statSync(path).mtimeMs);
    if (!renewed) return false;
    const isAlive =
      Date.now() - renewed < ABANDONED_MS && (machineId !== this.machineId || isRunning(Number(processId)));
    if (!isAlive) attempt(() => fs.unlinkSync(path));
    return isAlive;
  }
}

/** Containers may share a host's name, but not its process ids. */
function machineName(): string {
  return `${hostname()} ${attempt(() => fs.readlinkSync('/proc/self/ns/pid')) ?? ''}`;
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}
