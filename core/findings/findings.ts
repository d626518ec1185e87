// The table of findings, and how a finding is made from it. Code reads a finding's `code` and `data`, never its message.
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
  /** Stable: codes are never renamed. */
  code: Code;
  severity: 'error' | 'warning';
  message: string;
  /** The path of the rule in the contract, such as `require[0]`. */
  rule?: string;
  /** Offsets into the decoded page. */
  range?: Range;
  /** Set if the rule fails this many times on the page. `message` and `range` are those of the first failure. */
  count?: number;
  /** Under a contract with `next` or `follow`: the page that it is about, which `range` is in. */
  page?: string;
  /** For a page that `follow` led to: the contract that `rule` is in, relative to the first one. */
  contract?: string;
}

/** A finding with the data that its message was made from. A `Result` leaves the data out. */
export type DetailedFinding<C extends Code = Code> = { [K in C]: Finding & { code: K; data: DataOf<K> } }[C];

export interface Place extends Pick<Finding, 'rule' | 'range'> {
  /** The field's place in the result, such as `cases[2].date`. The message starts with it. */
  path?: string;
  /** The rule's own `message`, which is said first. */
  custom?: string;
}

/** The codes that `allow` takes. */
export const DOUBT_CODES: string[] = Object.entries<FindingKind>(FINDINGS).flatMap(
  ([code, { severity, mayBeDoubt }]) => (severity === 'doubt' || mayBeDoubt ? code : []),
);

export function finding<C extends Code>(code: C, data: DataOf<C>, place: Place = {}): DetailedFinding<C> {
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

/** The table's message alone, without the field's path or the rule's own message. */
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

/** Narrows a finding to one code, and so gives its data. The findings of a `Result` have none, and never match. */
export function hasCode<C extends Code>(found: Finding | undefined, code: C): found is DetailedFinding<C> {
  return found?.code === code && 'data' in found;
}

/** A code whose severity depends on its data is a doubt only where that data is at hand and says so. */
export function isDoubt({ code, data }: Pick<Finding, 'code'> & { data?: unknown }): boolean {
  if (!DOUBT_CODES.includes(code)) return false;
  const { severity } = FINDINGS[code as Code] as FindingKind<unknown>;
  return typeof severity !== 'function' || (data !== undefined && severity(data) === 'doubt');
}

/** Leaves out the doubts that the contract's author has looked at. */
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
