// The result of `learn`, as plain data.
import type { Repair } from '../edits/repair';

export interface LearningProblem {
  /** The name of the page, if the problem concerns one page. */
  page?: string;
  /** The path of the field or value, such as `items[2].price`. */
  path?: string;
  message: string;
}

export interface LearnResult extends Omit<Repair, 'title'> {
  /**
   * The source of the whole contract, which produces the values on every page. Absent if there are problems, unless a
   * partial contract was requested.
   */
  source?: string;
  /** At most one problem for each field. */
  problems: LearningProblem[];
  warnings: string[];
}
