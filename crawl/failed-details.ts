// The followed pages that have failed in a run, and when it is no use to ask for more.
import type { Fields } from '../core/result';
import { setAt, valueAt } from './joined-pages';
import type { RunPage } from './page';

/** So many failures in a row that are about a whole site show that it is down, or turns the run away. */
const MAX_OUTAGES_IN_A_ROW = 3;
/** More would only repeat their cause. */
const MAX_FAILURES = 50;

export class FailedDetails {
  /** In the run's result, with those that were not read. */
  readonly paths: string[] = [];
  private failures = 0;
  private readonly outages = new Map<string, number>();

  /** Notes how the page behind a link has fared. */
  note(address: string, page: RunPage, hasFailed: boolean): void {
    const { origin } = new URL(address);
    const isOutage = page.isOutage || page.analysis.result.status === 'error-page';
    this.outages.set(origin, isOutage ? (this.outages.get(origin) ?? 0) + 1 : 0);
    if (hasFailed) this.failures++;
  }

  /** Undefined while the page is worth asking for. */
  reasonToSkip(address: string): { failures: number; isOutage: boolean } | undefined {
    const outages = this.outages.get(new URL(address).origin) ?? 0;
    if (outages >= MAX_OUTAGES_IN_A_ROW) return { failures: outages, isOutage: true };
    return this.failures >= MAX_FAILURES ? { failures: this.failures, isOutage: false } : undefined;
  }
}

/** A copy of `fields` without the records that hold these paths. Undefined if one of them is in no record. */
export function withoutRecordsAt(fields: Fields, paths: readonly string[]): Fields | undefined {
  const copy = structuredClone(fields);
  const places = paths.map((path) => /^(.*?)\[(\d+)\]/s.exec(path));
  if (places.includes(null)) return undefined;
  const records = new Set(places.map((place) => place![0]));
  for (const list of new Set(places.map((place) => place![1]!))) {
    const others = (valueAt(copy, list) as Fields[]).filter((_, index) => !records.has(`${list}[${index}]`));
    setAt(copy, list, others);
  }
  return copy;
}
