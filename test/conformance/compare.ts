import { decodeHTML } from 'entities/decode';
import { FastPathBailout, parseFast } from '../../core/parse/fast';
import { parseBySpec } from '../../core/parse/spec';
import { descendantsOf, type Document } from '../../core/parse/tree';
import { allNodes, dumpOurs, dumpReference } from './trees';

/**
 * Compares the trees of the fast parser and the spec parser with parse5's tree. Also checks that the two parsers'
 * source ranges are equal and correct.
 */
export function compare(source: string, scripting = true): { difference?: string; gaveUp?: string } {
  const reference = dumpReference(source, scripting);
  const differs = (path: string, document: Document) =>
    firstDifference(
      `${path} tree`,
      `${reference.mode}\n${reference.tree}`,
      `${document.mode}\n${dumpOurs(document)}`,
    ) ??
    wrongRange(path, document) ??
    wrongOrder(path, document);
  const spec = parseBySpec(source, scripting);
  const specDifference = differs('spec', spec);
  if (specDifference) return { difference: specDifference };
  try {
    const fast = parseFast(source, scripting);
    return { difference: differs('fast', fast) ?? firstDifference('ranges', ranges(spec), ranges(fast)) };
  } catch (error) {
    if (error instanceof FastPathBailout) return { gaveUp: error.message };
    throw error;
  }
}

function firstDifference(what: string, expected: string, actual: string) {
  if (expected === actual) return undefined;
  const [expectedLines, actualLines] = [expected.split('\n'), actual.split('\n')];
  const index = expectedLines.findIndex((line, at) => line !== actualLines[at]);
  return `${what}: expected ${JSON.stringify(expectedLines.at(index))}, got ${JSON.stringify(actualLines.at(index))}`;
}

/**
 * Lists the ranges of all nodes except text. Dropped markup such as `</>` splits a text node in only one of the
 * parsers, so `wrongRange` checks text nodes instead.
 */
function ranges(document: Document) {
  return allNodes(document)
    .filter(({ kind }) => kind !== 'text')
    .map((node) => `${node.name ?? node.kind} ${node.start} ${node.startTagEnd} ${node.endTagStart} ${node.end}`)
    .join('\n');
}

/** The tree builder lists the elements as it makes them, unless it knows that their order is another. */
function wrongOrder(path: string, document: Document) {
  const serials = (elements) => elements.map(({ serial }) => serial).join('\n');
  return firstDifference(`${path} elements`, serials(descendantsOf(document)), serials(document.elements));
}

function wrongRange(path: string, document: Document) {
  const { source } = document;
  const hasNul = source.includes('\0');
  for (const node of allNodes(document)) {
    if (node.kind === 'text') {
      const written = source.slice(node.start, node.end);
      if (/\0|<\/>|<!\[CDATA\[|]]>/.test(written) || hasNul) continue;
      const text = written.replace(/\r\n?/g, '\n');
      if ((node.literal ? text : decodeHTML(text)) !== node.value) {
        return `${path}: the text ${JSON.stringify(node.value.slice(0, 60))} is placed on ${JSON.stringify(written.slice(0, 60))}`;
      }
    } else if (node.kind === 'element' && !node.isImplied) {
      const tag = source.slice(node.start, node.startTagEnd);
      if (!/^<[a-z][^]*>$/i.test(tag)) return `${path}: <${node.name}> is placed on ${JSON.stringify(tag)}`;
    }
  }
  return undefined;
}
