// Reading today's page as the baseline's version of the contract did, which tells the page's news from an edit exactly.
import { layersOf, mergedData } from '../../core/contract/bases';
import { type Contract, reparse } from '../../core/contract/contract';
import { joinsPages } from '../../core/contract/pages';
import { attempt } from '../../core/errors';
import { contentOf, errorsOf, type Fields, type Result } from '../../core/result';

/** The keys that say how a page is read. Addresses, requests and variables may hold secrets, and are never stored. */
const READING_KEYS = ['input', 'text', 'fields'];
/** Today's keys that the stored ones may need. */
const SUPPORTING_KEYS = ['version', 'vars', 'jobs', 'allow', 'url', 'next'];

/** Today's first page under the baseline's rules. */
export interface Rereading {
  fields: Fields;
  /** No later page adds records, so one that it lacks has left. */
  isWhole: boolean;
}

/** As JSON, with the bases merged in. */
export function readingRulesOf(contract: Contract): string {
  return JSON.stringify(written(contract, READING_KEYS));
}

/** Undefined if those rules no longer load, or fail on the page. */
export function reread(rules: string, contract: Contract, check: (former: Contract) => Result): Rereading | undefined {
  const former = attempt(() =>
    reparse(contract, JSON.stringify({ ...written(contract, SUPPORTING_KEYS), ...(JSON.parse(rules) as object) })),
  );
  const result = former && check(former);
  if (!result || errorsOf(result).length > 0) return undefined;
  return { fields: contentOf(result).fields, isWhole: !joinsPages(contract.config) };
}

function written(contract: Contract, keys: readonly string[]): object {
  const entries = Object.entries(mergedData(layersOf(contract)) as object);
  return Object.fromEntries(entries.filter(([key]) => keys.includes(key)));
}
