// What `learn` gives. Plain data.
import type { Repair } from '../edits/repair';

export interface LearningProblem {
  /** The page, if it is about one. */
  page?: string;
  /** The field or the value: `items[2].price`. */
  path?: string;
  message: string;
}

export interface Learned extends Omit<Repair, 'title'> {
  /** The whole contract, which gives the values on every page. Absent if there are problems, unless a partial one was asked for. */
  source?: string;
  /** At most one for each field. */
  problems: LearningProblem[];
  warnings: string[];
}
