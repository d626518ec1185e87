// The requests and types for the preview: a page's verdict, findings, text and fields.
import type { CodeAction, Location, Position, Range } from 'vscode-languageserver';
import type { ContractLink, PageParams } from './common';
import type { PageView } from './drawing';

export interface Verdict {
  /** Undefined if the page has no contract and is checked with the defaults. */
  contract?: ContractLink;
  /** The result's status, or `unchecked` if the contract is invalid. */
  status: string;
  passes: boolean;
  expectation: 'none' | 'met' | 'differs';
}

/** True if the user should look at this verdict. A failure that the page's expectation records is intended. */
export function needsAttention({ passes, expectation }: Verdict): boolean {
  return expectation === 'none' ? !passes : expectation === 'differs';
}

export interface PreviewFinding {
  code: string;
  severity: 'error' | 'warning' | 'information';
  message: string;
  range: Range;
  rule?: { name: string; location: Location };
  /** Set if the finding is about another page of the run. */
  elsewhere?: Location;
}

export interface PreviewLine {
  text: string;
  range: Range;
  /** The line's number in the extracted text. A skipped region has `skippedBy` instead. */
  number?: number;
  skippedBy?: string;
}

export interface FieldView {
  name: string;
  /** The page that the field's ranges are in, unless that is the previewed page. */
  uri?: string;
  /** `unread` is for a followed page that the run has not read. */
  state: 'ok' | 'empty' | 'absent' | 'missing' | 'failed' | 'unread';
  message?: string;
  range?: Range;
  values: ValueView[];
  /** The number of values, including the values that are not shown. */
  valueCount?: number;
  /** A template's parts, or an expression's inputs. */
  parts?: FieldView[];
  /** Set only for a group that was found on the page. */
  group?: FieldView[];
  /** Set only for a list. `total` includes the records that are not shown. */
  list?: { columns: string[]; records: RecordView[]; total: number; hasUnreadPages?: boolean };
}

export interface ValueView {
  /** The index among all the field's values. Defaults to the previous value's index plus one. */
  index?: number;
  text: string;
  /** Undefined for a `default` value. */
  range?: Range;
  /** Why this value fails its field or its list. */
  problem?: string;
}

export interface RecordView {
  /** The index in the whole list. */
  index: number;
  uri?: string;
  range: Range;
  /** Why the record fails as a whole. */
  problem?: string;
  /** True if the record represents a followed page that the run has not read. It then has no fields. */
  isUnread?: boolean;
  fields: FieldView[];
}

export interface Preview {
  verdict: Verdict;
  /** The verdicts of the other contracts that claim the page. */
  otherVerdicts: Verdict[];
  isClaimed: boolean;
  /** The contracts that have the page as a fixture. If there are none, all contracts in the workspace. */
  contracts: ContractLink[];
  parser?: { name: string; reason: string };
  encoding?: string;
  /** True for a JSON body, whose values cannot be picked by clicking. */
  isJson: boolean;
  findings: PreviewFinding[];
  lines: PreviewLine[];
  /** The number of lines, including the lines that are not shown. */
  lineCount: number;
  fields: FieldView[];
  /** Set only if the request asked for it and the page could be parsed. */
  page?: PageView;
}

/** A position in the extracted text. Line numbers start at 1, as in the preview. */
export interface TextPosition {
  number: number;
  offset: number;
}

/**
 * A notification from the client that names the previewed page, with `PageParams`, or `{}` for none. If the page is not
 * a fixture, it is analysed with the given contract, or else with the defaults.
 */
export const PREVIEWING_NOTIFICATION = 'htmlContract/previewing';

export interface PreviewRequests {
  'htmlContract/verdicts'(params: PageParams): Verdict[];
  'htmlContract/claims'(params: { uri: string }): ContractLink[];
  /** Returns true if a contract refers to this file, as its base contract or in another way. */
  'htmlContract/isNamed'(params: { uri: string }): boolean;
  'htmlContract/preview'(params: PageParams & { showSkipped?: boolean; page?: { drawn?: string } }): Preview | null;
  'htmlContract/fieldsJson'(params: PageParams): string;
  'htmlContract/proposals'(
    params: PageParams & ({ range: Range } | { from: TextPosition; to: TextPosition }),
  ): CodeAction[];
  'htmlContract/matches'(params: { uri: string; position: Position; pages: string[] }): Location[];
}
