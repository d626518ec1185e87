import type { FileChange } from '../../project/changes';
import type { Plan } from '../protocol';

/** A plan with its files' contents, which stay in the server. */
export interface Draft extends Omit<Plan, 'id' | 'files'> {
  changes: FileChange[];
}
