// The preview: a page's verdict, findings, text and fields.
import type { CodeAction, Location, Position, Range } from 'vscode-languageserver';
import type { ContractLink, PageParams } from './common';
import type { PageView } from './drawing';

export interface Verdict {
  /** Absent under the defaults. */
  contract?: ContractLink;
  /** A result's status, or `unchecked` under an invalid contract. */
  status: string;
  passes: boolean;
  expectation: 'none' | 'met' | 'differs';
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
  /** Also counts the values that are not shown. */
  valueCount?: number;
  /** A template's parts, or an expression's inputs. */
  parts?: FieldView[];
  /** Only for a group that is there. */
  group?: FieldView[];
  /** Only for a list. `total` also counts the records that are not shown. */
  list?: { columns: string[]; records: RecordView[]; total: number; hasUnreadPages?: boolean };
}

export interface ValueView {
  /** Its position among all the field's values. By default, the one after the previous value's. */
  index?: number;
  text: string;
  /** A `default` has no range. */
  range?: Range;
  /** Why this value fails its field or its list. */
  problem?: string;
}

export interface RecordView {
  /** Its position in the whole list. */
  index: number;
  uri?: string;
  range: Range;
  /** Why the record fails as a whole. */
  problem?: string;
  /** The record stands for a followed page that the run has not read, and has no fields. */
  isUnread?: boolean;
  fields: FieldView[];
}

export interface Preview {
  verdict: Verdict;
  /** The verdicts of the other contracts that claim the page. */
  otherVerdicts: Verdict[];
  isClaimed: boolean;
  /** The contracts that claim the page, or else all that could be tried on it. */
  contracts: ContractLink[];
  parser?: { name: string; reason: string };
  encoding?: string;
  findings: PreviewFinding[];
  lines: PreviewLine[];
  /** Also counts the lines that are not shown. */
  lineCount: number;
  fields: FieldView[];
  /** Only if the request asked for it, and the page could be parsed. */
  page?: PageView;
}

/** A place in the extracted text. Lines count from 1, as the preview shows them. */
export interface TextPosition {
  number: number;
  offset: number;
}

/**
 * From the client, with `PageParams` or `{}`: the page in the preview. If no contract claims it, it is analysed under the
 * one that is named, or else the defaults.
 */
export const PREVIEWING = 'htmlContract/previewing';

export interface PreviewRequests {
  'htmlContract/verdicts'(params: PageParams): Verdict[];
  'htmlContract/claims'(params: { uri: string }): ContractLink[];
  /** Whether a contract names this file, as its base or in another way. */
  'htmlContract/isNamed'(params: { uri: string }): boolean;
  'htmlContract/preview'(params: PageParams & { showSkipped?: boolean; page?: { drawn?: string } }): Preview | null;
  'htmlContract/fieldsJson'(params: PageParams): string;
  'htmlContract/proposals'(
    params: PageParams & ({ range: Range } | { from: TextPosition; to: TextPosition }),
  ): CodeAction[];
  'htmlContract/matches'(params: { uri: string; position: Position; pages: string[] }): Location[];
}
