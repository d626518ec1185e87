// Reads the current pages with the baseline's version of the contract. If those rules still yield the baseline's value,
// a difference was caused by the edit of the contract. Any other difference counts as a change of the page.
import type * as Zlib from 'node:zlib';
import { analyse, type CheckContext, type Input } from '../../core/analyse';
import { groupBy } from '../../core/collections';
import { layersOf, mergedData } from '../../core/contract/bases';
import { type Contract, readContract } from '../../core/contract/contract';
import { followsAmong } from '../../core/contract/plan';
import { withVariables } from '../../core/contract/variables';
import { attempt } from '../../core/errors';
import { computeDeferred } from '../../core/fields/deferred';
import type { FollowedLink } from '../../core/fields/links';
import { lazy } from '../../core/memo';
import type { Fields } from '../../core/result';
import type { Visit } from '../../crawl/crawl';
import { JoinedPages, setAt } from '../../crawl/joined-pages';

/** Loaded on first use, as only the run after an edit needs it. */
const zlib = lazy(() => require('node:zlib') as typeof Zlib);

/** The keys that say how a page is read. Addresses, requests and variables may hold secrets, and are never stored. */
const READING_KEYS = ['input', 'text', 'fields'];
/** The keys that are taken from the current contract, because the stored keys may depend on them. */
const SUPPORTING_KEYS = ['version', 'vars', 'jobs', 'allow', 'url', 'next'];

/** A contract's reading keys. `followed` has those of the contracts that it follows, in the order of `followsAmong`. */
interface StoredRules {
  followed?: StoredRules[];
}

/** A page of the current run, kept so that it can be read again. */
export interface RetainedPage extends Pick<Visit, 'path' | 'asked' | 'contract'> {
  checkContext: CheckContext;
  input: () => Input;
}

/** Returns the contract's reading keys as JSON, with its base contracts merged in. */
export function readingRulesOf(contract: Contract): string {
  const rulesOf = (each: Contract): StoredRules => {
    const followed = followsAmong(each.config.fields).map((follow) => {
      const file = each.followed?.get(follow.contract.value);
      return file ? rulesOf(file.contract) : {};
    });
    return { ...writtenValuesOf(each, READING_KEYS), ...(followed.length > 0 && { followed }) };
  };
  return JSON.stringify(rulesOf(contract));
}

/**
 * Keeps a page for rereading. The first page stays in memory anyway. The others are compressed, as there may be
 * thousands.
 */
export function retainPage({ page, path, asked, contract, isFirst }: Visit): RetainedPage {
  const place = { path, asked, contract, checkContext: page.checkContext };
  const input = page.bytes ?? page.analysis.source ?? '';
  if (isFirst || typeof input === 'string') return { ...place, input: constantInput(input) };
  return { ...place, input: compressedInput(zlib().deflateRawSync(input, { level: 1 })) };
}

/**
 * Reads the pages with the stored rules. A value that they cannot read is null. Returns undefined if the rules no
 * longer load.
 */
export function reread(rules: string, pages: readonly RetainedPage[]): Fields | undefined {
  const stored = attempt(() => JSON.parse(rules) as StoredRules);
  return stored && new Rereader(pages).read(stored, undefined);
}

class Rereader {
  /** The pages that each followed link led to. The pages of the top-level contract are stored under `undefined`. */
  private readonly pagesByLink = new Map<string | undefined, RetainedPage[]>();
  private readonly contracts = new Map<StoredRules, Contract | undefined>();

  constructor(pages: readonly RetainedPage[]) {
    const byPath = groupBy(pages, ({ path }) => path);
    for (const [path, own] of byPath) this.pagesByLink.set(path ? own[0]!.asked : undefined, own);
  }

  /** Returns the fields of the pages behind a link, or undefined if the current run did not follow that link. */
  read(rules: StoredRules, address: string | undefined): Fields | undefined {
    const pages = this.pagesByLink.get(address) ?? [];
    const former = pages[0] && this.contractOf(rules, pages[0].contract);
    if (!former) return undefined;
    const joined = new JoinedPages(former.config);
    const links: FollowedLink[] = [];
    for (const { input, checkContext } of pages) {
      const analysis = analyse(input(), former, checkContext);
      const place = { isStart: (checkContext.pageNumber ?? 1) === 1, isLastAddress: false, isFormResponse: true };
      joined.add({ analysis, checkContext }, place, undefined);
      for (const list of analysis.links.lists) setAt(joined.fields, joined.joinedPathOf(list), []);
      for (const link of analysis.links.followed)
        if (joined.isJoined(link.path)) links.push({ ...link, path: joined.joinedPathOf(link.path) });
    }
    const contractPaths = followsAmong(former.config.fields).map(({ contract }) => contract.value);
    for (const link of links) {
      const linkedRules = rules.followed?.[contractPaths.indexOf(link.contract)];
      setAt(joined.fields, link.path, (linkedRules && this.read(linkedRules, link.address)) ?? null);
    }
    attempt(() => computeDeferred(former.config, joined.fields, pages[0]!.checkContext));
    return joined.fields;
  }

  private contractOf(rules: StoredRules, current: Contract): Contract | undefined {
    if (!this.contracts.has(rules)) {
      const { followed: _followed, ...own } = rules;
      const source = JSON.stringify({ ...writtenValuesOf(current, SUPPORTING_KEYS), ...own });
      const former = attempt(() => readContract(source, undefined, () => ({ refusal: 'Stored rules have no base.' })));
      this.contracts.set(rules, former && withVariables(former, current.config.vars, current.job));
    }
    return this.contracts.get(rules);
  }
}

// A closure made in `retainPage` would keep the page's whole analysis alive.
function constantInput(input: Input): () => Input {
  return () => input;
}

function compressedInput(compressed: Uint8Array): () => Input {
  return () => zlib().inflateRawSync(compressed);
}

function writtenValuesOf(contract: Contract, keys: readonly string[]): object {
  const entries = Object.entries(mergedData(layersOf(contract)) as object);
  return Object.fromEntries(entries.filter(([key]) => keys.includes(key)));
}
