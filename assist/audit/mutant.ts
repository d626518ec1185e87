import type { Analysis } from '../../core/analyse';
import type { Edit } from '../../core/contract/contract-error';
import type { Config } from '../../core/contract/schema';
import type { PageText } from '../../core/text/page-text';
import type { Remedy } from '../edits/trial';

export type MutantKind =
  | 'error-page'
  | 'shell'
  | 'drop-main'
  | 'rename-main'
  | 'cut-off'
  | 'rename-classes'
  | 'unclosed-skip'
  | 'swap-columns'
  | 'decoy'
  | 'lose-records';

/** One way of damaging a page. */
export interface Mutation {
  kind: MutantKind;
  description: string;
  /** Of the page's source. */
  edits: Edit[];
  /** The page says other things now, so its text is right to differ, and only the fields can be wrong. */
  changesText?: boolean;
  /** The damaged page could be a true one; only an earlier run tells it apart. */
  isPlausible?: boolean;
  /** What to try before the general rules. */
  remedies?: Remedy[];
}

/** A passing fixture. */
export interface Original {
  analysis: Analysis;
  page: PageText;
  config: Config;
}
