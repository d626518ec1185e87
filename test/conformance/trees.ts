// Prints our trees and parse5's trees in the html5lib-tests notation. The doctype is left out, because our tree does
// not keep it.
import { html, parse } from 'parse5';
import type { Document } from '../../core/parse/tree';

const PREFIXES = { [html.NS.SVG]: 'svg ', [html.NS.MATHML]: 'math ' };

function dump(roots, view) {
  const lines: string[] = [];
  const stack = roots.toReversed().map((node) => ({ node, depth: 0 }));
  let textDepth = -1;
  while (stack.length > 0) {
    const { node, depth } = stack.pop();
    const indent = `| ${'  '.repeat(depth)}`;
    const { text, comment, name, namespace, attrs, children } = view(node);
    if (text !== undefined && textDepth === depth) lines.push(`${lines.pop()!.slice(0, -1)}${text}"`);
    else if (text !== undefined) lines.push(`${indent}"${text}"`);
    else if (comment !== undefined) lines.push(`${indent}<!-- ${comment} -->`);
    else if (name !== undefined) {
      lines.push(`${indent}<${PREFIXES[namespace] ?? ''}${name}>`);
      const named = attrs.map((attr) => [attr.prefix ? `${attr.prefix} ${attr.name}` : attr.name, attr.value]);
      for (const [key, value] of named.toSorted(([a], [b]) => (a < b ? -1 : 1)))
        lines.push(`${indent}  ${key}="${value}"`);
      const isTemplate = name === 'template' && namespace === html.NS.HTML;
      if (isTemplate) lines.push(`${indent}  content`);
      for (const child of children.toReversed()) stack.push({ node: child, depth: depth + (isTemplate ? 2 : 1) });
    }
    textDepth = text === undefined ? -1 : depth;
  }
  return lines.join('\n');
}

function childNodes(parent) {
  const nodes: any[] = [];
  for (let node = parent.first; node; node = node.next) nodes.push(node);
  return nodes;
}

export function allNodes(document: Document) {
  const nodes = childNodes(document);
  for (const node of nodes) for (const child of childNodes(node)) nodes.push(child);
  return nodes;
}

export function dumpOurs(document: Document) {
  return dump(childNodes(document), (node) =>
    node.kind === 'element'
      ? { name: node.name, namespace: node.namespace, attrs: node.tag.attrs, children: childNodes(node) }
      : { [node.kind]: node.value },
  );
}

/** Prints the tree that unmodified parse5 builds with its default tree adapter. */
export function dumpReference(source: string, scriptingEnabled: boolean) {
  const document = parse(source, { scriptingEnabled });
  const tree = dump(document.childNodes, (node) => ({
    text: node.value,
    comment: node.data,
    name: node.tagName,
    namespace: node.namespaceURI,
    attrs: node.attrs,
    children: (node.content ?? node).childNodes,
  }));
  return { tree, mode: document.mode };
}
