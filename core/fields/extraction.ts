// What every step of reading fields shares.
import type { FieldNode } from '../contract/field-tree';
import { lazy } from '../memo';
import type { Range } from '../range';
import type { Finding } from '../result';
import type { PageText } from '../text/page-text';
import { violation } from '../text/violation';
import { ElementOrder } from './element-order';
import { JsonBlocks } from './json-block';

/** What is wrong with one field in one record. */
export interface Failure {
  code: string;
  /** Follows the field's path and a colon. */
  message: string;
  range: Range;
  /** The key at fault, from the field: `.order`. Without it, the field as a whole. */
  key?: string;
  /** The rule at fault and its `message`, if that is not one of the field's keys. */
  rule?: string;
  custom?: string;
}

/** What was found for a field in one scope. With a `failure`, even an optional field fails. */
export interface Lookup<T> {
  found: T[];
  failure?: Failure;
}

export interface Circumstances {
  /** An ISO 8601 instant. */
  now: string;
  /** Whether U+FFFD in the page may stand for bytes that could not be decoded. */
  hasReplacements: boolean;
}

export class Extraction {
  readonly order = lazy(() => new ElementOrder(this.page.document));
  readonly jsonBlocks: JsonBlocks;
  readonly findings: Finding[] = [];
  private readonly reported = new Set<Failure | string>();

  constructor(
    readonly page: PageText,
    readonly circumstances: Circumstances,
  ) {
    this.jsonBlocks = new JsonBlocks(page.document.source);
  }

  /** Reports an error, once if many records share it, and gives what the trace keeps of it. */
  fail(node: FieldNode, path: string, failure: Failure): { message: string; range: Range } {
    const { code, message, range, key = '', rule = node.rule + key, custom = node.field.message } = failure;
    const finding = violation(code, `${path}: ${message}`, rule, range, custom);
    if (!this.reported.has(failure)) this.findings.push(finding);
    this.reported.add(failure);
    return { message: finding.message, range };
  }

  /** Reports the first warning of its kind for a rule; the other records would only repeat it. */
  warn(node: FieldNode, path: string, { code, message, range, key = '' }: Failure): void {
    const rule = node.rule + key;
    if (this.reported.has(`${code} ${rule}`)) return;
    this.reported.add(`${code} ${rule}`);
    this.findings.push({ code, severity: 'warning', message: `${path}: ${message}`, rule, range });
  }
}

/** Applies a function of a whole list to the items of all groups at once, and keeps the groups. */
export function mapGroups<T, R>(groups: readonly (readonly T[])[], mapAll: (items: T[]) => R[]): R[][] {
  const results = mapAll(groups.flat());
  let end = 0;
  return groups.map(({ length }) => results.slice(end, (end += length)));
}

/** Several lookups as one, with the first failure. */
export function merged<T>(lookups: readonly Lookup<T>[]): Lookup<T> {
  return { found: lookups.flatMap(({ found }) => found), failure: lookups.find(({ failure }) => failure)?.failure };
}
