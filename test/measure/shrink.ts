// How small the command makes the largest page of a folder, and how long that takes from start to exit.
// Usage: npx tsx test/measure/shrink.ts FOLDER [PAGE], after a build
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { analyse } from '../../core/analyse';
import { defaultContract, parseContract } from '../../core/contract/contract';
import { yamlString } from '../../core/contract/yaml-text';
import { editPage } from '../../assist/page-source';
import { verdictOf } from '../../assist/pages';
import { COMMAND } from '../support/command';
import { REDESIGNS } from './redesigns/changes';
import { contractFor, given } from './redesigns/contracts';
import { randomFrom } from './redesigns/random';

const [folder, chosen] = process.argv.slice(2);
if (!folder) throw new Error('Usage: shrink.ts FOLDER [PAGE]');
const sizeOf = (file: string) => statSync(join(folder, file)).size;
const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.html'));
const name = chosen ?? names.toSorted((a, b) => sizeOf(b) - sizeOf(a))[0]!;
const good = analyse(readFileSync(join(folder, name)), defaultContract(), given);
const source = good.source!;
const random = randomFrom(name);
const contract = contractFor(source, random)!;
const heading = yamlString(`${good.page!.headings()[0]!.text} today`);
const target = { analysis: analyse(source, contract, given), config: contract.config, random };
const hashed = editPage(source, REDESIGNS['all classes hashed']!(target));
const cases = {
  'a missing heading': { yaml: `version: 1\nrequire:\n  - heading: ${heading}\n`, bad: source, fixture: undefined },
  'renamed classes': { yaml: contract.source, bad: hashed, fixture: undefined },
  'renamed classes, with a passing fixture': { yaml: contract.source, bad: hashed, fixture: source },
};

console.log(`${name}: ${sizeOf(name)} bytes`);
const cwd = mkdtempSync(join(tmpdir(), 'shrink-'));
mkdirSync(join(cwd, 'site'));
for (const [what, { yaml, bad, fixture }] of Object.entries(cases)) {
  writeFileSync(join(cwd, 'site.extract.yaml'), yaml);
  writeFileSync(join(cwd, 'bad.html'), bad);
  if (fixture) writeFileSync(join(cwd, 'site/good.html'), fixture);
  const start = performance.now();
  const small = execFileSync(process.execPath, [COMMAND, 'shrink', 'site.extract.yaml', 'bad.html'], {
    cwd,
    stdio: 'pipe',
  });
  const seconds = (performance.now() - start) / 1000;
  const [before, after] = [bad, small].map((page) => verdictOf(analyse(page, parseContract(yaml), given).result));
  const isSame = before === after && before !== 'ok';
  console.log(
    `${what}: ${small.length} bytes in ${seconds.toFixed(1)} s, ${isSame ? 'the same failure' : 'NOT the same failure'}`,
  );
  if (!isSame || small.length >= 2000 || seconds > 10) process.exitCode = 1;
}
rmSync(cwd, { recursive: true });
