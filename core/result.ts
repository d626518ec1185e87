// The result of a check, as the library returns it and the command prints it.
import { type Finding, withoutData } from './findings/findings';
import { passes, type Status } from './status';

export type { Finding };

export type FieldValue = string | number | boolean | null | FieldValue[] | Fields;
export interface Fields {
  [name: string]: FieldValue;
}

export interface ParserInfo {
  name: 'plain' | 'fast' | 'spec';
  version: string;
  reason: string;
}

/** Facts about a check. A property is null if the check ended before the stage that sets it. */
export interface Meta {
  sha256: string | null;
  bytes: number | null;
  encoding: string | null;
  contractSha256: string;
  checkedAt: string;
  parser: ParserInfo | null;
  version: string;
  runtime: string;
  /** For a contract with `next` or `follow`: the number of pages read. The other properties describe the first page. */
  pages?: number;
}

export interface Result {
  status: Status;
  retryable: boolean;
  /** For a contract with `jobs`: the name of the job. */
  job?: string;
  /** The page's path or URL, as passed to the command. */
  page?: string;
  /** The extracted text. Set only when the status is `ok` or `empty`. */
  text?: string;
  /** The extracted fields. Set only when the status is `ok` or `empty`. */
  fields?: Fields;
  /** What was extracted from a page that failed. Never use it as the page's content. */
  partial?: { text: string; fields: Fields };
  findings: Finding[];
  meta: Meta;
}

export function withJob<T extends object>(result: T, job: string | undefined): T & { job?: string } {
  return job === undefined ? result : { job, ...result };
}

/** Returns what was extracted, even from a failed result. Use it to display or compare, never as trusted content. */
export function contentOf(result: Result): { text: string; fields: Fields } {
  return result.partial ?? { text: result.text ?? '', fields: result.fields ?? {} };
}

/** Adds findings to a result, sorting errors first. Adding an error turns a passing result into a failure. */
export function withFindings(result: Result, more: readonly Finding[]): Result {
  const { findings: earlier, meta, ...head } = result;
  const findings = errorsFirst([...more.map(withoutData), ...earlier]);
  if (!passes(result.status) || findings[0]?.severity !== 'error') return { ...head, findings, meta };
  const { text: _text, fields: _fields, ...rest } = head;
  return { ...rest, status: 'contract-failed', partial: contentOf(result), findings, meta };
}

/** Applies `strict` to a verdict: every warning becomes an error, which fails a passing status. */
export function applyStrict<T extends Pick<Result, 'status' | 'findings'>>(verdict: T): T {
  const findings = errorsFirst(verdict.findings).map(asError);
  return { ...verdict, status: passes(verdict.status) && findings[0] ? 'contract-failed' : verdict.status, findings };
}

export function asError(finding: Finding): Finding {
  return { ...finding, severity: 'error' };
}

/**
 * Copies a string. In V8, a substring keeps its whole parent string in memory, so a small result would otherwise retain
 * the entire page. Concatenating and slicing forces the copy.
 */
export function copyString(text: string): string {
  // V8 already copies substrings of up to 12 characters.
  return text.length < 13 ? text : ` ${text}`.slice(1);
}

export function errorsFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => Number(a.severity === 'warning') - Number(b.severity === 'warning'));
}

export function errorsOf(result: Pick<Result, 'findings'>): Finding[] {
  return result.findings.filter((finding) => finding.severity === 'error');
}
