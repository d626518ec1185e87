// Counts the findings that a baseline comparison raises on real pages that the contract reads correctly.
// Usage: baseline-alarms.ts FOLDER...
// Each folder is a site, whose pages are before.html and after.html, or else are in chronological order by name. The
// contract is the folder's site.extract.yaml, or else is learned from the first page and that page's .json file.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compareWithBaseline } from '../../job/baseline/compare';
import { rememberCheck } from '../../job/baseline/last-check';
import { check, learn, parseContract } from '../../library/library';

const checkContext = { now: '2026-01-01T00:00:00.000Z', url: 'https://site.example/list' };
const state = mkdtempSync(join(tmpdir(), 'baselines-'));
const counts = new Map<string, number>();
const count = (name: string): void => void counts.set(name, (counts.get(name) ?? 0) + 1);

function contractOf(site: string, first: string): string | undefined {
  const own = join(site, 'site.extract.yaml');
  if (existsSync(own)) return readFileSync(own, 'utf8');
  const page = readFileSync(first);
  const values: Record<string, never> = JSON.parse(readFileSync(first.replace(/html$/, 'json'), 'utf8'));
  const { source, problems } = learn([{ page, values }], checkContext);
  for (const { path = '' } of problems) delete values[path.split(/[.[]/)[0]!];
  return source ?? (Object.keys(values).length > 0 ? learn([{ page, values }], checkContext).source : undefined);
}

for (const [index, site] of process.argv.slice(2).entries()) {
  const names = readdirSync(site).filter((name) => name.endsWith('.html'));
  const pages = (names.includes('before.html') ? ['before.html', 'after.html'] : names).map((name) => join(site, name));
  const source = pages.length > 1 && pages.every(existsSync) && contractOf(site, pages[0]!);
  if (!source) continue;
  const contract = parseContract(source);
  for (const page of pages) {
    const bytes = readFileSync(page);
    const alone = check(bytes, contract, checkContext);
    if (!alone.fields) continue;
    rememberCheck(alone, bytes, checkContext);
    const { result, save } = compareWithBaseline(alone, contract as never, join(state, `${index}.json`), {
      accept: true,
    });
    save?.();
    if (result.changes?.state === 'first') continue;
    count('pairs');
    for (const { code, message } of result.findings.slice(0, result.findings.length - alone.findings.length)) {
      count(code);
      console.log(`${page}: ${code}: ${message}`);
    }
  }
}
rmSync(state, { recursive: true });
console.log(Object.fromEntries(counts));
