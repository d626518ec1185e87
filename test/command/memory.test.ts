import { expect, test } from 'vitest';
import { COMMAND, PROJECT, run } from '../support/command';

const PAGE_BYTES = 2_000_000;

/** Measures the heap memory that 20 results retain, each from a different page. */
async function heapKeptBy(call: string, rules: string) {
  const program = `
    const { check, extract, parseContract } = require(${JSON.stringify(COMMAND)});
    const contract = parseContract(${JSON.stringify(`version: 1\n${rules}`)});
    const resultFor = (number) => {
      const page = Buffer.from(\`<h1 title="A title that is long \${number}">A heading that is long \${number}</h1>
        <script>{"name": "A name that is long \${number}"}</script><!--\${'x'.repeat(${PAGE_BYTES})}-->\`);
      return ${call};
    };
    const used = () => (gc(), gc(), process.memoryUsage().heapUsed + process.memoryUsage().external);
    resultFor(0);
    const before = used();
    const kept = Array.from({ length: 20 }, (_, index) => resultFor(index + 1));
    console.log(used() - before, kept.length);`;
  const { stdout, stderr } = await run(process.execPath, ['--expose-gc', '-e', program], PROJECT);
  expect(stderr).toBe('');
  return Number.parseInt(stdout, 10);
}

const FIELDS = `fields:
  text: h1
  cut: { select: h1, pattern: 'A (.+)' }
  attribute: { select: h1, attr: title }
  json: { select: script, json: $.name }
  records: { each: h1, fields: { all: { many: true } } }`;

test.each([
  ['values and text', 'check(page, contract)', FIELDS],
  ['findings', 'check(page, contract)', 'fields: { a: { select: h1, type: date }, b: { select: h1, attr: id } }'],
  ['strict white space', 'extract(page, contract)', 'text: { root: h1, inline: h1, whitespace: strict }'],
  ['Markdown', "extract(page, contract, { format: 'markdown' })", 'text: { inline: h1 }'],
])('a kept result with %s does not hold its page', async (_, call, rules) => {
  expect(await heapKeptBy(call, rules)).toBeLessThan(2 * PAGE_BYTES);
});
