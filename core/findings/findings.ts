// The table of all findings, and the functions that create a finding from it. Other code inspects a finding's `code`
// and `data`, and never parses its message.
import type { Range } from '../range';
import type { Status } from '../status';
import { BASELINE_FINDINGS } from './baseline';
import { CRAWL_FINDINGS } from './crawl';
import { DATA_FINDINGS } from './data';
import { DOWNLOAD_FINDINGS } from './download';
import { FIELD_FINDINGS } from './field';
import { INPUT_FINDINGS } from './input';
import { JOB_FINDINGS } from './jobs';
import { LIST_FINDINGS } from './list';
import { PAGE_FINDINGS } from './page';
import { REQUEST_FINDINGS } from './request';
import { VALUE_FINDINGS } from './value';
import type { FindingKind, Severity } from './kind';

type Table = typeof DOWNLOAD_FINDINGS &
  typeof INPUT_FINDINGS &
  typeof PAGE_FINDINGS &
  typeof DATA_FINDINGS &
  typeof VALUE_FINDINGS &
  typeof FIELD_FINDINGS &
  typeof LIST_FINDINGS &
  typeof REQUEST_FINDINGS &
  typeof CRAWL_FINDINGS &
  typeof BASELINE_FINDINGS &
  typeof JOB_FINDINGS;

export const FINDINGS: Table = {
  ...DOWNLOAD_FINDINGS,
  ...INPUT_FINDINGS,
  ...PAGE_FINDINGS,
  ...DATA_FINDINGS,
  ...VALUE_FINDINGS,
  ...FIELD_FINDINGS,
  ...LIST_FINDINGS,
  ...REQUEST_FINDINGS,
  ...CRAWL_FINDINGS,
  ...BASELINE_FINDINGS,
  ...JOB_FINDINGS,
};

export type Code = keyof Table;
export type DataOf<C extends Code> = Parameters<Table[C]['message']> extends [infer Data] ? Data : object;

export interface Finding {
  /** Identifies the kind of finding. Codes are never renamed. */
  code: Code;
  severity: 'error' | 'warning';
  message: string;
  /** The path of the rule in the contract, such as `require[0]`. */
  rule?: string;
  /** Offsets into the decoded page. */
  range?: Range;
  /**
   * The number of times the rule failed on the page, if those failures were merged. `message` and `range` describe the
   * first failure.
   */
  count?: number;
  /** The page that the finding and its `range` refer to. Set when the contract has `next` or `follow`. */
  page?: string;
  /** For a page reached by `follow`: the path of the contract that contains `rule`, relative to the main contract. */
  contract?: string;
}

/** A finding together with the data from which its message was built. A `Result` omits the data. */
export type DetailedFinding<C extends Code = Code> = { [K in C]: Finding & { code: K; data: DataOf<K> } }[C];

export interface FindingLocation extends Pick<Finding, 'rule' | 'range'> {
  /** The field's path in the result, such as `cases[2].date`. It is prefixed to the message. */
  path?: string;
  /**
   * The `message` that the contract's author wrote for the rule. It precedes the standard message, except in a warning.
   */
  custom?: string;
}

/** The codes that a contract may list under `allow`. */
export const DOUBT_CODES: string[] = Object.entries<FindingKind>(FINDINGS).flatMap(
  ([code, { severity, mayBeDoubt }]) => (severity === 'doubt' || mayBeDoubt ? code : []),
);

export function finding<C extends Code>(code: C, data: DataOf<C>, place: FindingLocation = {}): DetailedFinding<C> {
  const { rule, range, path, custom } = place;
  const severity = severityOf(code, data);
  const parts = [
    severity !== 'warning' && custom?.trim().replace(/[^.!?]$/, '$&.'),
    path && `${path}:`,
    messageFor(code, data),
    severity === 'doubt' && `If the result is right as it is, add "allow: [${code}]".`,
  ];
  return {
    code,
    severity: severity === 'warning' ? 'warning' : 'error',
    message: parts.filter(Boolean).join(' '),
    ...(rule && { rule }),
    ...(range && { range }),
    data,
  } as DetailedFinding<C>;
}

/** Returns the message from the table, without the field's path or the rule's custom message. */
export function messageFor<C extends Code>(code: C, data: DataOf<C>): string {
  return kindOf(code).message(data);
}

export function severityOf<C extends Code>(code: C, data: DataOf<C>): Severity {
  const { severity } = kindOf(code);
  return typeof severity === 'function' ? severity(data) : severity;
}

export function statusOf({ code, data }: DetailedFinding): Status {
  const { status = 'contract-failed' } = kindOf(code);
  return typeof status === 'function' ? status(data) : status;
}

/**
 * Narrows a finding to one code, which makes its `data` accessible. Always false for the findings of a `Result`, which
 * have no data.
 */
export function hasCode<C extends Code>(found: Finding | undefined, code: C): found is DetailedFinding<C> {
  return found?.code === code && 'data' in found;
}

/**
 * True if the finding is a doubt. If the code's severity depends on the data, a finding without its data is not a
 * doubt.
 */
export function isDoubt({ code, data }: Pick<Finding, 'code'> & { data?: unknown }): boolean {
  if (!DOUBT_CODES.includes(code)) return false;
  const { severity } = FINDINGS[code as Code] as FindingKind<unknown>;
  return typeof severity !== 'function' || (data !== undefined && severity(data) === 'doubt');
}

/** Removes the doubts whose codes are listed in `allow`. */
export function withoutAllowed<T extends Pick<Finding, 'code'>>(findings: readonly T[], allow: readonly string[]): T[] {
  return findings.filter((found) => !(allow.includes(found.code) && isDoubt(found)));
}

export function withoutData(found: Finding): Finding {
  const { data: _data, repeats: _repeats, ...plain } = found as Finding & { data?: unknown; repeats?: unknown };
  return plain;
}

function kindOf<C extends Code>(code: C): FindingKind<DataOf<C>> {
  return FINDINGS[code] as FindingKind<DataOf<C>>;
}
