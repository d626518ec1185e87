// Between the server's checks and the core's proposals.
import type { CodeAction } from 'vscode-languageserver';
import type { Proposal, Sample } from '../../assist/edits/proposal';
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

export function sampleOf({ name, analysis, given }: Check): Sample {
  return { name, analysis, given };
}

/** The other fixtures that should pass: by their expectation, or else by their verdict. */
export function goodFixturesBeside(workspace: Workspace, { contract, uri }: Check): Sample[] {
  const isGood = ({ expectation, analysis }: Check): boolean =>
    passes((expectation?.outcome ?? analysis.result).status);
  return [...workspace.checks.fixtures(contract!)]
    .filter((other) => keyOf(other.uri) !== keyOf(uri) && isGood(other))
    .map(sampleOf);
}
