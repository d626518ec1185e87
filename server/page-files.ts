// The file extensions that the editor treats as pages. The build copies this value into the client, which bundles no
// parser.
import { FORMAT_NAMES, INPUT_FORMATS, PAGE_EXTENSIONS } from '../core/parse/input-formats';
import { parsePlainText } from '../core/parse/parse';

export const PAGE_FILES = {
  /** The extensions of all formats. */
  all: PAGE_EXTENSIONS,
  /** The extensions of the formats that have elements to render and click on. */
  drawn: FORMAT_NAMES.map((name) => INPUT_FORMATS[name]).flatMap(({ parse, extensions }) =>
    parse === parsePlainText ? [] : extensions,
  ),
};
