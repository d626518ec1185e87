import type { Fields } from '../core/result';
import type { Status } from '../core/status';

/** The part of a result that an expectation records. Nothing in it varies between machines or parsers. */
export interface Outcome {
  status: Status;
  /** The codes of the error findings, sorted and unique. Warnings are left out, so a new one breaks no test. */
  errors: string[];
  text: string[];
  fields: Fields;
}
