import type { Finding } from '../../core/result';
import { type Proposal, proposalOf } from '../edits/proposal';
import { type Context, Trial } from '../edits/trial';
import { encodingFixes } from './encoding-fixes';
import { fieldRemedies } from './field-remedies';
import { textRemedies } from './text-remedies';

/** The obvious remedies for a finding. Each removes it, and brings no error to the page or the fixtures. */
export function proposeFixes(request: Context & { finding: Finding }): Proposal[] {
  const { finding } = request;
  const { page } = request.page.analysis;
  const fixes = encodingFixes(request, finding);
  const remedies = page ? [...textRemedies(request, page, finding), ...fieldRemedies(request, page, finding)] : [];
  for (const { title, changes } of remedies) {
    const trial = Trial.of(request, changes);
    const isGone = trial
      ?.on()
      .result.findings.every(({ code, rule }) => code !== finding.code || rule !== finding.rule);
    if (isGone && trial?.isHarmless()) fixes.push(proposalOf(trial, 'fix', title));
  }
  return fixes;
}
