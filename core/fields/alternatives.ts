// Tries the selectors of a `select` list in order.
import type { FieldPlan, Rule } from '../contract/plan';
import { type Element, rangeOf } from '../parse/tree';
import type { Extraction } from './extraction';
import { fieldProblem, type Lookup } from './lookup';
import { pathIn, type Scope, selectContent } from './scope';

/** For each scope, calls `read` on the matches of each selector in turn, and returns the first non-empty result. */
export function readFirstAlternative<T>(
  extraction: Extraction,
  field: FieldPlan,
  alternatives: readonly Rule[],
  scopes: readonly Scope[],
  read: (groups: (readonly Element[])[], searched: readonly Scope[]) => Lookup<T>[],
): Lookup<T>[] {
  const [first] = alternatives;
  if (!first)
    return read(
      scopes.map(({ own }) => own),
      scopes,
    );
  if (alternatives.length === 1) return read(selectContent(extraction, scopes, first), scopes);
  const lookups = new Map<Scope, Lookup<T>>();
  let pending = scopes;
  for (const selector of alternatives) {
    const matches = selectContent(extraction, pending, selector);
    read(matches, pending).forEach((lookup, index) => {
      const scope = pending[index]!;
      lookups.set(scope, { found: lookup.found, failure: lookup.failure ?? lookups.get(scope)?.failure });
      if (selector === first || lookup.found.length === 0) return;
      const data = { key: 'select', first: first.value, used: selector.value } as const;
      const range = rangeOf(matches[index]![0]!);
      extraction.report(field, pathIn(scope, field.name), fieldProblem('alternative-used', data, range, selector.rule));
    });
    pending = pending.filter((scope) => lookups.get(scope)!.found.length === 0);
  }
  return scopes.map((scope) => lookups.get(scope)!);
}
