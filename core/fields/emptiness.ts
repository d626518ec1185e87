// Finds evidence that a list is legitimately empty.
import type { ListPlan } from '../contract/plan';
import type { Config } from '../contract/schema';
import type { Range } from '../range';
import type { PageText } from '../text/page-text';
import { findMarker, wholePhrasePattern } from '../text/search';

export interface Emptiness {
  hasRules: boolean;
  /** The first rule that matches. */
  evidence?: EmptinessEvidence;
}

export interface EmptinessEvidence {
  rule: string;
  what: string;
  range: Range;
  message?: string;
}

/**
 * Tests a top-level list's `empty` rules on the page. The contract's own `empty` rules are included: they belong to the
 * contract's only list, if it has one.
 */
export function emptinessOf(page: PageText, { empty }: Config, list?: ListPlan): Emptiness {
  const rules = [...(list?.empty ?? []), ...empty.map((value, index) => ({ value, rule: `empty[${index}]` }))];
  for (const { value: marker, rule } of rules) {
    const found = findMarker(page, marker, rule, wholePhrasePattern);
    if (found) return { hasRules: true, evidence: { ...found, rule, message: marker.message } };
  }
  return { hasRules: rules.length > 0 };
}
