// What passes between the extension and the preview while the user clicks or pastes values.
import type { Alike, Lesson, Note, Taught } from '../../server/protocol';

export type ToTeaching =
  | { type: 'lesson'; serial: number; alike?: Alike; taught?: Taught; problem?: string }
  | { type: 'applied' }
  /** Brings the Page tab to the front. */
  | { type: 'point' }
  /** With `offersRest`, some of the values could be learned without the others. */
  | { type: 'learned'; notes: Note[]; offersRest?: boolean }
  /** Applying or learning has ended, in whatever way. */
  | { type: 'idle' };

export type FromTeaching =
  | { type: 'teach'; lesson: Lesson; serial: number }
  | { type: 'apply'; lesson: Lesson }
  | { type: 'learn'; values: string; isPartial?: boolean };
