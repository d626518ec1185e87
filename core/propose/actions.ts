import type { Contract } from '../contract/contract';
import type { Range } from '../range';
import { markerActions } from './marker-actions';
import { pickAt } from './pick';
import type { Proposal, Sample } from './proposal';
import { regionActions } from './region-actions';

/** What a selection in the page can add to the contract. Each proposal has been tried on the page and the fixtures. */
export function proposeActions(request: {
  contract: Contract;
  page: Sample;
  selection: Range;
  goodFixtures: Sample[];
}): Proposal[] {
  const { page } = request.page.analysis;
  const picked = page && pickAt(page, request.selection);
  if (!picked) return [];
  const [requirement, ...markers] = markerActions(request, page, picked);
  return [requirement, ...regionActions(request, page, picked), ...markers].filter((proposal) => !!proposal);
}
