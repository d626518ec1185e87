// The messages between the extension and the preview's webview.
import type { Location, Preview, Range, Spotlight, TextPosition } from '../../server/protocol';
import type { FromAuthoringView, ToAuthoringView } from './teaching-messages';

export type View = 'page' | 'text' | 'fields';

/** The preview's state in the extension. The webview stores a copy, so that the state survives a window reload. */
export interface PreviewState {
  uri: string;
  /** For each page, the contract that the user chose. '' stands for no contract. */
  chosen: Record<string, string>;
  showSkipped: boolean;
}

export type TextSelection = { range: Range } | { from: TextPosition; to: TextPosition };

export type ToPreview =
  | { type: 'preview'; state: PreviewState; preview: Preview | null; problem?: string; isTrusted: boolean }
  /** A `preview` message will follow. If `isOtherPage` is true, the current content belongs to the previous page. */
  | { type: 'busy'; isOtherPage: boolean }
  | { type: 'cursor'; position: Range['start'] }
  | { type: 'matches'; ranges: Range[] }
  | { type: 'spotlight'; spotlight?: Spotlight }
  | { type: 'learn' }
  | ToAuthoringView;

export interface RevealOptions {
  /** If true, the focus moves to the editor. */
  takesFocus?: boolean;
  /** If true, nothing happens unless an editor already shows the file. */
  ifVisible?: boolean;
}

export type FromPreview =
  | { type: 'ready' | 'view'; view: View }
  | ({ type: 'reveal'; location: Location } & RevealOptions)
  | { type: 'propose'; selection: TextSelection }
  | { type: 'choose'; contract: string }
  | { type: 'showSkipped'; isOn: boolean }
  | FromAuthoringView
  | { type: 'copyJson' }
  | { type: 'openContract' }
  | { type: 'command'; command: 'createContract' | 'generateTest' | 'explain' | 'downloadAssets' };

export type Post = (message: FromPreview) => void;

export function comparePositions(a: Range['start'], b: Range['start']): number {
  return a.line - b.line || a.character - b.character;
}
