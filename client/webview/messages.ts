// What passes between the extension and its webviews.
import type { Location, Preview, Range, Report, Spotlight, TextPosition } from '../../server/protocol';
import type { FromTeaching, ToTeaching } from './teaching-messages';

export type View = 'page' | 'text' | 'fields';

/** What the extension decides, and the preview keeps for it across a reload. */
export interface PreviewState {
  uri: string;
  /** For each page, the contract that the user chose. '' is none. */
  chosen: Record<string, string>;
  showSkipped: boolean;
}

export type TextSelection = { range: Range } | { from: TextPosition; to: TextPosition };

export type ToPreview =
  | { type: 'preview'; state: PreviewState; preview: Preview | null; problem?: string; isTrusted: boolean }
  | { type: 'cursor'; position: Range['start'] }
  | { type: 'matches'; ranges: Range[] }
  | { type: 'spotlight'; spotlight?: Spotlight }
  | { type: 'learn' }
  | ToTeaching;

export interface RevealOptions {
  /** The keyboard goes to the editor. */
  takesFocus?: boolean;
  /** No editor is opened for it. */
  ifVisible?: boolean;
}

export type FromPreview =
  | { type: 'ready' | 'view'; view: View }
  | ({ type: 'reveal'; location: Location } & RevealOptions)
  | { type: 'propose'; selection: TextSelection }
  | { type: 'choose'; contract: string }
  | { type: 'showSkipped'; isOn: boolean }
  | FromTeaching
  | { type: 'copyJson' }
  | { type: 'openContract' }
  | { type: 'command'; command: 'createContract' | 'generateTest' | 'explain' | 'downloadAssets' };

export type Post = (message: FromPreview) => void;

export type ToReport = { report: Report };

export type FromReport =
  | { type: 'ready' }
  | { type: 'reveal'; location: Location }
  | { type: 'act' }
  | { type: 'fix' | 'show'; section: number; item: number };

export function comparePositions(a: Range['start'], b: Range['start']): number {
  return a.line - b.line || a.character - b.character;
}
