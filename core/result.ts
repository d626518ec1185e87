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

/** A key is null when the check ended before the stage that sets it. */
export interface Meta {
  sha256: string | null;
  bytes: number | null;
  encoding: string | null;
  contractSha256: string;
  checkedAt: string;
  parser: ParserInfo | null;
  version: string;
  runtime: string;
  /** Under a contract with `next` or `follow`: how many pages were read. The other keys are the first one's. */
  pages?: number;
}

export interface Result {
  status: Status;
  retryable: boolean;
  /** Under a contract with `jobs`: which of them this is. */
  job?: string;
  /** The page as the command was given it. */
  page?: string;
  /** Only when the status is `ok` or `empty`. */
  text?: string;
  /** Only when the status is `ok` or `empty`. */
  fields?: Fields;
  /** What was extracted from a page that failed. Never use it as the page's content. */
  partial?: { text: string; fields: Fields };
  findings: Finding[];
  meta: Meta;
}

export function withJob<T extends object>(result: T, job: string | undefined): T & { job?: string } {
  return job === undefined ? result : { job, ...result };
}

/** What a result extracted, whether or not it passed. For showing and comparing, never for accepting. */
export function contentOf(result: Result): { text: string; fields: Fields } {
  return result.partial ?? { text: result.text ?? '', fields: result.fields ?? {} };
}

/** The result with more findings, the errors first. An error fails a result that passed. */
export function withFindings(result: Result, more: readonly Finding[]): Result {
  const { findings: earlier, meta, ...head } = result;
  const findings = errorsFirst([...more.map(withoutData), ...earlier]);
  if (!passes(result.status) || findings[0]?.severity !== 'error') return { ...head, findings, meta };
  const { text: _text, fields: _fields, ...rest } = head;
  return { ...rest, status: 'contract-failed', partial: contentOf(result), findings, meta };
}

/** What `strict` makes of a verdict: every warning is an error. */
export function strictly<T extends Pick<Result, 'status' | 'findings'>>(verdict: T): T {
  const findings = errorsFirst(verdict.findings).map(asError);
  return { ...verdict, status: passes(verdict.status) && findings[0] ? 'contract-failed' : verdict.status, findings };
}

export function asError(finding: Finding): Finding {
  return { ...finding, severity: 'error' };
}

/** A piece of a string keeps the whole string alive, so a small result would hold its page. Joining makes a copy. */
export function detached(text: string): string {
  // V8 has already copied a piece of up to 12 characters.
  return text.length < 13 ? text : ` ${text}`.slice(1);
}

export function errorsFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => Number(a.severity === 'warning') - Number(b.severity === 'warning'));
}

export function errorsOf(result: Pick<Result, 'findings'>): Finding[] {
  return result.findings.filter((finding) => finding.severity === 'error');
}
