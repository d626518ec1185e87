import { existsSync } from 'node:fs';
import type { CodeLens, CodeLensParams } from 'vscode-languageserver';
import { plural } from '../../core/wording';
import { testFixture, testedFixturesOf } from '../../project/test-fixture';
import { TOP } from '../lsp';
import type { Workspace } from '../workspace/workspace';

/** Returns the code lenses, which say how many fixtures pass with the contract's current text in the editor. */
export function codeLenses(workspace: Workspace, { textDocument: { uri } }: CodeLensParams): CodeLens[] {
  const contract = workspace.contracts.at(uri);
  const { hasCommands } = workspace.documents.state;
  const lens = (title: string, command = ''): CodeLens => ({
    range: contract.locationOf('version')?.range ?? TOP,
    command: { title, command: hasCommands ? command : '', arguments: [uri] },
  });
  const heirs = workspace.contracts.heirsOf(contract);
  const extended = heirs[0] ? [lens(`Extended by ${plural(heirs.length, 'contract')}`)] : [];
  if (workspace.contracts.isOnlyBase(contract)) return extended;
  const { file } = contract;
  if (!file) return [];
  const fixtures = testedFixturesOf(file);
  const states = fixtures.map((fixture) => {
    workspace.task.stopIfCancelled();
    return testFixture(file, fixture).state;
  });
  const count = (wanted: string): number => states.filter((state) => state === wanted).length;
  const unrecorded = count('unrecorded') > 0 ? `, ${count('unrecorded')} without an expectation` : '';
  const { length: lost } = fixtures.filter((fixture) => !existsSync(fixture));
  const gone = lost > 0 ? `, ${lost} ${lost === 1 ? 'is' : 'are'} gone` : '';
  const verb = states.length === 1 ? 'passes' : 'pass';
  const total = plural(states.length, 'fixture');
  const summary =
    count('unrecorded') === states.length
      ? `${total}, no expectation yet`
      : `${count('passed')} of ${total} ${verb}${gone}${unrecorded}`;
  const audit = hasCommands ? [lens('Audit', 'htmlContract.audit')] : [];
  if (states.length > 0) return [lens(summary, 'htmlContract.runTests'), ...audit, ...extended];
  const { length: recorded } = workspace.contracts.recordedPagesOf(contract);
  if (recorded > 0) return [lens(`Tested on ${plural(recorded, 'recorded page')}`), ...audit, ...extended];
  const users = workspace.contracts
    .naming(uri)
    .flatMap((user) => (workspace.contracts.isOnlyBase(user) ? [] : user.link.name));
  return extended[0] ? extended : [lens(users[0] ? `Used by ${users.join(', ')}` : 'No fixtures')];
}
