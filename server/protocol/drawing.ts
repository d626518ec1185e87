// The types for the Page tab.
import type { Range } from 'vscode-languageserver';
import type { Mark } from './common';

export interface PageView {
  /** Identifies the drawing. It changes when the page or its assets change. */
  key: string;
  /** Omitted if the client already has the drawing with this `key`. */
  drawing?: Drawing;
  fields: Mark[];
  records: Range[];
  skipped: Range[];
  /** Where the content starts, below the menus. Later entries are fallbacks if the first is hidden. */
  starts: Range[];
}

/** In a drawing, the URL `asset:3` refers to `files[3]`. */
export const ASSET_SCHEME = 'asset:';

/** A page as plain data for rendering, without scripts, links or external URLs. */
export interface Drawing {
  /** The nodes in document order. A parent always comes before its children. */
  nodes: (DrawnElement | (DrawnNode & { text: string }))[];
  /**
   * The style sheets. `host` is set for a sheet in a shadow root. Undefined for XML and CSV, which use the editor's
   * colours.
   */
  styles?: { css: string; host?: number }[];
  files: DrawnFile[];
  /** True if the page has a folder of saved assets. */
  hasAssets: boolean;
  /** True if the page refers to a style sheet that is not saved. */
  lacksSheets: boolean;
  /**
   * The host name of the page's URL. Set only if the page refers to assets and none are saved, so a download is
   * offered.
   */
  downloadFrom?: string;
  /** True if the page is too large and only its start is included. */
  isTruncated: boolean;
}

/** An image or a font. */
export interface DrawnFile {
  /** The MIME type, or '' if the browser can detect it from the bytes. */
  type: string;
  base64: string;
}

export interface DrawnNode {
  parent: number;
  /** Set for a child of a shadow root, and for a child of a shadow host. In the second case, `parent` is a slot. */
  shadow?: { host: number; isInRoot: boolean };
}

export interface DrawnElement extends DrawnNode {
  /** The element's index among the page's elements. */
  id: number;
  /** The tag name in the page's source. */
  name: string;
  /** The tag to render. Undefined for an element that is not rendered, such as a script. */
  tag?: string;
  /** The tag to render instead when plain styles are on. */
  plainTag?: string;
  isSvg?: boolean;
  attributes?: [name: string, value: string][];
  /** Describes an image or a control. If the element is rendered as a `span`, this text is shown in a box. */
  label?: string;
  /** The source range as a tuple, which is smaller than a `Range`. A page has thousands of elements. */
  range: [line: number, character: number, endLine: number, endCharacter: number];
}
