// What every step of reading fields shares.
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
import type { Failure } from './lookup';
import type { Trace } from './trace';

export interface Circumstances {
  /** An ISO 8601 instant. */
  now: string;
  /** Whether U+FFFD in the page may stand for bytes that could not be decoded. */
  hasReplacements: boolean;
  /** The page's, in which the queries of its links are sent. */
  encoding?: string;
  /** Which of the pages that `next` joins this is, from 1. */
  pageNumber?: number;
  /** Under `next`: the page is the first, and has no such link. */
  isOnlyPage?: boolean;
}

interface FieldFinding {
  /** The field's place in the result. */
  path: string;
  finding: Finding;
  /** Reports with the same one are given once. */
  identity: Failure | string;
}

export class Extraction {
  readonly order: () => ElementOrder;
  readonly jsonBlocks: JsonBlocks;
  readonly concealment: Concealment;
  /** The top-level fields that have been read so far. */
  top: Trace[];
  /** That of the page. Inside the document of `parse`, it is not this one. */
  readonly root: Extraction;
  /** The ranges that are the page's, though they may turn up inside such a document. */
  readonly ofPage: WeakSet<Range>;
  private readonly reports: FieldFinding[] = [];

  constructor(
    readonly page: PageText,
    readonly config: Config,
    readonly circumstances: Circumstances,
    outer?: Extraction,
  ) {
    const same = outer?.page === page ? outer : undefined;
    this.order = same?.order ?? lazy(() => new ElementOrder(page.document));
    this.jsonBlocks = same?.jsonBlocks ?? new JsonBlocks(page.document.source);
    this.concealment = same?.concealment ?? new Concealment(page.rules);
    this.top = outer?.top ?? [];
    this.root = outer?.root ?? this;
    this.ofPage = outer?.ofPage ?? new WeakSet();
  }

  /** Whether `min` and `count` can be judged here, as no other page adds to the top-level lists. */
  get hasWholeLists(): boolean {
    return this.circumstances.isOnlyPage ?? !this.config.next;
  }

  /** Reports an error, once if many records share it, and gives what the trace keeps of it. */
  fail(field: FieldPlan, path: string, failure: Failure): { message: string; problem: string; range: Range } {
    const found = findingOf(field, path, failure);
    this.reports.push({ path, finding: found, identity: failure });
    return { message: found.message, problem: failure.message, range: failure.range };
  }

  /** As `fail`, for one or more errors. The trace keeps the first. */
  failAll(field: FieldPlan, path: string, failures: readonly Failure[]): ReturnType<Extraction['fail']> {
    return failures.map((failure) => this.fail(field, path, failure))[0]!;
  }

  /** Reports a doubt or a warning, which leaves the value as it was read. Only a rule's first of each code is kept. */
  report(field: FieldPlan, path: string, failure: Failure): void {
    if (field.allow.includes(failure.code) || this.config.allow.includes(failure.code)) return;
    const identity = `${failure.code} ${failure.rule ?? field.rule}`;
    this.reports.push({ path, finding: findingOf(field, path, failure), identity });
  }

  /** For reading what may not be used. Its findings count only once they are adopted. */
  trial(): Extraction {
    return new Extraction(this.page, this.config, this.circumstances, this);
  }

  /** Takes over a trial's findings, but for those at or under the `unused` places in the result. */
  adopt(trial: Extraction, unused: ReadonlySet<string>): void {
    const isUnused = (path: string): boolean =>
      [...path.matchAll(/[.[]|$/g)].some(({ index }) => unused.has(path.slice(0, index)));
    for (const report of trial.reports) if (unused.size === 0 || !isUnused(report.path)) this.reports.push(report);
  }

  /** Takes over the findings about a document inside the page. `place` gives the page's range for one of the document's. */
  adoptFrom(inner: Extraction, place: (range: Range) => Range): void {
    for (const report of inner.reports)
      this.reports.push({ ...report, finding: { ...report.finding, range: place(report.finding.range!) } });
  }

  adoptWarnings(trial: Extraction): void {
    for (const report of trial.reports)
      if (report.finding.severity === 'warning' || isDoubt(report.finding)) this.reports.push(report);
  }

  /** The findings since the last call. */
  takeFindings(): Finding[] {
    const firsts = new Map<FieldFinding['identity'], Finding>();
    for (const { identity, finding } of this.reports.splice(0))
      if (!firsts.has(identity)) firsts.set(identity, finding);
    return [...firsts.values()];
  }
}

function findingOf(field: FieldPlan, path: string, failure: Failure): Finding {
  const { code, data, range, rule = field.rule, custom = field.message } = failure;
  return finding(code, data, { rule, range, path, custom });
}
