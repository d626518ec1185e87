// One run at a time for each baseline. A run leaves a claim beside the file, and goes ahead if it then sees no other.
// Unlike with one shared lock file, a killed run's claim can be removed at once, and without a race between its heirs.
import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../core/user-error';
import { isMissing } from '../../project/files';
import { attempt, isRunning, targetOf } from '../../project/write';

const RENEW_MS = 2000;
/** For a run that is suspended or on another machine, or whose process id has gone to another process. */
const ABANDONED_MS = 30_000;
const MAX_WAIT_MS = 30 * 60_000;
const NOTICE_MS = 1000;
const CLAIM = /^\.html-contract-([\da-f]{8})-([\da-f]{8})-(\d+)-[\da-f-]{36}\.lock$/;

/** `onWait` is called once if another run is in the way. Throws a `UserError` if it stays there. */
export async function withLock<T>(baseline: string, work: () => Promise<T>, onWait?: () => void): Promise<T> {
  const target = attempt(() => targetOf(baseline)) ?? baseline;
  const folder = dirname(target);
  const [subject, machine] = [digest(basename(target).toLowerCase()), digest(machineName())];
  const own = join(folder, `.html-contract-${subject}-${machine}-${process.pid}-${randomUUID()}.lock`);
  const isRival = (name: string): boolean => {
    const [, claimed, from, processId] = CLAIM.exec(name) ?? [];
    const path = join(folder, name);
    const renewed = claimed === subject && path !== own && fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs;
    if (!renewed) return false;
    const isAlive = Date.now() - renewed < ABANDONED_MS && (from !== machine || isRunning(Number(processId)));
    if (!isAlive) attempt(() => fs.unlinkSync(path));
    return isAlive;
  };
  let made: string | undefined;
  const claim = (): boolean => {
    let hasFolder = false;
    try {
      made = fs.mkdirSync(folder, { recursive: true }) ?? made;
      hasFolder = true;
      fs.writeFileSync(own, '');
      if (!fs.readdirSync(folder).some(isRival)) return true;
      fs.unlinkSync(own);
      return false;
    } catch (error) {
      const wasRemovedByRival = hasFolder && isMissing(error) && !fs.existsSync(folder);
      // Otherwise no baseline can be written there either, which saving reports.
      return !wasRemovedByRival;
    }
  };

  const start = Date.now();
  for (let notify = onWait; !claim(); await sleep(20 + 200 * Math.random())) {
    if (Date.now() - start > MAX_WAIT_MS)
      throw new UserError(
        `Another run has been using ${baseline} for over ${MAX_WAIT_MS / 60_000} minutes. End it, or its hook.`,
      );
    if (Date.now() - start < NOTICE_MS) continue;
    notify?.();
    notify = undefined;
  }
  const renewal = setInterval(() => attempt(() => fs.utimesSync(own, new Date(), new Date())), RENEW_MS).unref();
  try {
    return await work();
  } finally {
    clearInterval(renewal);
    attempt(() => fs.unlinkSync(own));
    // A run that saved nothing leaves no folder.
    for (let next = folder; made && next.length >= made.length && next !== dirname(next); next = dirname(next))
      attempt(() => fs.rmdirSync(next));
  }
}

/** Containers may share a host's name, but not its process ids. */
function machineName(): string {
  return `${hostname()} ${attempt(() => fs.readlinkSync('/proc/self/ns/pid')) ?? ''}`;
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}
