// The state that is shared while a page's fields are read: caches, and the findings so far.
import type { FieldPlan } from '../contract/plan';
import type { Config } from '../contract/schema';
import { finding, isDoubt } from '../findings/findings';
import { lazy } from '../memo';
import type { Range } from '../range';
import type { Finding } from '../result';
import type { PageText } from '../text/page-text';
import { Concealment } from './concealment';
import { ElementOrder } from './element-order';
import { JsonBlocks } from './json';
import type { FieldProblem } from './lookup';
import type { Trace } from './trace';

export interface PageContext {
  /** An ISO 8601 instant. */
  now: string;
  /** Whether U+FFFD in the page may stand for bytes that could not be decoded. */
  hasReplacements: boolean;
  /** The page's encoding, in which the query strings of its links are sent. */
  encoding?: string;
  /** The page's 1-based position among the pages that `next` joins. */
  pageNumber?: number;
  /** With `next`: true if this is the first page and it has no next link. */
  isOnlyPage?: boolean;
}

interface FieldFinding {
  /** The field's path in the result. */
  path: string;
  finding: Finding;
  /** Findings with the same identity are reported only once. */
  identity: FieldProblem | string;
}

export class Extraction {
  readonly order: () => ElementOrder;
  readonly jsonBlocks: JsonBlocks;
  readonly concealment: Concealment;
  /** The top-level fields that have been read so far. */
  top: Trace[];
  /** The extraction of the page itself. Differs from `this` in a fork, and inside a document embedded with `parse`. */
  readonly root: Extraction;
  /**
   * Ranges that already refer to the page, and so must not be mapped when they occur in an embedded document's results.
   */
  readonly pageRanges: WeakSet<Range>;
  private readonly reports: FieldFinding[] = [];

  constructor(
    readonly page: PageText,
    readonly config: Config,
    readonly pageContext: PageContext,
    outer?: Extraction,
  ) {
    const samePage = outer?.page === page ? outer : undefined;
    this.order = samePage?.order ?? lazy(() => new ElementOrder(page.document));
    this.jsonBlocks = samePage?.jsonBlocks ?? new JsonBlocks(page.document.source);
    this.concealment = samePage?.concealment ?? new Concealment(page.rules);
    this.top = outer?.top ?? [];
    this.root = outer?.root ?? this;
    this.pageRanges = outer?.pageRanges ?? new WeakSet();
  }

  /** True if no other page adds to the top-level lists, so that `min` and `count` can be checked on this page. */
  get hasCompleteLists(): boolean {
    return this.pageContext.isOnlyPage ?? !this.config.next;
  }

  /**
   * Reports an error, and returns the properties to store in the trace. An error shared by many records appears once.
   */
  fail(field: FieldPlan, path: string, failure: FieldProblem): { message: string; problem: string; range: Range } {
    const found = findingOf(field, path, failure);
    this.reports.push({ path, finding: found, identity: failure });
    return { message: found.message, problem: failure.message, range: failure.range };
  }

  /** Like `fail`, for one or more errors. The trace stores the first error. */
  failAll(field: FieldPlan, path: string, failures: readonly FieldProblem[]): ReturnType<Extraction['fail']> {
    return failures.map((failure) => this.fail(field, path, failure))[0]!;
  }

  /** Reports a doubt or a warning, which does not change the value. Only the first for each rule and code is kept. */
  report(field: FieldPlan, path: string, failure: FieldProblem): void {
    if (field.allow.includes(failure.code) || this.config.allow.includes(failure.code)) return;
    const identity = `${failure.code} ${failure.rule ?? field.rule}`;
    this.reports.push({ path, finding: findingOf(field, path, failure), identity });
  }

  /**
   * Returns an extraction with its own findings, for reading something that may be discarded. The fork's findings count
   * only after `adopt`.
   */
  fork(): Extraction {
    return new Extraction(this.page, this.config, this.pageContext, this);
  }

  /** Copies a fork's findings, except for findings at or under the `unused` result paths. */
  adopt(fork: Extraction, unused: ReadonlySet<string>): void {
    const isUnused = (path: string): boolean =>
      [...path.matchAll(/[.[]|$/g)].some(({ index }) => unused.has(path.slice(0, index)));
    for (const report of fork.reports) if (unused.size === 0 || !isUnused(report.path)) this.reports.push(report);
  }

  /**
   * Copies the findings of an embedded document. `toPageRange` maps a range of that document to a range of the page.
   */
  adoptEmbedded(inner: Extraction, toPageRange: (range: Range) => Range): void {
    for (const report of inner.reports)
      this.reports.push({ ...report, finding: { ...report.finding, range: toPageRange(report.finding.range!) } });
  }

  adoptWarnings(fork: Extraction): void {
    for (const report of fork.reports)
      if (report.finding.severity === 'warning' || isDoubt(report.finding)) this.reports.push(report);
  }

  /** Removes and returns the findings collected since the last call. */
  takeFindings(): Finding[] {
    const firstFindings = new Map<FieldFinding['identity'], Finding>();
    for (const { identity, finding } of this.reports.splice(0))
      if (!firstFindings.has(identity)) firstFindings.set(identity, finding);
    return [...firstFindings.values()];
  }
}

function findingOf(field: FieldPlan, path: string, failure: FieldProblem): Finding {
  const { code, data, range, rule = field.rule, custom = field.message } = failure;
  return finding(code, data, { rule, range, path, custom });
}
