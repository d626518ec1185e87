// npx tsx test/conformance/json-path.ts CTS_JSON
// Runs cts.json of the JSONPath Compliance Test Suite (github.com/jsonpath-standard/jsonpath-compliance-test-suite).
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { jsonPathProblem, queryJson } from '../../core/select/json-path';

function passes({ selector, invalid_selector, document, result, results = [result] }) {
  const isRefused = jsonPathProblem(selector) !== undefined;
  if (invalid_selector || isRefused) return Boolean(invalid_selector) === isRefused;
  const found = queryJson(selector, document)!;
  const isPlaced = found.every(({ value, location }) => location.reduce((at, step) => at[step], document) === value);
  const values = found.map(({ value }) => value);
  return isPlaced && results.some((allowed) => isDeepStrictEqual(values, allowed));
}

if (!process.argv[2]) throw new Error('Usage: json-path.ts CTS_JSON');
const { tests } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const failures = tests.filter((test) => !passes(test));
console.log(`JSONPath: ${tests.length - failures.length} of ${tests.length} cases pass`);
for (const { name, selector } of failures) console.error(`${name}: ${selector}`);
process.exitCode = failures.length > 0 ? 1 : 0;
