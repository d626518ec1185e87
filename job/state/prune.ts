// Limits the size of a state folder. A file that cannot be deleted now is left for the next run.
import { existsSync, lstatSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../../core/errors';
import { baselinesOfLastRuns, failedFolderOf, isBaselineName, jobFilesOf, outagesIn } from '../state-folder';
import { readLastRun } from './last-run';

const MAX_KEPT_PAGES = 10;
const MAX_KEPT_MS = 30 * 86_400_000;
/** Matches the start of the name of a saved failed page and of its companion file. No other file is deleted. */
const KEPT_STEM = /^.+-[\da-f]{12}(?=\.)/;

/** Removes old failed pages, and the cache of each job that has neither a baseline nor a failure. */
export function pruneStateFolder(state: string): void {
  const inUse = outagesIn(state).flatMap(({ baseline, outage }) => {
    const { failed, lastRun } = jobFilesOf(state, baseline);
    const names = [outage.alarm?.kept, readLastRun(lastRun)?.kept];
    return names.flatMap((name) => (name ? (stemOf(join(failed, basename(name))) ?? []) : []));
  });
  pruneKeptPages(failedFolderOf(state), new Set(inUse));
  for (const baseline of baselinesOfLastRuns(state)) {
    const { outage, pages, lastRun } = jobFilesOf(state, baseline);
    if (!existsSync(baseline) && !existsSync(outage)) [pages, lastRun].forEach(remove);
  }
}

/** Deletes old failed pages in the folder and its subfolders. Symbolic links are not followed. */
function pruneKeptPages(folder: string, inUse: ReadonlySet<string>): void {
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  const pages = new Map<string, { paths: string[]; time: number }>();
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) pruneKeptPages(path, inUse);
    const stem = stemOf(path);
    if (stem === undefined || !entry.isFile() || isBaselineName(entry.name)) continue;
    const { paths = [], time = 0 } = pages.get(stem) ?? {};
    pages.set(stem, { paths: [...paths, path], time: Math.max(time, attempt(() => lstatSync(path).mtimeMs) ?? 0) });
  }
  for (const [rank, [stem, { paths, time }]] of [...pages].toSorted(([, a], [, b]) => b.time - a.time).entries())
    if ((rank >= MAX_KEPT_PAGES || Date.now() - time > MAX_KEPT_MS) && !inUse.has(stem)) paths.forEach(remove);
}

function stemOf(path: string): string | undefined {
  const [stem] = KEPT_STEM.exec(basename(path)) ?? [];
  return stem && join(dirname(path), stem);
}

function remove(path: string): void {
  attempt(() => rmSync(path, { recursive: true, force: true }));
}
