// The core's own constants, for the names that module/tables.py declares.
import { CONTROL_SAMPLE, MAX_CONTROL_SHARE, SIGNATURES } from '../../core/parse/input/accept';
import { SNIFFED_BYTES } from '../../core/parse/input/decode';
import { MAX_DEPTH, MAX_NODES, MIN_NODE_LIMIT } from '../../core/parse/limits';
import { EXIT_CODES } from '../../core/result';
import { BLOCKS, HEADINGS, OPTIONAL_END_TAGS, PREFORMATTED, SKIPPED, VOID_ELEMENTS } from '../../core/text/defaults';
import { COLLAPSIBLE, INVISIBLE, ONLY_JOINERS } from '../../core/whitespace';
import {
  CHALLENGE_MARKUP,
  MAX_ERROR_PAGE_TEXT,
  MAX_SHELL_TEXT,
  MOUNT_POINTS,
  PLACEHOLDER,
  RUNNING_SCRIPTS,
  TITLE_SEPARATOR,
  WORDINGS,
} from '../../core/verdict/signs';
import { version } from '../../package.json';
import { ruleValue } from './contract-value';
import { Call, type PythonValue } from './literal';
import { translatePattern } from './pattern';

type Tables = Record<string, PythonValue>;

function each<T>(constants: Record<string, T>, convert: (constant: T) => PythonValue): Tables {
  return Object.fromEntries(Object.entries(constants).map(([name, constant]) => [name, convert(constant)]));
}

export function coreTables(): Tables {
  return {
    VERSION: version,
    EXIT_CODES: new Map(Object.entries(EXIT_CODES)),
    SIGNATURES: new Map(SIGNATURES.map(([signature, what]) => [translatePattern(signature), what])),
    WORDINGS: new Map(WORDINGS.map(({ kind, pattern }) => [kind, translatePattern(pattern)])),
    CONTROL_SAMPLE,
    MAX_CONTROL_SHARE,
    SNIFFED_BYTES,
    MAX_DEPTH,
    MAX_NODES,
    MIN_NODE_LIMIT,
    MAX_ERROR_PAGE_TEXT,
    MAX_SHELL_TEXT,
    ...each(
      { SKIPPED, BLOCKS, PREFORMATTED, HEADINGS, VOID_ELEMENTS, OPTIONAL_END_TAGS },
      (names) => new Call('names', [[...names].join(' ')]),
    ),
    ...each(
      { INVISIBLE, COLLAPSIBLE, ONLY_JOINERS, SCRIPT_SPACE: /\s/, TITLE_SEPARATOR, PLACEHOLDER },
      translatePattern,
    ),
    ...each({ CHALLENGE_MARKUP, MOUNT_POINTS, RUNNING_SCRIPTS }, (select) => ruleValue({ select }, 'builtInSigns')),
  };
}
