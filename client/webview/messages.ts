// What passes between the extension and its webviews.
import type {
  Alike,
  Lesson,
  Location,
  Note,
  Preview,
  Range,
  Report,
  Spotlight,
  Taught,
  TextPlace,
} from '../../server/protocol';

export type View = 'page' | 'text' | 'fields';

/** What the extension decides, and the preview keeps for it across a reload. */
export interface PreviewState {
  uri: string;
  /** For each page, the contract that the user chose. '' is none. */
  chosen: Record<string, string>;
  showSkipped: boolean;
}

export type Picked = { range: Range } | { from: TextPlace; to: TextPlace };

export type ToPreview =
  | { type: 'preview'; state: PreviewState; preview: Preview | null; problem?: string }
  | { type: 'cursor'; position: Range['start'] }
  | { type: 'matches'; ranges: Range[] }
  | { type: 'spotlight'; spotlight?: Spotlight }
  | { type: 'lesson'; serial: number; alike?: Alike; taught?: Taught; problem?: string }
  | { type: 'applied' }
  | { type: 'learn' }
  | { type: 'learned'; notes: Note[] }
  /** Applying or learning has ended, in whatever way. */
  | { type: 'idle' };

export type FromPreview =
  | { type: 'ready' | 'view'; view: View }
  | { type: 'reveal'; location: Location; takesFocus: boolean; ifVisible?: boolean }
  | { type: 'propose'; picked: Picked }
  | { type: 'choose'; contract: string }
  | { type: 'showSkipped'; isOn: boolean }
  | { type: 'teach'; lesson: Lesson; serial: number }
  | { type: 'apply'; lesson: Lesson }
  | { type: 'learn'; values: string }
  | { type: 'copyJson' }
  | { type: 'openContract' }
  | { type: 'run'; command: 'createContract' | 'generateTest' | 'explain' };

export type Post = (message: FromPreview) => void;

export type ToReport = { report: Report };

export type FromReport =
  | { type: 'ready' }
  | { type: 'reveal'; location: Location }
  | { type: 'act' }
  | { type: 'fix' | 'show'; section: number; item: number };
