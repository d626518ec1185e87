import type { NewFixture } from '../../project/add-fixture';
import type { FileChange } from '../../project/changes';
import type { FixtureParams, Plan } from '../protocol';

/** A page that is on no disk, and where it is to go. */
export interface PageToAdd {
  page: NewFixture;
  params: FixtureParams;
}

/** A plan with its files' contents, which stay in the server. */
export interface Draft extends Omit<Plan, 'id' | 'files'> {
  changes: FileChange[];
  /** Set if the plan may wait long enough to be made again. */
  source?: PageToAdd;
}
