// A wrong selector fails in every record of a list. This file merges such repeats into one finding with a count.
import { groupBy } from '../collections';
import type { Finding } from './findings';

/** Up to this many failures of one rule are listed separately, as they are likely to be separate bad values. */
const MAX_LISTED = 3;

/** `repeats` contains all the merged findings, including the first. A `Result` omits it. */
type MergedFinding = Finding & { repeats?: Finding[] };

/** Merges the findings that share a rule and a code into the first of them. */
export function mergeRepeats(findings: readonly Finding[]): Finding[] {
  const keyOf = ({ code, rule, severity, contract }: Finding): string => `${code} ${severity} ${rule} ${contract}`;
  const groups = groupBy(findings, keyOf);
  return findings.flatMap((found): MergedFinding | [] => {
    const repeats = groups.get(keyOf(found))!;
    if (repeats.length <= MAX_LISTED) return found;
    if (found !== repeats[0]) return [];
    const count = repeats.length;
    return {
      ...found,
      message: `${found.message} This is the first of ${count} failures of this rule.`,
      count,
      repeats,
    };
  });
}

/** The findings of an `Analysis` as they were before merging, each with its own range and message. */
export function expandRepeats(findings: readonly MergedFinding[]): Finding[] {
  return findings.flatMap((found) => found.repeats ?? found);
}
