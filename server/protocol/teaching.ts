// Fields from clicks and from pasted values.
import type { FieldPick, Lesson } from '../../assist/teach/lesson';
import type { ContractEdit, Note, PageParams, ProgressParams } from './common';
import type { FilePlan } from './plans';
import type { FieldView } from './preview';

export type { FieldPick, Lesson };

/** What the clicks of a lesson stand for. */
export interface Alike {
  picks: { name: string; matches: number[]; wider: number; attr: string; attributes: string[] }[];
  list?: { name: string; isNew: boolean };
  /** If true, relative links were picked, and only the user knows the page's address. */
  needsUrl: boolean;
  /** The link to the list's next page, if the contract and the lesson have no "next" yet. */
  nextLink?: number;
}

/** The types that a pick could have. */
export interface PickType {
  /** The text that the results are of. */
  sample: string;
  readings: { id: string; type: string; result: string; isRival: boolean }[];
  chosen: string;
}

/** What has to follow an edit of a contract, once it is saved. */
export interface Renewal {
  /** The contract whose tests cover the edited one: itself, or the one that follows it. */
  contract: string;
  /** The fixtures whose tests passed before the edit. */
  tests: string[];
  /** The page whose run has to be downloaded again, as it now leads to other pages. */
  toRecord?: string;
  /** The name of a new contract, a page of which is to be shown. */
  detail?: string;
}

/** How new fields get into a contract. A contract that does not exist yet is among the planned files. */
export interface ContractUpdate {
  change?: ContractEdit;
  renewal?: Renewal;
}

/** What a lesson would add to the contract, and how that does on the page and the other fixtures. */
export interface Taught extends Pick<ContractUpdate, 'change'> {
  /** The lines that the contract gains. */
  rule: string;
  /** A sentence on what applying it does. */
  effect: string;
  fields: FieldView[];
  types: (PickType | undefined)[];
  notes: Note[];
}

/** `folder` is where a page without a contract gets one. */
type TeachingParams = PageParams & { folder?: string };

export interface TeachingRequests {
  'htmlContract/alike'(params: PageParams & { lesson: Lesson }): Alike;
  'htmlContract/teach'(params: TeachingParams & { lesson: Lesson }): Taught;
  'htmlContract/planLesson'(params: TeachingParams & { lesson: Lesson }): FilePlan & ContractUpdate;
  /** With `isPartial`, the fields that cannot be learned are left out. `offersRest` says that this would work. */
  'htmlContract/learn'(
    params: TeachingParams & { values: string; isPartial?: boolean } & ProgressParams,
  ): FilePlan & ContractUpdate & { notes: Note[]; offersRest?: boolean };
  'htmlContract/planRenewal'(
    params: Renewal & { env?: Record<string, string> } & ProgressParams,
  ): FilePlan & { hasFailed?: boolean };
}
