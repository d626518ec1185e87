// Helpers shared by the scoring scripts. Checks run in process, and repairs run through the built command.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { analyse } from '../../core/analyse';
import { parseContract } from '../../core/contract/contract';
import { COMMAND } from '../support/command';

export const NOW = '2026-01-01T00:00:00Z';

export const readJson = (file: string) => JSON.parse(readFileSync(file, 'utf8'));

export const plain = (text: unknown) =>
  String(text)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

export function foldersIn(folder: string) {
  const entries = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return entries.map(({ name }) => name).toSorted();
}

/**
 * Splits the sites into a tuning set and a held-out set (every third site), and returns the requested `part`: `tuned`,
 * `aside` (held out) or `all`.
 */
export function partOf(sites: string[], part: string) {
  const all = sites.toSorted().map((name, at) => ({ name, part: at % 3 === 2 ? 'aside' : 'tuned' }));
  return all.filter((site) => part === 'all' || site.part === part);
}

export function resultOn(input: Buffer, source: string, contentType?: string) {
  return analyse(input, parseContract(source), { now: NOW, contentType }).result;
}

/**
 * Returns the contract after applying the repair that `explain` is certain of, or else the first candidate that it
 * offers.
 */
export function repaired(source: string, good: Buffer, bad: Buffer, contentType?: string) {
  const cwd = mkdtempSync(join(tmpdir(), 'score-'));
  const files = { 'site.extract.yaml': source, 'good.html': good, 'bad.html': bad };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  const applies = (...flags: string[]) => {
    const type = contentType ? ['--content-type', contentType] : [];
    const args = [COMMAND, 'explain', ...Object.keys(files), ...flags, ...type];
    const { status, stdout } = spawnSync(process.execPath, args, { cwd, maxBuffer: 1 << 28 });
    return status === 0 && spawnSync('patch', ['-p0'], { cwd, input: stdout }).status === 0;
  };
  const tier = applies() ? 'certain' : applies('--pick', '1') ? 'offered' : undefined;
  const repair = tier && { tier, source: readFileSync(join(cwd, 'site.extract.yaml'), 'utf8') };
  rmSync(cwd, { recursive: true });
  return repair;
}

/** Counts outcomes for each row of the report, both for the site's part (`tuned` or `aside`) and for `all`. */
export class Totals {
  private readonly counts: Record<string, Record<string, number>> = {};

  add(part: string, row: string, outcome: string) {
    for (const key of [`${row}, ${part}`, `${row}, all`]) {
      const counts = (this.counts[key] ??= {});
      counts[outcome] = (counts[outcome] ?? 0) + 1;
    }
  }

  print() {
    for (const key of Object.keys(this.counts).toSorted())
      console.log(key.padEnd(32), JSON.stringify(this.counts[key]));
  }
}
