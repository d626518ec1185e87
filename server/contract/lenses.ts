import type { CodeLens, CodeLensParams } from 'vscode-languageserver';
import { plural } from '../../core/wording';
import { recordedPagesOf } from '../../project/replay';
import { testFixture, testedFixturesOf } from '../../project/test-fixture';
import { TOP } from '../lsp';
import type { Workspace } from '../workspace/workspace';

/** How many fixtures pass under the contract as it stands in the editor. */
export function codeLenses(workspace: Workspace, { textDocument: { uri } }: CodeLensParams): CodeLens[] {
  const contract = workspace.contracts.at(uri);
  const { file } = contract;
  if (!file) return [];
  const states = testedFixturesOf(file).map((fixture) => {
    workspace.task.stopIfCancelled();
    return testFixture(file, fixture).state;
  });
  const count = (wanted: string): number => states.filter((state) => state === wanted).length;
  const unrecorded = count('unrecorded') > 0 ? `, ${count('unrecorded')} without an expectation` : '';
  const verb = states.length === 1 ? 'passes' : 'pass';
  const total = plural(states.length, 'fixture');
  const summary =
    count('unrecorded') === states.length
      ? `${total}, no expectation yet`
      : `${count('passed')} of ${total} ${verb}${unrecorded}`;
  const { hasCommands } = workspace.documents.state;
  const lens = (title: string, command: string): CodeLens => ({
    range: contract.locationOf('version')?.range ?? TOP,
    command: { title, command: hasCommands ? command : '', arguments: [uri] },
  });
  const audit = hasCommands ? [lens('Audit', 'htmlContract.audit')] : [];
  if (states.length > 0) return [lens(summary, 'htmlContract.runTests'), ...audit];
  const { length: recorded } = recordedPagesOf(file);
  return recorded > 0
    ? [lens(`Tested on ${plural(recorded, 'recorded page')}`, ''), ...audit]
    : [lens('No fixtures', '')];
}
