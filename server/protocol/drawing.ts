// The Page tab: a page as plain data.
import type { Range } from 'vscode-languageserver';
import type { Mark } from './common';

export interface PageView {
  /** Changes with the page's tree. */
  key: string;
  /** Left out if the client has drawn this `key` already. */
  drawing?: Drawing;
  fields: Mark[];
  records: Range[];
  skipped: Range[];
  /** Where the content starts, below the menus. The later ones are for when it is hidden. */
  starts: Range[];
}

/** In a drawing, `asset:3` is the address of the fourth of its `files`. */
export const ASSET_SCHEME = 'asset:';

/** A page as plain data, with nothing in it that runs, loads or leads anywhere. */
export interface Drawing {
  /** In the page's order, each after its parent. */
  nodes: (DrawnElement | (DrawnNode & { text: string }))[];
  /** With the `host` of each that is in a shadow root. Absent for XML and CSV, which are drawn in the editor's colours. */
  styles?: { css: string; host?: number }[];
  files: DrawnFile[];
  /** The page has a folder of assets. */
  hasAssets: boolean;
  /** It names a style sheet that is not saved. */
  lacksSheets: boolean;
  /** Set if it has none but names some: the host of its own address, from which they can be downloaded. */
  downloadFrom?: string;
  /** The page has more than is drawn. */
  isCut: boolean;
}

/** An image or a font. */
export interface DrawnFile {
  /** Empty where its bytes tell. */
  type: string;
  base64: string;
}

export interface DrawnNode {
  parent: number;
  /** For a child of a shadow root, or of its host, whose `parent` is then a slot. */
  shadow?: { host: number; isInRoot: boolean };
}

export interface DrawnElement extends DrawnNode {
  /** Its index among the page's elements. */
  id: number;
  /** What the page calls it. */
  name: string;
  /** What to draw. Absent for a script and the like. */
  tag?: string;
  /** What plain styles draw in its place. */
  plainTag?: string;
  isSvg?: boolean;
  attributes?: [name: string, value: string][];
  /** For an image or a control, which as a `span` is drawn as a box. */
  label?: string;
  /** A `Range` in short, as a page has thousands. */
  range: [line: number, character: number, endLine: number, endCharacter: number];
}
