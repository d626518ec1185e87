// Between the server's checks and the core's proposals.
import type { CodeAction } from 'vscode-languageserver';
import type { Proposal } from '../../assist/edits/proposal';
import type { Fixture } from '../../assist/pages';
import { passes } from '../../core/result';
import { keyOf } from '../uris';
import type { Check } from '../workspace/checks';
import type { Workspace } from '../workspace/workspace';

export function actionOf(
  { contract }: Check,
  { title, edits }: Pick<Proposal, 'title' | 'edits'>,
  kind: string,
): CodeAction {
  return { title, kind, edit: contract!.editOf(edits) };
}

/** The contract's other fixtures. */
export function fixturesBeside(workspace: Workspace, { contract, uri }: Check): Fixture[] {
  return [...workspace.checks.fixtures(contract!)]
    .filter((other) => keyOf(other.uri) !== keyOf(uri))
    .map(({ name, given, analysis, expectation }) => ({
      name,
      given,
      analysis,
      isRecorded: expectation !== undefined,
      shouldPass: passes((expectation?.outcome ?? analysis.result).status),
    }));
}
