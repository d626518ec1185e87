import { type Document, isAlias, isMap, isNode, isScalar, isSeq, type Node, parseDocument } from 'yaml';
import type { Range } from '../range';
import type { RulePath } from './rule-path';

export function parseYaml(source: string): Document.Parsed {
  // YAML counts a lone CR as a line end, but the library does not. The offsets stay the same.
  return parseDocument(source.replace(/\r(?!\n)/g, '\n'), {
    prettyErrors: false,
    merge: true,
    stringKeys: true,
    logLevel: 'error',
  });
}

export interface Located {
  /** False if only the start of the path exists; the rest then describes that part. */
  isExact: boolean;
  key?: Range;
  node?: Node;
  /** The key if there is one, else the value's first line. */
  range: Range;
}

/** Follows a path through the YAML as far as it goes. */
export function locate(yaml: Document.Parsed, source: string, path: RulePath): Located {
  let node: unknown = yaml.contents;
  let key: Range | undefined;
  let isExact = true;
  for (const step of path) {
    const parent = isAlias(node) ? node.resolve(yaml) : node;
    const pair =
      isMap(parent) && parent.items.find((item) => isScalar(item.key) && String(item.key.value) === `${step}`);
    if (pair) [key, node] = [rangeOfNode(pair.key), pair.value];
    else if (isSeq(parent) && typeof step === 'number' && parent.items[step])
      [key, node] = [undefined, parent.items[step]];
    else {
      isExact = false;
      break;
    }
  }
  const { start, end } = key ?? rangeOfNode(node) ?? { start: 0, end: 0 };
  const firstLine = source.slice(start, end).split(/[\r\n]/, 1)[0]!;
  return { isExact, key, node: isNode(node) ? node : undefined, range: { start, end: start + firstLine.length } };
}

export function rangeOfNode(node: unknown): Range | undefined {
  return isNode(node) && node.range ? { start: node.range[0], end: node.range[1] } : undefined;
}
