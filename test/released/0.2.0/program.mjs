// The programs of the manual of 0.2.0 (README.md, docs/jobs.md and docs/command.md), on this folder's contracts.
import { readFileSync } from 'node:fs';
import { applyEdits, check, checkUrl, compare, explain, learn, loadContract, parseContract } from 'html-contract';

const result = await checkUrl('http://tribunal.test/cases', loadContract('jobs/cases.extract.yaml'), {
  baseline: 'cases.baseline.json',
  // It is awaited. If it throws, nothing is saved.
  onChange: ({ changes }) => changes.records.cases.added.forEach(({ id }) => console.log('New:', id)),
});
if (!result.changes) throw new Error(`${result.status}: ${result.findings[0].message}`);
console.log(result.changes.state, 'since', result.changes.since);

const contract = loadContract('jobs/case.extract.yaml');
const good = readFileSync('jobs/cases/good.html.pages/case-1.html', 'utf8');
const checked = check(good, contract);
if (checked.status !== 'ok' && checked.status !== 'empty') throw new Error(checked.findings[0].message);
console.log(checked.fields.stage, JSON.stringify(checked.fields.fee));

const options = { baseline: 'case.baseline.json', onChange: ({ changes }) => console.log(JSON.stringify(changes.values)) };
for (const page of [good, good, good.replace('Filed', 'Heard')])
  console.log((await compare(check(page, contract), contract, options)).changes.state);

const bad = good.replace('class="stage"', 'class="phase"');
const failed = check(bad, contract);
console.log(failed.status, failed.findings[0].code, failed.findings[0].rule);

const { candidates } = explain(contract, good, bad);
console.log(applyEdits(readFileSync('jobs/case.extract.yaml', 'utf8'), candidates[0].edits).includes('.phase'));

const learned = learn([{ page: good, values: { stage: 'Filed' } }]);
console.log(check(good.replace('Filed', 'Heard'), parseContract(learned.source)).fields.stage);
