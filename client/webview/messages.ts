// What passes between the extension and its webviews.
import type { Location, Preview, Range, Report, TextPlace } from '../../server/protocol';

/** What the preview keeps across a reload. */
export interface PreviewState {
  uri: string;
  contract?: string;
  showSkipped: boolean;
}

export type Picked = { range: Range } | { from: TextPlace; to: TextPlace };

export type ToPreview =
  | { type: 'preview'; state: PreviewState; preview: Preview | null; problem?: string }
  | { type: 'cursor'; position: Range['start'] };

export type FromPreview =
  | { type: 'ready' }
  | { type: 'reveal'; location: Location; takesFocus: boolean }
  | { type: 'propose'; picked: Picked }
  | { type: 'choose'; choice: Partial<PreviewState> }
  | { type: 'copyJson' }
  | { type: 'openContract' }
  | { type: 'run'; command: 'createContract' | 'generateTest' | 'explain' };

export type ToReport = { report: Report };

export type FromReport =
  | { type: 'ready' }
  | { type: 'reveal'; location: Location }
  | { type: 'act' }
  | { type: 'fix'; section: number; item: number };
