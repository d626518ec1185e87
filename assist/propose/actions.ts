import type { Range } from '../../core/range';
import { enclosingList } from './enclosing-list';
import { fieldActions } from './field-actions';
import { markerActions } from './marker-actions';
import { pickAt } from './pick';
import type { Proposal } from '../edits/proposal';
import type { Context } from '../edits/trial';
import { recordActions } from './record-actions';
import { regionActions } from './region-actions';
import { tableAction } from './table-action';

/** What a selection in the page can add to the contract. Each proposal has been tried on the page and the fixtures. */
export function proposeActions(request: Context & { selection: Range }): Proposal[] {
  const { page } = request.page.analysis;
  const picked = page && pickAt(page, request.selection);
  if (!picked) return [];
  const [requirement, ...markers] = markerActions(request, page, picked);
  const within = enclosingList(request, picked.element);
  const table = within ? undefined : tableAction(request, picked);
  const lists = within || table ? [table] : recordActions(request, picked);
  const fields = fieldActions(request, page, picked, within);
  return [...lists, ...fields, requirement, ...regionActions(request, page, picked), ...markers].filter(
    (proposal) => !!proposal,
  );
}
