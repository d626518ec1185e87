// Which files the editor takes for pages. The build hands this to the client, which bundles no parser.
import { FORMAT_NAMES, INPUT_FORMATS, PAGE_ENDINGS } from '../core/parse/input-formats';
import { parseLiteral } from '../core/parse/parse';

export const PAGE_FILES = {
  /** The endings of every format. */
  all: PAGE_ENDINGS,
  /** Those of the formats that have elements to draw and to click. */
  drawn: FORMAT_NAMES.map((name) => INPUT_FORMATS[name]).flatMap(({ parse, endings }) =>
    parse === parseLiteral ? [] : endings,
  ),
};
