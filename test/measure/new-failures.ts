// Lists the pages that pass in an earlier release, but fail or produce different output with the current code.
// Usage: new-failures.ts EARLIER-LIBRARY.cjs FOLDER...
// A page is checked against the site.extract.yaml in its folder, or with --bare against the contract "version: 1".
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import * as today from '../../library/library';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { bare: { type: 'boolean' } } });
const [bundle, ...folders] = positionals;
const earlier: typeof today = createRequire(import.meta.url)(resolve(bundle!));
const pages = folders.flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.html$|page\.json$/.test(name))
    .map((name) => join(folder, name)),
);
const counted = { passed: new Set(), fails: new Set(), differs: new Set() };
for (const page of pages) {
  const contract = join(dirname(page), 'site.extract.yaml');
  if (!values.bare && !existsSync(contract)) continue;
  const source = values.bare ? 'version: 1' : readFileSync(contract, 'utf8');
  const [before, after] = [earlier, today].map(({ check, parseContract }) =>
    check(readFileSync(page), parseContract(source), { now: '2026-01-01' }),
  );
  if (!before.fields) continue;
  const unit = values.bare ? page : contract;
  counted.passed.add(unit);
  if (!after.fields) {
    counted.fails.add(unit);
    console.log(`fails    ${page}: ${after.findings[0]!.code}: ${after.findings[0]!.message}`);
  } else if (!isDeepStrictEqual([before.text, before.fields], [after.text, after.fields])) {
    counted.differs.add(unit);
    console.log(`differs  ${page}: in its ${isDeepStrictEqual(before.fields, after.fields) ? 'text' : 'fields'}`);
  }
}
const { passed, fails, differs } = counted;
console.log(
  `Of ${passed.size} ${values.bare ? 'pages' : 'contracts'}, ${fails.size} now fail and ${differs.size} differ.`,
);
