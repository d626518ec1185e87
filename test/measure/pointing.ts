// Puts the cursor on a value in each site's list, applies the first proposed list field, and checks the site's later
// page with the resulting contract. Usage: pointing.ts SITES
import { occurrencesOf } from '../../assist/infer/occurrences';
import { indexOfPage } from '../../assist/pages';
import { proposeActions } from '../../assist/propose/actions';
import { parseContract } from '../../core/contract/contract';
import { applyEdits } from '../../core/contract/edit';
import { checked, sitesOf } from './support';

const contract = parseContract('version: 1\nurl: https://example.org/\n');
const counts = { proposed: 0, allItems: 0, holdsOnLaterPage: 0 };

for (const { name, read, listIn } of sitesOf('steady')) {
  const list = listIn('before.json');
  const page = checked(name, read('before.html'), contract);
  const index = indexOfPage(page, contract);
  const example = typeof list[1] === 'string' ? list[1] : String(Object.values(list[1])[0]);
  const occurrence = occurrencesOf({ index, scope: index.scope, example }, 'whole').find(({ attr }) => !attr);
  const start = occurrence && index.textNodesIn(occurrence.element).at(-1)!.node.start + 1;
  const proposals = start ? proposeActions({ contract, page, fixtures: [], selection: { start, end: start } }) : [];
  const proposal = proposals.find(({ kind }) => kind === 'records' || kind === 'table');
  if (!proposal) continue;
  const revised = parseContract(applyEdits(contract.source, proposal.edits));
  const [before, after] = ['before.html', 'after.html'].map(
    (file) => checked(name, read(file), revised).analysis.result,
  );
  const { length } = Object.values(before!.fields!)[0] as unknown[];
  counts.proposed++;
  counts.allItems += Number(length === list.length);
  counts.holdsOnLaterPage += Number(after!.status === 'ok');
  if (length !== list.length) console.log(`${name}: ${list.length} items, but: ${proposal.title}`);
  if (after!.status !== 'ok') console.log(`${name}: ${after!.findings[0]!.message.slice(0, 200)}`);
}
console.log(counts);
