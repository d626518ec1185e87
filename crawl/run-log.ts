// The findings of a run's pages, and the first failure among them.
import type { Contract } from '../core/contract/contract';
import type { Config } from '../core/contract/schema';
import { CRAWL_FINDINGS } from '../core/findings/crawl';
import { withoutAllowed, withoutData } from '../core/findings/findings';
import { mergeRepeats } from '../core/findings/repeats';
import { asError, type Finding } from '../core/result';
import { passes, type Status } from '../core/status';
import type { RunPage } from './page';

/** A contract at its place in a run. */
export interface ContractPlace {
  contract: Contract;
  /** The contract's path from the first one. */
  contractPath?: string;
  /** Where its fields go in the result. */
  path: string;
  /** It is checked for `request.before`, or followed by one that is. */
  isBefore?: boolean;
}

/** The findings about further pages come without an excerpt, so that memory does not grow with the failures. */
const MAX_WHOLE_PAGES = 10;

type FindingPlace = Pick<Finding, 'page' | 'contract'>;

export class RunLog {
  readonly findings: Finding[] = [];
  /** Those that findings are about, by `placeKeyOf`. */
  readonly pages = new Map<string, RunPage>();
  failure?: { page: RunPage; status: Status; retryable: boolean };
  errorCount = 0;
  /** The warnings that a page has had. A thousand others would only repeat them. */
  private readonly warned = new Set<string>();

  /** `config` is the first contract's. */
  constructor(
    private readonly config: Config,
    private readonly strict = false,
  ) {}

  /** `status` is the run's if one of the findings is its first error. */
  report(within: ContractPlace, page: RunPage, all: readonly Finding[], status = page.analysis.result.status): void {
    const { contract, contractPath, path, isBefore } = within;
    const place = placeOf(within, page);
    const allowed = [...this.config.allow.filter(isAboutRun), ...contract.config.allow];
    const findings = mergeRepeats(withoutAllowed(all, allowed)).map(withoutData);
    const kindOf = ({ code, rule }: Finding): string => `${contractPath} ${code} ${rule}`;
    const news = (this.strict || this.config.strict ? findings.map(asError) : findings).filter(
      (found) => found.severity === 'error' || !this.warned.has(kindOf(found)),
    );
    const label = [isBefore && contractPath, path].filter(Boolean).join(', ');
    for (const found of news) {
      this.warned.add(kindOf(found));
      this.keep(placeKeyOf(place), page);
      this.findings.push({ ...found, message: label ? `${label}: ${found.message}` : found.message, ...place });
      if (found.severity !== 'error') continue;
      this.errorCount++;
      const { retryable } = page.analysis.result;
      this.failure ??= { page, status: passes(status) ? 'contract-failed' : status, retryable };
      if (found.code !== 'links-not-read') this.failure.retryable &&= retryable;
    }
  }

  private keep(key: string, page: RunPage): void {
    if (this.pages.has(key)) return;
    const { name, path, file, given, analysis } = page;
    const isWhole = !this.failure || !page.bytes || this.pages.size < MAX_WHOLE_PAGES;
    const { status, retryable, meta } = analysis.result;
    const result = { status, retryable, meta, findings: [] };
    const bare = { result, findings: [], links: { followed: [], lists: [] } };
    this.pages.set(key, isWhole ? page : { name, path, file, given, analysis: bare });
  }
}

/** What a finding about a page carries. */
export function placeOf({ contractPath }: ContractPlace, { name }: RunPage): FindingPlace {
  return { ...(name !== undefined && { page: name }), ...(contractPath && { contract: contractPath }) };
}

export function placeKeyOf({ page, contract }: FindingPlace): string {
  return `${contract ?? ''} ${page ?? ''}`;
}

/** The first contract may allow these for all pages. What a followed page doubts is for its own contract to allow. */
function isAboutRun(code: string): boolean {
  return code in CRAWL_FINDINGS;
}
