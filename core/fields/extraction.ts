// What every step of reading fields shares.
import type { FieldPlan } from '../contract/plan';
import { lazy } from '../memo';
import type { Range } from '../range';
import type { Finding } from '../result';
import type { PageText } from '../text/page-text';
import { violation } from '../text/violation';
import { Concealment } from './concealment';
import { ElementOrder } from './element-order';
import { JsonBlocks } from './json-block';
import type { Failure } from './lookup';

export interface Circumstances {
  /** An ISO 8601 instant. */
  now: string;
  /** Whether U+FFFD in the page may stand for bytes that could not be decoded. */
  hasReplacements: boolean;
}

export class Extraction {
  readonly order = lazy(() => new ElementOrder(this.page.document));
  readonly jsonBlocks: JsonBlocks;
  readonly concealment: Concealment;
  readonly findings: Finding[] = [];
  private readonly reported = new Set<Failure | string>();

  constructor(
    readonly page: PageText,
    readonly circumstances: Circumstances,
  ) {
    this.jsonBlocks = new JsonBlocks(page.document.source);
    this.concealment = new Concealment(page.rules);
  }

  /** Reports an error, once if many records share it, and gives what the trace keeps of it. */
  fail(field: FieldPlan, path: string, failure: Failure): { message: string; range: Range } {
    const { code, message, range, rule = field.rule, custom = field.message } = failure;
    const finding = violation(code, `${path}: ${message}`, rule, range, custom);
    if (!this.reported.has(failure)) this.findings.push(finding);
    this.reported.add(failure);
    return { message: finding.message, range };
  }

  /** Reports the first warning of its kind for a rule; the other records would only repeat it. */
  warn(field: FieldPlan, path: string, { code, message, range, rule = field.rule }: Failure): void {
    if (this.reported.has(`${code} ${rule}`)) return;
    this.reported.add(`${code} ${rule}`);
    this.findings.push({ code, severity: 'warning', message: `${path}: ${message}`, rule, range });
  }
}
