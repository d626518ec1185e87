// The findings about a page's bytes, their decoding and parsing.
import { plural, quote } from '../wording';
import type { FindingTable } from './kind';

/** The position of the first byte that is not valid in the encoding. */
export interface BadByte {
  encoding: string;
  byteOffset: number;
  line: number;
}

export type ConverterProblem =
  | { cause: 'failed'; how: string; said?: string }
  | { cause: 'timeout'; seconds: number }
  | { cause: 'too-large'; maxBytes: number }
  | { cause: 'no-output' };

function describeConverterProblem(problem: ConverterProblem): string {
  switch (problem.cause) {
    case 'failed':
      return `${problem.how}${problem.said ? `: ${quote(problem.said, 300)}` : ''}. Try it by hand on the same file.`;
    case 'timeout':
      return `did not finish within ${problem.seconds} s, and was stopped. Raise --timeout if it needs longer.`;
    case 'too-large':
      return `gave more than the limit of ${problem.maxBytes} bytes. Raise input.maxBytes if that is expected.`;
    case 'no-output':
      return 'gave nothing. A command has to read standard input, and write to standard output.';
  }
}

export type CsvProblem =
  | { cause: 'ragged'; expected: number; found: number; isCutOff: boolean }
  | { cause: 'too-many-cells'; limit: number }
  | { cause: 'empty' | 'unclosed-quote' | 'stray-quote' };

function describeCsvProblem(problem: CsvProblem & { line: number }): string {
  switch (problem.cause) {
    case 'ragged':
      return `Expected ${plural(problem.expected, 'cell')} as in the CSV's header, but line ${problem.line} has ${problem.found}. ${
        problem.isCutOff
          ? 'The file seems to be cut off.'
          : 'Look for a missing cell, or a value with the delimiter in it and no quotes around it. If the delimiter was mistaken, set input.delimiter.'
      }`;
    case 'too-many-cells':
      return `The CSV has more than ${problem.limit} rows and cells.`;
    case 'empty':
      return 'Expected a CSV with a header, but the body has no values.';
    case 'unclosed-quote':
      return `A quote in the CSV's row at line ${problem.line} is never closed. The file may be cut off.`;
    case 'stray-quote':
      return `In the CSV's row at line ${problem.line}, a quoted cell goes on after its closing quote. A quote inside it has to be doubled ("").`;
  }
}

interface XmlProblem {
  line: number;
  /** The XML parser's error message. */
  reason: string;
  /** An unescaped `&`, or an entity that XML does not define. */
  reference?: string;
  /** The element that is still open where the body ends. */
  cutOffIn?: string;
}

function describeXmlProblem({ reason, reference, cutOffIn }: XmlProblem): string {
  if (reference === '&') return 'a lone "&" has to be written "&amp;".';
  if (reference) return `${quote(reference)} is not one of XML's entities.`;
  return cutOffIn ? `it ends inside ${quote(cutOffIn)}, so it may be cut off.` : reason.replace(/\.?$/, '.');
}

const FORMAT_DESCRIPTIONS = { html: 'an HTML page', markup: 'HTML or XML', json: 'JSON' };

const badByteMessage = ({ encoding, byteOffset, line }: BadByte): string =>
  `The page is not valid ${encoding} at byte ${byteOffset} (line ${line}).`;

const limitMessage = (problem: string): string => `The page ${problem}. Look for tags that are never closed.`;

