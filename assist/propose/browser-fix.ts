// The quick fix for `needs-browser`. It cannot be tried first, because the saved page stays empty until it is
// downloaded again.
import { editContract } from '../../core/contract/edit-contract';
import type { Contract } from '../../core/contract/contract';
import type { Edit } from '../../core/contract/contract-error';
import type { Finding } from '../../core/result';
import { type ProposedEdit, setAt, type TrialContext } from '../edits/trial';

export function browserEdits(contract: Contract): Edit[] {
  return editContract(contract, [setAt(['request', 'browser'], true)]);
}

export function browserFixes({ contract }: TrialContext, { code }: Finding): ProposedEdit[] {
  if (code !== 'application-shell' || contract.config.request.browser) return [];
  const title = 'Download pages through a browser (request.browser: true)';
  return [{ kind: 'fix', title, edits: browserEdits(contract) }];
}
