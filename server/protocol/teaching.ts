// Fields from clicks and from pasted values.
import type { FieldPick, Lesson } from '../../assist/teach/lesson';
import type { ContractEdit, Note, PageAndContract, PageParams, ProgressParams } from './common';
import type { FieldView } from './preview';

export type { FieldPick, Lesson };

/** What the clicks of a lesson stand for. */
export interface Alike {
  picks: { name: string; matches: number[]; wider: number; attr: string; attributes: string[] }[];
  list?: { name: string; isNew: boolean };
  /** If true, relative links were picked, and only the user knows the page's address. */
  needsUrl: boolean;
}

/** What a lesson would add to the contract, and how that does on the page and the other fixtures. */
export interface Taught {
  rule: string;
  fields: FieldView[];
  notes: Note[];
  /** Absent without a contract. */
  change?: ContractEdit;
}

export interface TeachingRequests {
  'htmlContract/alike'(params: PageParams & { lesson: Lesson }): Alike;
  'htmlContract/teach'(params: PageParams & { lesson: Lesson }): Taught;
  'htmlContract/learn'(params: PageAndContract & { values: string } & ProgressParams): {
    notes: Note[];
    change?: ContractEdit;
  };
}
