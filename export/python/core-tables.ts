// Supplies the core's constants as the values of the names that module/tables.py declares.
import { finding } from '../../core/findings/findings';
import { SIGN_FINDINGS } from '../../core/findings/page';
import { CONTROL_SAMPLE, HEADER_VALUE, MAX_CONTROL_SHARE, SIGNATURES } from '../../core/parse/input/accept';
import { MARKUP, SNIFFED_BYTES } from '../../core/parse/input/decode';
import * as formats from '../../core/parse/input/formats';
import { FORMAT_NAMES, INPUT_FORMATS } from '../../core/parse/input-formats';
import { MAX_DEPTH, MAX_NODES, MIN_NODE_LIMIT } from '../../core/parse/limits';
import { EXIT_CODES } from '../../core/status';
import {
  BLOCK_ELEMENTS,
  HEADINGS,
  OPTIONAL_END_TAGS,
  PREFORMATTED_ELEMENTS,
  SKIPPED_ELEMENTS,
  VOID_ELEMENTS,
} from '../../core/parse/element-names';
import * as url from '../../core/url';
import { MAX_FRAME_PAGE_TEXT } from '../../core/verdict/completeness';
import * as redirects from '../../core/verdict/redirects';
import * as shortPage from '../../core/verdict/short-page';
import * as signs from '../../core/verdict/signs';
import * as walls from '../../core/verdict/walls';
import { COLLAPSIBLE, INVISIBLE, ONLY_JOINERS } from '../../core/whitespace';
import { version } from '../../package.json';
import { ruleValue } from './contract-value';
import { PythonCall, type PythonValue } from './literal';
import { translatePattern } from './pattern';

type PythonConstants = Record<string, PythonValue>;

/** The doubts that the module reports itself. If it suspects any other doubt, it fails with `unsupported-page`. */
const DOUBTS = ['json-as-html', 'xml-as-html', 'undecodable-text'] as const;

function mapValues<T>(constants: Record<string, T>, convert: (constant: T) => PythonValue): PythonConstants {
  return Object.fromEntries(Object.entries(constants).map(([name, constant]) => [name, convert(constant)]));
}

/** Translates the numbers, regular expressions and selectors that a TypeScript module exports. */
function constantsOf(exports: object, options?: { keepsGroups: boolean }): PythonConstants {
  return Object.fromEntries(
    Object.entries(exports).flatMap(([name, value]): [string, PythonValue][] => {
      if (typeof value === 'number') return [[name, value]];
      if (value instanceof RegExp) return [[name, translatePattern(value, options)]];
      return typeof value === 'string' ? [[name, ruleValue({ select: value }, shortPage.RULE)]] : [];
    }),
  );
}

function patternTable(entries: [RegExp, string][]): PythonValue {
  return new Map(entries.map(([pattern, what]) => [translatePattern(pattern), what]));
}

export function coreTables(): PythonConstants {
  const { ARCHIVES, FEED_ROOTS, HTML_TAGS, TYPICAL_HTML_TAGS, XSSI_PREFIX: _, ...formatConstants } = formats;
  const { UNKNOWN_URL, ...redirectConstants } = redirects;
  const { REDACTED, ...secretPatterns } = url;
  return {
    VERSION: version,
    EXIT_CODES: new Map(Object.entries(EXIT_CODES)),
    SIGNATURES: patternTable(SIGNATURES),
    FORMAT_OF_TYPE: new Map(
      FORMAT_NAMES.filter((format) => format !== 'html').flatMap((format) =>
        INPUT_FORMATS[format].mediaTypes.map((type): [string, string] => [type, format]),
      ),
    ),
    ARCHIVES: patternTable(ARCHIVES),
    DOUBT_MESSAGES: new Map(DOUBTS.map((code) => [code, finding(code, {}).message])),
    WORDINGS: new Map(signs.WORDINGS.map(({ code, pattern }) => [code, translatePattern(pattern)])),
    SIGN_MESSAGES: new Map(
      Object.entries(SIGN_FINDINGS).map(([code, { message }]) => [code, message({ evidence: '{}' })]),
    ),
    CONTROL_SAMPLE,
    MAX_CONTROL_SHARE,
    SNIFFED_BYTES,
    MAX_FRAME_PAGE_TEXT,
    MAX_DEPTH,
    MAX_NODES,
    MIN_NODE_LIMIT,
    UNKNOWN_URL,
    REDACTED,
    ...mapValues(
      {
        SKIPPED: SKIPPED_ELEMENTS,
        BLOCKS: BLOCK_ELEMENTS,
        PREFORMATTED: PREFORMATTED_ELEMENTS,
        HEADINGS,
        VOID_ELEMENTS,
        OPTIONAL_END_TAGS,
        FEED_ROOTS,
        HTML_TAGS,
        TYPICAL_HTML_TAGS,
      },
      (names) => new PythonCall('names', [[...names].join(' ')]),
    ),
    ...mapValues({ HEADER_VALUE, MARKUP, INVISIBLE, COLLAPSIBLE, ONLY_JOINERS, SCRIPT_SPACE: /\s/ }, translatePattern),
    ...constantsOf(secretPatterns, { keepsGroups: true }),
    ...constantsOf({ ...formatConstants, ...shortPage, ...redirectConstants, ...walls, ...signs }),
  };
}
