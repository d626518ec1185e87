// Removes the list from each redesigned page, and counts the repairs that `explain` still proposes. Usage:
// without-data.ts SITES
import { explain } from '../../assist/explain/explain';
import { lettersOf } from '../../assist/infer/page-index';
import { editPage } from '../../assist/page-source';
import { checkedPageOf, indexOfPage } from '../../assist/pages';
import { parseContract } from '../../core/contract/contract';
import { ancestorsOf, rangeOf } from '../../core/parse/tree';
import { sitesOf } from './support';

const checkContext = { now: '2026-01-01T00:00:00Z' };
const counts = { pages: 0, withCandidate: 0, certain: 0 };

for (const { name, read, listIn } of sitesOf('redesign')) {
  const contract = parseContract(read('site.extract.yaml').toString());
  const [before, after] = ['before.html', 'after.html'].map((file) =>
    checkedPageOf({ name: file, input: read(file), checkContext }, contract),
  );
  const list = listIn('after.json');
  const wanted = new Set(
    list.map((item) => lettersOf(typeof item === 'string' ? item : String(Object.values(item)[0]))),
  );
  const index = indexOfPage(after!, contract);
  const holders = [...index.elements, ...index.textNodes]
    .filter((part) => wanted.has(index.lettersIn(part)))
    .map((part) => ('node' in part ? part.node : part));
  // For a record, remove its whole table row. Scripts are removed too, because they may contain the same data.
  const rows = holders.map((node) =>
    typeof list[0] === 'string' ? node : (ancestorsOf(node).find((outer) => outer.name === 'tr') ?? node),
  );
  const scripts = after!.analysis.page!.document.elements.filter((element) => element.name === 'script');
  const input = editPage(
    after!.analysis.source!,
    [...rows, ...scripts].map((node) => ({ range: rangeOf(node), text: '' })),
  );
  const fixtures = [{ ...before!, shouldPass: true, isRecorded: false }];
  const [first] = explain(
    { contract, page: checkedPageOf({ name, input, checkContext }, contract), fixtures },
    { good: fixtures },
  ).candidates;
  counts.pages++;
  counts.withCandidate += Number(first !== undefined);
  counts.certain += Number(first?.certain === true);
  if (first)
    console.log(
      name,
      JSON.stringify(first.rules.map(({ after: values, evidence }) => [values.slice(0, 2), evidence]).at(-1)),
    );
}
console.log(counts);
