// Counts the pages on which the exported Python module returns the same text and status as the core. Build first.
// Usage: npx tsx test/measure/python.ts FOLDER [PYTHON] [CONTRACT]
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { globSync } from 'tinyglobby';
import { analyse } from '../../core/analyse';
import { parseContract } from '../../core/contract/contract';
import { contentOf } from '../../core/result';
import { COMMAND } from '../support/command';

const [folder, python = 'python3', contractPath] = process.argv.slice(2);
if (!folder) throw new Error('Usage: npx tsx test/measure/python.ts FOLDER [PYTHON] [CONTRACT]');
const source = contractPath ? readFileSync(contractPath, 'utf8') : 'version: 1\n';
const pages = globSync('**/*.html', { cwd: folder, absolute: true }).toSorted();

const scratch = mkdtempSync(join(tmpdir(), 'html-contract-'));
writeFileSync(join(scratch, 'pages.extract.yaml'), source);
execFileSync(process.execPath, [COMMAND, 'export', 'python', 'pages.extract.yaml'], { cwd: scratch });
const exported = spawnSync(python, [join(scratch, 'pages_contract.py'), '--json', ...pages], {
  encoding: 'utf8',
  maxBuffer: Infinity,
});
rmSync(scratch, { recursive: true });
if (exported.error || exported.stderr) throw exported.error ?? new Error(exported.stderr);
const results = exported.stdout
  .trimEnd()
  .split('\n')
  .map((line) => JSON.parse(line));

const contract = parseContract(source);
const totals = { text: 0, status: 0, textless: 0 };
pages.forEach((page, index) => {
  const { result } = analyse(readFileSync(page), contract, { now: new Date().toISOString() });
  const [expected, actual] = [result, results[index]].map((one) => contentOf(one).text);
  totals.text += Number(expected === actual);
  totals.status += Number(result.status === results[index].status);
  totals.textless += Number(!expected);
  if (expected === actual && result.status === results[index].status) return;
  const at = expected.split('').findIndex((unit, place) => unit !== actual[place]);
  const around = (text: string) => JSON.stringify(text.slice(Math.max(0, at - 30), at + 50));
  console.log(`${relative(folder, page)}\n  core:   ${result.status} ${around(expected)}`);
  console.log(`  Python: ${results[index].status} ${around(actual)}`);
});
console.log(`${results[0].meta.runtime}, ${pages.length} pages (${totals.textless} give the core no text)`);
console.log(`same text: ${totals.text}, same status: ${totals.status}`);
