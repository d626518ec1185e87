import type { html, Token, TreeAdapter, TreeAdapterTypeMap } from 'parse5';
import { type Comment, detach, type Document, type Element, insert, type Node, type Parent, type Text } from './tree';

export type TreeTypes = TreeAdapterTypeMap<
  Node | Parent,
  Parent,
  Node,
  Document,
  Element,
  Element,
  Comment,
  Text,
  Element,
  never
>;

interface NodeFactory {
  element(name: string, namespace: html.NS, attrs: Token.Attribute[]): Element;
  comment(value: string): Comment;
}

/** The part of parse5's adapter that `TreeBuilder` leaves to it. The rest serves locations and the serializer. */
export function createTreeAdapter(factory: NodeFactory): TreeAdapter<TreeTypes> {
  const adoptedNames = new Map<Element, Set<string>>();
  const adapter: Partial<TreeAdapter<TreeTypes>> = {
    createElement: (name, namespace, attrs) => factory.element(name, namespace, attrs),
    createCommentNode: (value) => factory.comment(value),
    appendChild: (parent, node) => insert(parent, node),
    insertBefore: insert,
    detachNode: detach,
    getTemplateContent: (template) => template,
    getParentNode: (node) => node.parent,
    getTagName: (element) => element.name,
    getNamespaceURI: (element) => element.namespace,
    getAttrList: (element) => element.tag.attrs,
    getDocumentMode: (document) => document.mode,
    setDocumentMode: (document, mode) => void (document.mode = mode),
    setDocumentType: () => {},
    adoptAttributes(element, attrs) {
      const names = adoptedNames.get(element) ?? new Set(element.tag.attrs.map(({ name }) => name));
      adoptedNames.set(element, names);
      for (const attribute of attrs) {
        if (!names.has(attribute.name)) element.tag.attrs.push(attribute);
        names.add(attribute.name);
      }
    },
  };
  return adapter as TreeAdapter<TreeTypes>;
}
