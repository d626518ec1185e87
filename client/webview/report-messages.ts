// The messages between the extension and the report's webview.
import type { Location, Report } from '../../server/protocol';

/** `actions` are the labels of the buttons below the summary. */
export type ToReport = { report: Report; actions: string[] };

export type FromReport =
  | { type: 'ready' }
  | { type: 'reveal'; location: Location }
  | { type: 'act'; label: string }
  | { type: 'fix' | 'show'; section: number; item: number };
