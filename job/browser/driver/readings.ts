// Compares two readings of a page, to tell what a click, a scroll or a clock jump did to its content.
import type { ContractReading } from './types';

/** Compares only the records if there are any, because a page number may change before the records do. */
export function isSameList(before: ContractReading, after: ContractReading): boolean {
  return before.records[0] ? before.records.join() === after.records.join() : before.content === after.content;
}

/**
 * True if a click replaced the records instead of adding to them. Remaining records may change slightly ("2 minutes
 * ago"), so a list that grew counts as replaced only if it also lost most of its values.
 */
export function isNewPage(before: ContractReading, after: ContractReading): boolean {
  const hasGrown = after.records.length > before.records.length;
  // A few records may remain on a new page, such as a pinned post.
  if (!before.records[0] || fractionKept(before.records, after.records) > 0.5) return false;
  return !hasGrown || (isContentReplaced(before, after) && hasLostRecords(before.records, after.records));
}

/**
 * True if records have disappeared. A record also changes when it is merely completed, as by a lazy image, but then the
 * unchanged records keep their positions.
 */
export function hasLostRecords(before: string[], after: string[]): boolean {
  const kept = new Set(after);
  if (before.length === 0 || kept.has(before[0]!)) return after.length < before.length;
  return !before.some((record, index) => record === after[index]);
}

/** True if most of the earlier values are gone. */
export function isContentReplaced(before: ContractReading, after: ContractReading): boolean {
  return fractionKept(before.values, after.values) < 0.5;
}

/** True if the content was taken away, as by a session timeout. A carousel or a refresh keeps the amount of content. */
export function isContentRemoved(before: ContractReading, after: ContractReading): boolean {
  if ((before.passes && !after.passes) || after.records.length < before.records.length / 2) return true;
  return after.values.length < before.values.length && isContentReplaced(before, after);
}

function fractionKept(before: string[], after: string[]): number {
  const [distinct, kept] = [new Set(before), new Set(after)];
  return [...distinct].filter((each) => kept.has(each)).length / distinct.size;
}
