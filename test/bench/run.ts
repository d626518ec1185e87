// npm run bench -- FOLDER [--only ROW,ROW]
// Measures the built product on a folder's pages (*.html), and exits with 1 if a target is missed.
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { type Page, pagesIn } from './inputs';
import { abuse } from './rows/abuse';
import { edit } from './rows/edit';
import { expression } from './rows/expression';
import { extract } from './rows/extract';
import { details, fleet, manyContracts } from './rows/job';
import { learn } from './rows/learn';
import { memory } from './rows/memory';
import { pageTab } from './rows/page-tab';
import { records } from './rows/records';
import { scaling } from './rows/scaling';
import { serverMemory } from './rows/server-memory';
import { shrink } from './rows/shrink';
import { start } from './rows/start';
import { vsix } from './rows/vsix';

const ROWS: Record<string, [target: string, measure: (pages: Page[], folder: string) => unknown]> = {
  extract: ['page to text, at least 2.5x as fast as the fastest peer, and 2x from bytes', extract],
  records: ['10,000 typed records, at least 2x as fast as cheerio reads them untyped', records],
  expression: ['one expression over 10,000 records adds at most half a second', expression],
  edit: ['an edit to fresh diagnostics over LSP, no longer than parse5 with locations', edit],
  'page-tab': ['the largest page drawn in a real editor within 2 s', pageTab],
  start: ['check of a sample, whole process, no slower than a cheerio script that reads the same values', start],
  scaling: ['ten times the load, at most 12x the time and memory', scaling],
  memory: ['the peak for a 30 MB page, under 1 GB', memory],
  'server-memory': ['flat over 2,000 edits and 200 files opened and closed', serverMemory],
  details: ['flat memory over 1,000 detail pages', details],
  run: ['run over 200 contracts, in at most a fifth of the time of 200 checks', manyContracts],
  fleet: ['200 jobs on 20 origins in at most a fifth of the time of one by one, in flat memory', fleet],
  vsix: ['under 2 MB', vsix],
  shrink: ['the largest page to under 2 KB within 10 s', shrink],
  learn: ['learn and explain on a page of 1 MB, each within 5 s', learn],
  abuse: ['one run each under a 2 GB heap, within 5 s; the server gives diagnostics and the preview', abuse],
};

async function main() {
  const { positionals, values } = parseArgs({ allowPositionals: true, options: { only: { type: 'string' } } });
  const chosen = values.only?.split(',') ?? Object.keys(ROWS);
  const folder = resolve(positionals[0] ?? '');
  const pages = positionals.length === 1 ? pagesIn(folder) : [];
  if (pages.length === 0 || chosen.some((name) => !Object.hasOwn(ROWS, name))) {
    console.error(`Usage: npm run bench -- FOLDER_OF_PAGES [--only ${Object.keys(ROWS).join(',')}]`);
    process.exit(2);
  }
  console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}. Times are medians.`);
  for (const name of chosen) {
    const [target, measure] = ROWS[name]!;
    console.log(`\n${name}: ${target}`);
    await measure(pages, folder);
  }
}

void main();
