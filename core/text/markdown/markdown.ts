// Converts a page to Markdown.
import type { List, ListItem } from 'mdast';
import { defaultHandlers as readers, type Handle, toMdast } from 'hast-util-to-mdast';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { defaultHandlers as writers, type Handle as Writer, type Join, toMarkdown } from 'mdast-util-to-markdown';
import type { PageText } from '../page-text';
import { toNfc } from '../../whitespace';
import { keptContent } from './kept-content';

/** Replaces the library's handler, which reads the language only from a nested `<code>`. */
const pre: Handle = (_, { properties, children }) => ({
  type: 'code',
  lang: properties.lang as string | undefined,
  value: children
    .map((child) => (child.type === 'text' ? child.value : ''))
    .join('')
    .trimEnd(),
});

/** The libraries number items consecutively from the list's start, but in HTML an item can have any number. */
interface NumberedItem extends ListItem {
  number?: number;
}

const li: Handle = (state, node): NumberedItem => ({
  ...readers.li(state, node),
  number: node.properties.dataNumber as number | undefined,
});

const listItem: Writer = (node: NumberedItem, parent, state, info) => {
  const list = node.number === undefined ? parent : { ...(parent as List), start: node.number, children: [node] };
  return writers.listItem(node, list, state, info);
};

/** Omits blank lines between items, and before a nested list that can interrupt a paragraph. */
const tightLists: Join = (left, right, parent) => {
  const isNested = parent.type === 'listItem' && left.type === 'paragraph' && right.type === 'list';
  return parent.type === 'list' || (isNested && ((right.children[0] as NumberedItem).number ?? right.start ?? 1) === 1)
    ? 0
    : undefined;
};

/** What the contract's text rules keep, as GitHub Flavored Markdown. */
export function markdownOf(page: PageText): string {
  // Convert one block at a time. The converter spreads a node's children into arguments, whose number is limited.
  const children = keptContent(page).children.flatMap((block) => {
    const tree = toMdast({ type: 'root', children: [block] }, { handlers: { pre, li } });
    return tree.type === 'root' ? tree.children : tree;
  });
  const options = {
    bullet: '-' as const,
    join: [tightLists],
    handlers: { listItem },
    extensions: [gfmToMarkdown({ tablePipeAlign: false })],
  };
  return toNfc(toMarkdown({ type: 'root', children }, options).trimEnd());
}
