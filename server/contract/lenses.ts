import { existsSync } from 'node:fs';
import type { CodeLens, CodeLensParams } from 'vscode-languageserver';
import { plural } from '../../core/wording';
import { testFixture, fixturesToTest } from '../../project/test-fixture';
import { FILE_START } from '../lsp';
import type { Workspace } from '../workspace/workspace';

/** Returns the code lenses, which say how many fixtures pass with the contract's current text in the editor. */
export function codeLenses(workspace: Workspace, { textDocument: { uri } }: CodeLensParams): CodeLens[] {
  const contract = workspace.contracts.at(uri);
  const { hasCommands } = workspace.documents.state;
  const lens = (title: string, command = ''): CodeLens => ({
    range: contract.locationOf('version')?.range ?? FILE_START,
    command: { title, command: hasCommands ? command : '', arguments: [uri] },
  });
  const derivedContracts = workspace.contracts.extending(contract);
  const extendedByLenses = derivedContracts[0]
    ? [lens(`Extended by ${plural(derivedContracts.length, 'contract')}`)]
    : [];
  if (workspace.contracts.isOnlyBase(contract)) return extendedByLenses;
  const { file } = contract;
  if (!file) return [];
  const fixtures = fixturesToTest(file);
  const states = fixtures.map((fixture) => {
    workspace.task.stopIfCancelled();
    return testFixture(file, fixture).state;
  });
  const count = (wanted: string): number => states.filter((state) => state === wanted).length;
  const unrecorded = count('unrecorded') > 0 ? `, ${count('unrecorded')} without an expectation` : '';
  const { length: lostCount } = fixtures.filter((fixture) => !existsSync(fixture));
  const gone = lostCount > 0 ? `, ${lostCount} ${lostCount === 1 ? 'is' : 'are'} gone` : '';
  const verb = states.length === 1 ? 'passes' : 'pass';
  const total = plural(states.length, 'fixture');
  const summary =
    count('unrecorded') === states.length
      ? `${total}, no expectation yet`
      : `${count('passed')} of ${total} ${verb}${gone}${unrecorded}`;
  const audit = hasCommands ? [lens('Audit', 'htmlContract.audit')] : [];
  if (states.length > 0) return [lens(summary, 'htmlContract.runTests'), ...audit, ...extendedByLenses];
  const { length: recordedCount } = workspace.contracts.recordedPagesOf(contract);
  if (recordedCount > 0)
    return [lens(`Tested on ${plural(recordedCount, 'recorded page')}`), ...audit, ...extendedByLenses];
  const users = workspace.contracts
    .referringTo(uri)
    .flatMap((user) => (workspace.contracts.isOnlyBase(user) ? [] : user.link.name));
  return extendedByLenses[0] ? extendedByLenses : [lens(users[0] ? `Used by ${users.join(', ')}` : 'No fixtures')];
}
