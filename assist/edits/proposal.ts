import type { Analysis, Given } from '../../core/analyse';
import type { Edit } from '../../core/contract/contract-error';

/** A page, analysed under the contract with `mapped: true`. */
export interface Sample {
  name: string;
  analysis: Analysis;
  given: Given;
}

export interface Proposal {
  kind: 'require' | 'skip' | 'root' | 'reject' | 'empty' | 'field' | 'records' | 'table' | 'fix';
  title: string;
  /** Of the contract's source. */
  edits: Edit[];
}
