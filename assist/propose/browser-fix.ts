// The way on from `needs-browser`. It is no trial, as the saved shell stays a shell until it is downloaded again.
import { editContract } from '../../core/contract/edit-contract';
import type { Contract } from '../../core/contract/contract';
import type { Edit } from '../../core/contract/contract-error';
import type { Finding } from '../../core/result';
import { type ProposedEdit, setting, type TrialContext } from '../edits/trial';

export function browserEdits(contract: Contract): Edit[] {
  return editContract(contract, [setting(['request', 'browser'], true)]);
}

export function browserFixes({ contract }: TrialContext, { code }: Finding): ProposedEdit[] {
  if (code !== 'application-shell' || contract.config.request.browser) return [];
  const title = 'Download pages through a browser (request.browser: true)';
  return [{ kind: 'fix', title, edits: browserEdits(contract) }];
}
