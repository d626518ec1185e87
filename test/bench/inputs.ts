// The pages, contracts, folders and child processes that the benchmarks share.
import { execSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import type * as Library from '../../library/library';
import { COMMAND } from '../support/command';
import { type Files, writeFiles } from '../support/files';

export interface Page {
  name: string;
  bytes: Buffer;
  text: string;
}

/** The built library. The sources are not used, because they run several times slower under tsx. */
export const library = require(COMMAND) as typeof Library;

/** Loads the libraries that the benchmark compares against, and installs them on first use. */
export function peers() {
  const cwd = join(__dirname, 'peers');
  if (!existsSync(join(cwd, 'node_modules'))) execSync('npm install --no-package-lock', { cwd });
  return import('./peers/peers.mjs');
}

/** Returns the HTML pages in a folder, from the smallest to the largest. */
export function pagesIn(folder: string): Page[] {
  return globSync('**/*.html', { cwd: folder })
    .map((name) => ({ name, bytes: readFileSync(join(folder, name)) }))
    .map((page) => ({ ...page, text: page.bytes.toString() }))
    .toSorted((a, b) => a.bytes.length - b.bytes.length);
}

export const medianPage = (pages: Page[]) => pages[Math.floor(pages.length / 2)]!;

/** Builds a page of about `size` bytes by repeating a real page. */
export const repeated = ({ bytes }: Page, size: number) =>
  Buffer.concat(Array.from({ length: Math.max(1, Math.round(size / bytes.length)) }, () => bytes));

/** A contract that any real page passes, and whose rules make a check search the page. */
export const CONTRACT = `version: 1
text: { skip: [nav, .advertisement] }
require:
  - minLength: 20
  - select: body *
reject:
  - title: Access denied
`;

const SCRATCH = mkdtempSync(join(tmpdir(), 'html-contract-bench-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true }));

/** Creates a temporary folder that is deleted when the benchmark ends. */
export function scratch(files: Files = {}) {
  const root = mkdtempSync(join(SCRATCH, 'row-'));
  writeFiles(root, files);
  return root;
}

/**
 * Runs Node synchronously. Throws unless it exits with 0, or exits with 1 and prints a report, as a failed check does.
 */
export function node(cwd: string, ...args: string[]) {
  const run = spawnSync(process.execPath, args, { cwd, encoding: 'utf8', maxBuffer: Infinity });
  if (run.status !== 0 && (run.status !== 1 || !run.stdout))
    throw new Error(`node ${args.join(' ')} failed:\n${run.stdout.slice(-999)}${run.stderr}`);
  return run;
}

/** The peak resident memory of one run of the command, in bytes. */
export function peakMemory(cwd: string, ...args: string[]) {
  const probe = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  return 1024 * Number(/\d+\n$/.exec(node(cwd, '--import', probe, COMMAND, ...args).stderr));
}
