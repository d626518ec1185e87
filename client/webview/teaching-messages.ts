// The messages between the extension and the preview while the user clicks on values or pastes them.
import type { PickMatches, Lesson, Note, LessonResult } from '../../server/protocol';

export type ToAuthoringView =
  | { type: 'lesson'; serial: number; alike?: PickMatches; taught?: LessonResult; problem?: string }
  | { type: 'applied' }
  /** Switches to the Page tab. */
  | { type: 'point' }
  /** If `offersRest` is true, some values could not be learned, but the remaining values could. */
  | { type: 'learned'; notes: Note[]; offersRest?: boolean }
  /** Applying or learning has ended, whether it succeeded, failed or was cancelled. */
  | { type: 'idle' };

export type FromAuthoringView =
  | { type: 'teach'; lesson: Lesson; serial: number }
  | { type: 'apply'; lesson: Lesson }
  | { type: 'learn'; values: string; isPartial?: boolean };
