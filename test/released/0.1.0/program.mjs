// A job that uses every function and option of the first release's library.
import { readFileSync } from 'node:fs';
import { check, checkUrl, ContractError, createChecker, extract, listFixtures, loadContract, parseContract } from 'html-contract';

const now = '2026-03-05T03:00:00Z';
const contract = loadContract(new URL('shop.extract.yaml', import.meta.url));
const page = readFileSync('later.html');
const pinned = ({ meta: { version, runtime, parser, ...meta }, findings, ...rest }) => ({
  ...rest,
  errors: findings.filter(({ severity }) => severity === 'error').map(({ code, rule, range }) => ({ code, rule, range })),
  meta: { ...meta, parser: parser?.name, has: [typeof version, typeof runtime] },
});

const checker = createChecker(contract, { now: new Date(now), parser: 'spec' });
checker.write(page.subarray(0, 200));
checker.write(page.subarray(200));

let invalid;
try {
  parseContract('version: 1\nfeilds: {}');
} catch (error) {
  invalid = { is: error instanceof ContractError, line: error.line, column: error.column, code: error.problems[0].code };
}

const download = { now, headers: { 'X-Job': 'shop' }, timeout: 20, retries: 0, onRetry() {}, url: 'https://shop.example/' };
console.log(JSON.stringify({
  compared: pinned(check(page, contract, { now, baseline: 'shop.baseline.json', accept: false, contentType: 'text/html' })),
  failed: pinned(check(readFileSync('shop/renamed.html', 'utf8'), contract, { now })),
  streamed: pinned(checker.end()).fields,
  downloaded: (await checkUrl(process.argv[2], contract, download)).fields,
  markdown: extract(page, contract, { format: 'markdown', url: 'https://shop.example/a/' }).text,
  text: extract('<p>One<p>Two').text,
  fixtures: listFixtures('shop.extract.yaml').map((fixture) => [fixture.name, fixture.run().difference ?? null]),
  sha256: contract.sha256,
  invalid,
}, null, 2));
