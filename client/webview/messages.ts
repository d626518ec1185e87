// What passes between the extension and the preview's webview.
import type { Location, Preview, Range, Spotlight, TextPosition } from '../../server/protocol';
import type { FromTeaching, ToTeaching } from './teaching-messages';

export type View = 'page' | 'text' | 'fields';

/** The extension's state of the preview. The webview stores it, so that it survives a reload of the window. */
export interface PreviewState {
  uri: string;
  /** For each page, the contract that the user chose. '' stands for no contract. */
  chosen: Record<string, string>;
  showSkipped: boolean;
}

export type TextSelection = { range: Range } | { from: TextPosition; to: TextPosition };

export type ToPreview =
  | { type: 'preview'; state: PreviewState; preview: Preview | null; problem?: string; isTrusted: boolean }
  /** A `preview` is on its way. With `isOtherPage`, what is shown now belongs to the previous page. */
  | { type: 'busy'; isOtherPage: boolean }
  | { type: 'cursor'; position: Range['start'] }
  | { type: 'matches'; ranges: Range[] }
  | { type: 'spotlight'; spotlight?: Spotlight }
  | { type: 'learn' }
  | ToTeaching;

export interface RevealOptions {
  /** Moves the focus to the editor. */
  takesFocus?: boolean;
  /** Does nothing unless an editor already shows the file. */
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

export function comparePositions(a: Range['start'], b: Range['start']): number {
  return a.line - b.line || a.character - b.character;
}
