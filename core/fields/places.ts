// Narrowing where a field looks, by its `column`, `label` or `preceding`.
import type { Definition, Rule } from '../contract/plan';
import { rangeOf } from '../parse/tree';
import { countWhile } from '../range';
import { selectAll } from '../select/select';
import { quote } from '../wording';
import { narrowToCells } from './column';
import type { Extraction } from './extraction';
import { findLabel } from './label';
import type { Lookup } from './lookup';
import { elementScope, pathIn, type Scope } from './scope';

/** The places in each scope. A field without any of those keys keeps its scopes. */
export function findPlaces(extraction: Extraction, field: Definition, scopes: readonly Scope[]): Lookup<Scope>[] {
  if (field.preceding) return findPreceding(extraction, field, field.preceding, scopes);
  const cells = narrowToCells(extraction, field, scopes);
  if (field.labels.length === 0) return cells;
  return cells.map(({ found, failure }) => ({
    found: found.flatMap((scope) => findLabelled(extraction, field, scope)),
    failure,
  }));
}

function findLabelled(extraction: Extraction, field: Definition, scope: Scope): Scope[] {
  const path = pathIn(scope, field.name);
  for (const [index, { value: label, rule }] of field.labels.entries()) {
    const matches = findLabel(extraction, scope, label).filter(({ places }) => places.length > 0);
    if (!matches[0]) continue;
    if (index > 0) {
      const message = `the label ${quote(field.labels[0]!.value)} names nothing, so ${quote(label)} was used.`;
      extraction.warn(field, path, { code: 'alternative-used', message, range: matches[0].range, rule });
    }
    const shared = matches.find(({ isShared }) => isShared);
    if (shared) {
      const message = `another <dt> follows ${quote(label)}, so the value may be that one's alone. If they share it, use the last as the label.`;
      extraction.warn(field, path, { code: 'shared-label', message, range: shared.range, rule });
    }
    return matches.flatMap(({ places }) => places.map((place) => ({ ...place, path: scope.path })));
  }
  return [];
}

function findPreceding(
  extraction: Extraction,
  field: Definition,
  { value, rule }: Rule,
  scopes: readonly Scope[],
): Lookup<Scope>[] {
  const matches = selectAll(extraction.page.document, value, rule)
    .map((element) => ({ element, start: rangeOf(element).start }))
    .toSorted((a, b) => a.start - b.start);
  return scopes.map((scope) => {
    const { range, path, nodes } = scope;
    const before = countWhile(matches, ({ start }) => start < range.start);
    const [nearest, next] = [matches[before - 1], matches[before]];
    // A section runs on into the next heading of a higher level, which is not its own.
    if (!nodes && next && next.start < range.end) {
      const message = `the record holds a match of ${quote(value)}, but "preceding" gives the one before the record. To read its own, use "select".`;
      extraction.warn(field, pathIn(scope, field.name), {
        code: 'own-match',
        message,
        range: rangeOf(next.element),
        rule,
      });
    }
    return { found: nearest ? [elementScope(nearest.element, path)] : [] };
  });
}
