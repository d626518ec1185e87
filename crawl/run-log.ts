// Collects the findings of all of a run's pages, and remembers the first failure.
import type { Contract } from '../core/contract/contract';
import type { Config } from '../core/contract/schema';
import { CRAWL_FINDINGS } from '../core/findings/crawl';
import { withoutAllowed, withoutData } from '../core/findings/findings';
import { mergeRepeats } from '../core/findings/repeats';
import { asError, type Finding } from '../core/result';
import { passes, type Status } from '../core/status';
import type { RunPage } from './page';

/** A contract together with its position in a run. */
export interface ContractPlace {
  contract: Contract;
  /** The contract's path, relative to the root contract. */
  contractPath?: string;
  /** The path in the result for the contract's fields. */
  path: string;
  /** True for a `request.before` contract, and for any contract that such a contract follows. */
  isBefore?: boolean;
}

/** At most this many failed pages stay in memory. Findings about further pages have no excerpt. */
const MAX_WHOLE_PAGES = 10;

type FindingPlace = Pick<Finding, 'page' | 'contract'>;

export class RunLog {
  readonly findings: Finding[] = [];
  /** The pages that have findings, keyed by `placeKeyOf`. */
  readonly pages = new Map<string, RunPage>();
  failure?: { page: RunPage; status: Status; retryable: boolean };
  errorCount = 0;
  /** The kinds of warning already reported. Each is reported once, even if a thousand pages have it. */
  private readonly warned = new Set<string>();

  /** `config` is the root contract's configuration. */
  constructor(
    private readonly config: Config,
    private readonly strict = false,
  ) {}

  /** Logs a page's findings. If they include the run's first error, `status` becomes the run's status. */
  report(
    contractPlace: ContractPlace,
    page: RunPage,
    all: readonly Finding[],
    status = page.analysis.result.status,
  ): void {
    const { contract, contractPath, path, isBefore } = contractPlace;
    const place = placeOf(contractPlace, page);
    const allowed = [...this.config.allow.filter(isRunWideCode), ...contract.config.allow];
    const findings = mergeRepeats(withoutAllowed(all, allowed)).map(withoutData);
    const kindOf = ({ code, rule }: Finding): string => `${contractPath} ${code} ${rule}`;
    const unreported = (this.strict || this.config.strict ? findings.map(asError) : findings).filter(
      (found) => found.severity === 'error' || !this.warned.has(kindOf(found)),
    );
    const label = [isBefore && contractPath, path].filter(Boolean).join(', ');
    for (const found of unreported) {
      this.warned.add(kindOf(found));
      this.keepPage(placeKeyOf(place), page);
      this.findings.push({ ...found, message: label ? `${label}: ${found.message}` : found.message, ...place });
      if (found.severity !== 'error') continue;
      this.errorCount++;
      const { retryable } = page.analysis.result;
      this.failure ??= { page, status: passes(status) ? 'contract-failed' : status, retryable };
      if (found.code !== 'links-not-read') this.failure.retryable &&= retryable;
    }
  }

  private keepPage(key: string, page: RunPage): void {
    if (this.pages.has(key)) return;
    const { name, path, file, checkContext, analysis } = page;
    const isWhole = !this.failure || !page.bytes || this.pages.size < MAX_WHOLE_PAGES;
    const { status, retryable, meta } = analysis.result;
    const result = { status, retryable, meta, findings: [] };
    const bare = { result, findings: [], links: { followed: [], lists: [] } };
    this.pages.set(key, isWhole ? page : { name, path, file, checkContext, analysis: bare });
  }
}

/** Returns the `page` and `contract` properties for a finding about a page. */
export function placeOf({ contractPath }: ContractPlace, { name }: RunPage): FindingPlace {
  return { ...(name !== undefined && { page: name }), ...(contractPath && { contract: contractPath }) };
}

export function placeKeyOf({ page, contract }: FindingPlace): string {
  return `${contract ?? ''} ${page ?? ''}`;
}

/**
 * True for a code that the root contract's `allow` covers on all pages. Any other doubt on a followed page must be
 * allowed by that page's own contract.
 */
function isRunWideCode(code: string): boolean {
  return code in CRAWL_FINDINGS;
}