export const INPUT_FINDINGS = {
  'too-large': {
    severity: 'error',
    status: 'invalid-input',
    message: ({ maxBytes }: { maxBytes: number }) =>
      `The page is larger than the limit of ${maxBytes} bytes. Raise input.maxBytes if that is expected.`,
  },
  'binary-input': {
    severity: 'error',
    status: 'invalid-input',
    /** `format` is the file format detected from the leading bytes, if any. */
    message: ({ format }: { format?: string }) =>
      `Expected a page, but found ${format ?? 'mostly control characters: binary data, or UTF-16 without a byte order mark. For UTF-16, set input.encoding to utf-16le or utf-16be'}.`,
  },
  'web-archive': {
    severity: 'error',
    status: 'invalid-input',
    message: ({ format }: { format: string }) => `Expected a page, but found ${format}.`,
  },
  'wrong-content-type': {
    severity: 'error',
    status: 'invalid-input',
    /** `format` is the `input.format` that would accept this content type, if any. */
    message: ({ accepted, contentType, format }: { accepted: string[]; contentType: string; format?: string }) =>
      `Expected ${accepted.join(' or ')}, but the content type is ${quote(contentType)}. ${
        format ? `Set "input: { format: ${format} }" to read it as that, or` : 'Set'
      } input.contentType to accept it.`,
  },
  'convert-failed': {
    severity: 'error',
    status: 'invalid-input',
    message: (data: { name: string } & ConverterProblem) =>
      `The converter ${quote(data.name)} ${describeConverterProblem(data)}`,
  },

  'decode-failed': {
    severity: 'error',
    status: 'decode-failed',
    /**
     * `badByte` is unset if the declared encoding was refused before decoding. `isUtf8` is true if the bytes are valid
     * UTF-8.
     */
    message: ({ badByte, isUtf8 }: { badByte?: BadByte; isUtf8: boolean }) => {
      if (!badByte)
        return 'The page declares an encoding that browsers refuse to read. Set input.encoding to its real one.';
      const remedy = isUtf8 ? 'utf-8, which its bytes are valid in' : 'its real encoding, such as windows-1252';
      return `${badByteMessage(badByte)} Set input.encoding to ${remedy}, or input.onDecodeError to replace.`;
    },
  },
  'decode-replaced': {
    severity: 'warning',
    message: (badByte: BadByte) => `${badByteMessage(badByte)} Such bytes were replaced with U+FFFD.`,
  },
  'encoding-suspect': {
    severity: ({ isReadAsUtf8 }: { isReadAsUtf8: boolean }) => (isReadAsUtf8 ? 'warning' : 'error'),
    status: 'decode-failed',
    message: ({ declared, isReadAsUtf8 }: { declared: string; isReadAsUtf8: boolean }) =>
      isReadAsUtf8
        ? `The page declares ${declared}, but its bytes are UTF-8, and were read as that. Set "input.encoding: utf-8" to say so.`
        : `The page declares ${declared}, but its bytes are also valid UTF-8, which gives other characters. Set "input.encoding: utf-8" or "input.encoding: ${declared}".`,
  },

  'json-as-html': {
    severity: 'doubt',
    message: () =>
      'Expected HTML, but found JSON. Read as HTML, its strings lose what looks like a tag, and "&amp;" and runs of spaces change. Check the address, or set "input: { format: json }".',
  },
  'xml-as-html': {
    severity: 'doubt',
    message: () =>
      'Expected HTML, but found a feed or other XML. Read as HTML, <link> loses its text, CDATA is dropped or cut, and <empty/> tags swallow what follows. Check the address, or set "input: { format: xml }".',
  },
  'csv-as-html': {
    severity: 'doubt',
    message: () =>
      'Expected HTML, but found CSV or a like table. Read as HTML, its cells lose what looks like a tag, and "&amp;", tabs and runs of spaces change. Check the address, or set "input: { format: csv }".',
  },

  'wrong-format': {
    severity: 'error',
    status: 'parse-failed',
    message: ({
      expected,
      found,
      start,
    }: {
      expected: string;
      found: keyof typeof FORMAT_DESCRIPTIONS;
      start: string;
    }) =>
      `Expected ${expected} (input.format), but found ${FORMAT_DESCRIPTIONS[found]}: ${quote(start)}. It may be the server's error page. Check the address, or change input.format.`,
  },
  'invalid-xml': {
    severity: 'error',
    status: 'parse-failed',
    message: (problem: XmlProblem) =>
      `The XML is not well formed at line ${problem.line}: ${describeXmlProblem(problem)}`,
  },
  'xml-entity': {
    severity: 'error',
    status: 'parse-failed',
    message: ({ name }: { name: string }) =>
      `The XML declares the entity ${quote(name)}. Entities are never expanded, as they can grow without bound or name a file. If you trust the source, expand them with a converter (input.convert).`,
  },
  'invalid-csv': { severity: 'error', status: 'parse-failed', message: describeCsvProblem },
  'ambiguous-delimiter': {
    severity: 'error',
    status: 'parse-failed',
    message: ({ delimiters }: { delimiters: string[] }) =>
      `The CSV's cells may be separated by ${delimiters.map((each) => JSON.stringify(each)).join(' or by ')}. Set input.delimiter to one of them.`,
  },

  'fast-path-gave-up': {
    severity: 'error',
    status: 'parse-failed',
    message: ({ reason }: { reason: string }) =>
      `The fast parser gave up: ${reason}. Use "parser: auto" to fall back to the spec parser.`,
  },
  'too-many-nodes': {
    severity: 'error',
    status: 'parse-failed',
    message: ({ limit }: { limit: number }) => limitMessage(`makes more than ${limit} nodes`),
  },
  'nesting-too-deep': {
    severity: 'error',
    status: 'parse-failed',
    message: ({ limit }: { limit: number }) => limitMessage(`nests elements more than ${limit} deep`),
  },
  'too-complex': {
    severity: 'error',
    status: 'parse-failed',
    message: ({ cause }: { cause: 'copies' | 'searches' }) =>
      limitMessage(
        cause === 'copies'
          ? 'has too many misnested tags with huge attributes'
          : 'has too many tags inside thousands of open elements',
      ),
  },
} satisfies FindingTable;
