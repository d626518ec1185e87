// Evidence that having no records is legitimate.
import type { FieldNode } from '../contract/field-tree';
import type { Config } from '../contract/schema';
import type { Range } from '../range';
import type { PageText } from '../text/page-text';
import { findMarker, wholePhrasePattern } from '../text/search';

export interface Emptiness {
  hasRules: boolean;
  /** The first rule that matches. */
  evidence?: { rule: string; what: string; range: Range; message?: string };
}

/** What a top-level list's `empty` rules say of the page. The contract's own belong to its only list, or to none. */
export function emptinessOf(page: PageText, { empty }: Config, list?: FieldNode): Emptiness {
  const rules = [
    ...(list?.field.empty ?? []).map((marker, index) => ({ marker, rule: `${list!.rule}.empty[${index}]` })),
    ...empty.map((marker, index) => ({ marker, rule: `empty[${index}]` })),
  ];
  for (const { marker, rule } of rules) {
    const found = findMarker(page, marker, rule, wholePhrasePattern);
    if (found) return { hasRules: true, evidence: { ...found, rule, message: marker.message } };
  }
  return { hasRules: rules.length > 0 };
}
