import type { Range } from '../../core/range';
import type { Proposal } from '../edits/proposal';
import type { Context } from '../edits/trial';
import { enclosingList } from './enclosing-list';
import { fieldActions } from './field-actions';
import { markerActions } from './marker-actions';
import { selectedAt } from './pick';
import { recordActions } from './record-actions';
import { regionActions } from './region-actions';
import { tableAction } from './table-action';

/** What a selection in the page can add to the contract. Each proposal has been tried on the page and the fixtures. */
export function proposeActions(request: Context & { selection: Range }): Proposal[] {
  const { page } = request.page.analysis;
  const selected = page && selectedAt(page, request.selection);
  if (!selected) return [];
  const [requirement, ...markers] = markerActions(request, page, selected);
  const within = enclosingList(request, selected.element);
  const table = within ? undefined : tableAction(request, selected);
  const lists = within || table ? [table] : recordActions(request, selected);
  const fields = fieldActions(request, page, selected, within);
  return [...lists, ...fields, requirement, ...regionActions(request, page, selected), ...markers].filter(
    (proposal) => !!proposal,
  );
}
