// The keys of `input`: which bytes a contract accepts, and how they are read.
import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import * as z from 'zod/mini';
import { quote } from '../wording';
import { checkedString, defaulted, oneOrMore, optional } from './schema-parts';

const encoding = checkedString((label) => {
  const name = label === 'auto' ? label : normalizeEncoding(label);
  if (name && name !== 'replacement') return undefined;
  return `${quote(label)} is not a known encoding. Use auto, or a WHATWG label such as utf-8 or windows-1252.`;
}).check(z.meta({ examples: ['auto', 'utf-8', 'windows-1252', 'shift_jis'] }));

/** Servers often give JSON the type of a page, or of plain text. */
export const CONTENT_TYPES = {
  html: ['text/html', 'application/xhtml+xml'],
  json: [
    'application/json',
    '+json',
    'text/json',
    'text/javascript',
    'application/javascript',
    'text/plain',
    'text/html',
  ],
};

export const input = z.strictObject({
  format: defaulted(
    z.enum(['html', 'json']),
    'html',
    '`json` reads the whole body as JSON. Fields are then paths in it.',
  ),
  encoding: defaulted(encoding, 'auto', 'A WHATWG encoding label, used as stated with no sniffing; or `auto`.'),
  onDecodeError: defaulted(z.enum(['fail', 'replace']), 'fail', '`replace` goes on past bad bytes, with a warning.'),
  maxBytes: defaulted(z.int().check(z.minimum(1)), 33_554_432, 'A larger page is `invalid-input`.'),
  contentType: optional(
    oneOrMore(z.string()),
    'The accepted content types: by default, those of `format`. Checked when the type is known, as for a download.',
  ),
});
