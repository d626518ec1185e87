// The schema of `input`, which says which bodies a contract accepts and how they are decoded.
import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import * as z from 'zod/mini';
import { FORMAT_NAMES, INPUT_FORMATS } from '../parse/input-formats';
import { quote } from '../wording';
import { checkedString, defaulted, oneOrMore, optional } from './schema-parts';

const encoding = checkedString((label) => {
  const name = label === 'auto' ? label : normalizeEncoding(label);
  if (name && name !== 'replacement') return undefined;
  return `${quote(label)} is not a known encoding. Use auto, or a WHATWG label such as utf-8 or windows-1252.`;
}).check(z.meta({ examples: ['auto', 'utf-8', 'windows-1252', 'shift_jis'] }));

const converterName = checkedString((name) =>
  /^\w[\w.-]*$/.test(name)
    ? undefined
    : `${quote(name)} is not a name such as pdf. A contract cannot hold a command: give that with --converter NAME=COMMAND.`,
);

const delimiter = checkedString((value) =>
  /^[^"\r\n]$/.test(value)
    ? undefined
    : 'A delimiter is one character, and no quote or line break. Write a tab as "\\t".',
).check(z.meta({ examples: [',', ';', '|'] }));

export const input = z
  .strictObject({
    format: defaulted(
      z.enum(FORMAT_NAMES),
      'html',
      `What the body is. ${FORMAT_NAMES.map((name) => `\`${name}\`: ${INPUT_FORMATS[name].summary}.`).join(' ')}`,
    ),
    convert: optional(
      converterName,
      'The name of a converter that the body goes through first, as for a PDF. `--converter NAME=COMMAND` gives its command.',
    ),
    delimiter: optional(
      delimiter,
      'The character that separates the cells with `format: csv`. By default, it is detected from the first rows.',
    ),
    encoding: defaulted(
      encoding,
      'auto',
      '`auto` detects the encoding. A WHATWG label such as `utf-8` forces that encoding.',
    ),
    onDecodeError: defaulted(
      z.enum(['fail', 'replace']),
      'fail',
      '`replace` substitutes U+FFFD for invalid bytes and continues, with a warning.',
    ),
    maxBytes: defaulted(
      z.int().check(z.minimum(1)),
      33_554_432,
      'The maximum size of a page. A larger page gets the status `invalid-input`.',
    ),
    contentType: optional(
      oneOrMore(z.string()),
      'The accepted content types: by default, those of `format`. Checked when the type is known, as for a download.',
    ),
  })
  .check(
    z.refine(({ format, delimiter: stated }) => stated === undefined || format === 'csv', {
      path: ['delimiter'],
      error: '"delimiter" needs "format: csv".',
    }),
  );
