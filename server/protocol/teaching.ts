// The requests and types for adding fields from clicks or from pasted values.
import type { FieldPick, Lesson } from '../../assist/teach/lesson';
import type { ContractEdit, Note, PageParams, ProgressParams } from './common';
import type { PendingWrite } from './writes';
import type { FieldView } from './preview';

export type { FieldPick, Lesson };

/** For each pick (the clicks for one field), the similar elements that the field would match. */
export interface PickMatches {
  picks: { name: string; matches: number[]; wider: number; attr: string; attributes: string[] }[];
  list?: { name: string; isNew: boolean };
  /** If true, relative links were picked, and only the user knows the page's address. */
  needsUrl: boolean;
  /** The element id of the link to the list's next page, unless the contract or the lesson already has a `next`. */
  nextLink?: number;
}

/** The types that a picked field could have. */
export interface PickType {
  /** The sample text that each `result` was parsed from. */
  sample: string;
  readings: { id: string; type: string; result: string; isRival: boolean }[];
  chosen: string;
}

/** The tests and recordings to update after an edited contract is saved. */
export interface Renewal {
  /** The contract whose tests cover the edit: the edited contract itself, or the contract that follows links to it. */
  contract: string;
  /** The fixtures whose tests passed before the edit. */
  tests: string[];
  /** The page whose run must be downloaded again, because it now leads to other pages. */
  toRecord?: string;
  /** The name of a new contract for followed pages. One of those pages is opened afterwards. */
  detail?: string;
}

/** The edit that adds new fields. If the contract does not exist yet, it is one of the prepared files instead. */
export interface ContractUpdate {
  change?: ContractEdit;
  renewal?: Renewal;
}

/** What a lesson would add to the contract, and the result on the page and the other fixtures. */
export interface LessonResult extends Pick<ContractUpdate, 'change'> {
  /** The lines that would be added to the contract. */
  rule: string;
  /** A sentence that says what Apply will do. */
  effect: string;
  fields: FieldView[];
  types: (PickType | undefined)[];
  notes: Note[];
}

/** If the page has no contract, a new one is created in `folder`. */
type TeachingParams = PageParams & { folder?: string };

export interface TeachingRequests {
  'htmlContract/alike'(params: PageParams & { lesson: Lesson }): PickMatches;
  'htmlContract/teach'(params: TeachingParams & { lesson: Lesson }): LessonResult;
  'htmlContract/prepareLesson'(params: TeachingParams & { lesson: Lesson }): PendingWrite & ContractUpdate;
  /**
   * If `isPartial` is true, fields that cannot be learned are omitted. `offersRest` says that such a request would
   * succeed.
   */
  'htmlContract/learn'(
    params: TeachingParams & { values: string; isPartial?: boolean } & ProgressParams,
  ): PendingWrite & ContractUpdate & { notes: Note[]; offersRest?: boolean };
  'htmlContract/prepareRenewal'(
    params: Renewal & { env?: Record<string, string> } & ProgressParams,
  ): PendingWrite & { hasFailed?: boolean };
}
