// Lists the pages that match a built-in sign of an error page, or are detected as another format such as JSON or XML.
// On ordinary pages, every match is a false positive.
// Usage: npx tsx test/measure/signs.ts FOLDER...
import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { analyse } from '../../core/analyse';
import { parseContract } from '../../core/contract/contract';
import { SIGN_FINDINGS } from '../../core/findings/page';

const folders = process.argv.slice(2);
if (folders.length === 0) throw new Error('Usage: npx tsx test/measure/signs.ts FOLDER...');
const CODES = [
  ...Object.keys(SIGN_FINDINGS),
  'application-shell',
  'frame-page',
  'csv-as-html',
  'web-archive',
  'json-as-html',
  'xml-as-html',
];
const contract = parseContract('version: 1\ninput: { onDecodeError: replace }');
const now = new Date().toISOString();

for (const folder of folders) {
  const paths = globSync('**/*.{html,htm}', { cwd: folder, absolute: true }).toSorted();
  const counts = new Map(CODES.map((code) => [code, { whole: 0, 'without scripts': 0 }]));
  for (const path of paths) {
    const whole = analyse(readFileSync(path), contract, { now });
    const bare = whole.source && analyse(whole.source.replace(/<script\b[^]*?<\/script\s*>/gi, ''), contract, { now });
    for (const [form, analysis] of Object.entries({ whole, 'without scripts': bare || whole })) {
      for (const { code, message } of analysis.result.findings.filter((finding) => counts.has(finding.code))) {
        counts.get(code)[form]++;
        console.log(`${path} (${form}): ${message}`);
      }
    }
  }
  console.log(`${folder}: ${paths.length} pages`);
  console.table(Object.fromEntries(counts));
}
