// Chooses a parser for an HTML page, and builds documents for input without markup.
import { decodeHTML } from 'entities/decode';
import { html } from 'parse5';
import { devDependencies, version } from '../../package.json';
import { Refusal } from '../errors';
import { finding } from '../findings/findings';
import type { ParserInfo } from '../result';
import { normalizeNewlines } from './characters';
import { FastPathBailout, parseFast } from './fast';
import { parseBySpec } from './spec';
import { Document, type Element, insert, type Parent, Text } from './tree';

export const PARSER_CHOICES = ['auto', 'fast', 'spec'] as const;
export type ParserChoice = (typeof PARSER_CHOICES)[number];

export interface ParseOptions {
  parser: ParserChoice;
  /** If true, as in a browser, the content of `<noscript>` is raw text. */
  scripting: boolean;
  /** The CSV delimiter, if the contract sets one. */
  delimiter?: string;
  /** False if the caller knows that the source has no NUL character. */
  mayContainNul?: boolean;
  /** Called before each parser starts, so that the result names the parser even if parsing throws. */
  onParserStart?: (parser: ParserInfo) => void;
}

const NO_ATTRIBUTES: Element['tag'] = { attrs: [] };

const VERSIONS = {
  plain: version,
  fast: `html-contract ${version}, parse5 ${devDependencies.parse5}`,
  spec: `parse5 ${devDependencies.parse5}`,
};

/** Parses HTML. Throws a `Refusal` if a limit is exceeded, or if the fast path is forced and gives up. */
export function parse(
  source: string,
  { parser, scripting, mayContainNul = true, onParserStart }: ParseOptions,
): Document {
  const reportParser = (name: ParserInfo['name'], reason: string): void =>
    onParserStart?.({ name, version: VERSIONS[name], reason });
  if (!source.includes('<')) {
    reportParser('plain', 'the input has no markup');
    return plainDocument(source, false);
  }
  if (parser === 'spec') {
    reportParser('spec', 'requested');
    return parseBySpec(source, scripting);
  }
  try {
    reportParser('fast', parser === 'fast' ? 'requested' : 'default');
    return parseFast(source, scripting, mayContainNul);
  } catch (error) {
    if (!(error instanceof FastPathBailout)) throw error;
    if (parser === 'fast') {
      const range = { start: error.offset, end: error.offset + 1 };
      throw new Refusal(finding('fast-path-gave-up', { reason: error.message }, { rule: 'parser', range }));
    }
    reportParser('spec', error.message);
    return parseBySpec(source, scripting);
  }
}

/** Builds a document whose body contains the source as plain text. */
export function parsePlainText(source: string): Document {
  return plainDocument(source, true);
}

/** Adds `html`, `head` and `body` to an empty document, so that selectors match as in a browser. Returns the body. */
export function appendImpliedBody(document: Document): Element {
  const root = appendImplied(document, document, 'html', 0);
  appendImplied(document, root, 'head', 0);
  return appendImplied(document, root, 'body', 0);
}

/** Adds an HTML element that has no tags in the source. */
export function appendImplied(document: Document, parent: Parent, name: string, start: number): Element {
  const element = document.createElement(name, html.NS.HTML, NO_ATTRIBUTES, start);
  insert(parent, element);
  return element;
}

function plainDocument(source: string, isLiteral: boolean): Document {
  const document = new Document(source);
  const body = appendImpliedBody(document);
  document.isPlain = true;
  for (const { 0: run, index } of source.matchAll(/[^\0]+/g)) {
    const text = normalizeNewlines(run);
    insert(body, new Text(isLiteral ? text : decodeHTML(text), index, index + run.length, isLiteral));
  }
  return document;
}
