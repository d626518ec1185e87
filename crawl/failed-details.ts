// Tracks the followed pages that failed in a run, and decides when to stop requesting more.
import type { Fields } from '../core/result';
import { setAt, valueAt } from './joined-pages';
import type { RunPage } from './page';

/** After this many site-wide failures in a row, we assume that the site is down or is blocking us. */
const MAX_OUTAGES_IN_A_ROW = 3;
/** The limit on failed pages in a run. Further failures would most likely have the same cause. */
const MAX_FAILURES = 50;

export class FailedDetails {
  /** The paths in the result of the details that failed or were skipped. */
  readonly paths: string[] = [];
  private failures = 0;
  private readonly outages = new Map<string, number>();

  /** Records whether the page at `address` failed, and whether the failure looks like an outage. */
  recordOutcome(address: string, page: RunPage, hasFailed: boolean): void {
    const { origin } = new URL(address);
    const isOutage = page.isOutage || page.analysis.result.status === 'error-page';
    this.outages.set(origin, isOutage ? (this.outages.get(origin) ?? 0) + 1 : 0);
    if (hasFailed) this.failures++;
  }

  /** Returns why the page should be skipped, or undefined if it should be requested. */
  reasonToSkip(address: string): { failures: number; isOutage: boolean } | undefined {
    const outages = this.outages.get(new URL(address).origin) ?? 0;
    if (outages >= MAX_OUTAGES_IN_A_ROW) return { failures: outages, isOutage: true };
    return this.failures >= MAX_FAILURES ? { failures: this.failures, isOutage: false } : undefined;
  }
}

/**
 * Returns a copy of `fields` without the records that contain these paths, or undefined if a path is outside any
 * record.
 */
export function withoutRecordsAt(fields: Fields, paths: readonly string[]): Fields | undefined {
  const copy = structuredClone(fields);
  const matches = paths.map((path) => /^(.*?)\[(\d+)\]/s.exec(path));
  if (matches.includes(null)) return undefined;
  const records = new Set(matches.map((place) => place![0]));
  for (const list of new Set(matches.map((place) => place![1]!))) {
    const others = (valueAt(copy, list) as Fields[]).filter((_, index) => !records.has(`${list}[${index}]`));
    setAt(copy, list, others);
  }
  return copy;
}
