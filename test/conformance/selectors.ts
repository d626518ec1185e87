// npx tsx test/conformance/selectors.ts FOLDER [--selectors COUNT] [--pages COUNT] [--seed N]
// Generates selectors from each of a folder's pages (*.html), and compares their matches with Chromium's.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { globSync } from 'tinyglobby';
import { analyse } from '../../core/analyse';
import { parseContract } from '../../core/contract/contract';
import { parse } from '../../core/parse/parse';
import { CHROMIUM, KNOWN_TREE_DIFFERENCES, startChromium } from './chromium';
import { queriesFor } from './generate-selectors';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    selectors: { type: 'string', default: '200' },
    pages: { type: 'string', default: 'Infinity' },
    seed: { type: 'string', default: '1' },
  },
});

/** Returns at most `count` page names, spread evenly over the folder. */
function pagesIn(folder: string, count: number) {
  const names = globSync('**/*.html', { cwd: folder }).toSorted();
  const stride = Math.max(1, Math.ceil(names.length / count));
  return names.filter((_, index) => index % stride === 0);
}

async function main(folder: string) {
  const contract = parseContract('version: 1\ninput: { onDecodeError: replace }');
  const browser = await startChromium();
  const failures: string[] = [];
  const notes: string[] = [];
  const total = { pages: 0, quirks: 0, compared: 0, matching: 0, refused: 0, different: 0 };
  try {
    for (const name of pagesIn(folder, Number(values.pages))) {
      const { source, result } = analyse(readFileSync(join(folder, name)), contract, { now: '', textOnly: true });
      if (source === undefined) {
        failures.push(`${name}: ${result.findings[0]!.message}`);
        continue;
      }
      const document = parse(source, { parser: 'auto', scripting: true });
      // Selectors are generated from a second tree. Attributes are parsed lazily, and the tree under test must still
      // have unparsed attributes.
      const model = parse(source, { parser: 'auto', scripting: true });
      const queries = queriesFor(model, Number(values.selectors), `${values.seed} ${name}`);
      const { otherTree, compared, matching, refused, differences } = await browser.compare(document, queries);
      if (otherTree) {
        const isKnown = Object.values(KNOWN_TREE_DIFFERENCES).includes(otherTree);
        (isKnown ? notes : failures).push(`${name}: not compared, as the trees differ: ${otherTree}`);
        continue;
      }
      total.pages++;
      total.quirks += Number(document.mode === 'quirks');
      total.compared += compared;
      total.matching += matching;
      total.refused += refused.length;
      total.different += differences.length;
      failures.push(...differences.map((difference) => `${name}: ${difference}`));
    }
  } finally {
    await browser.stop();
  }
  console.log(`Chromium ${browser.version}, ${total.pages} pages (${total.quirks} in quirks mode)`);
  console.log(`selectors: ${total.compared} compared, ${total.matching} with a match, ${total.different} different`);
  console.log(`  ${total.refused} more were refused by Chromium`);
  for (const note of notes) console.log(`  ${note}`);
  if (total.pages === 0) failures.push(`${folder} holds no *.html file that could be compared`);
  for (const failure of failures.toSorted((a, b) => a.length - b.length).slice(0, 20)) console.error(failure);
  process.exitCode = failures.length > 0 ? 1 : 0;
}

if (!positionals[0]) throw new Error('Usage: selectors.ts FOLDER [--selectors COUNT] [--pages COUNT] [--seed N]');
if (!CHROMIUM) throw new Error('Expected chromium on PATH.');
void main(positionals[0]);
