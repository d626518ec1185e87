// The core's tree as data to draw. Only tags and attributes that say how a thing looks get through.
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { formatOf } from '../../core/parse/input-formats';
import { parse } from '../../core/parse/parse';
import { type Element, firstChildOf, type Node, nodeAfter, rangeOf, rawTextOf } from '../../core/parse/tree';
import type { PageText } from '../../core/text/page-text';
import { DEFAULT_SKIP, parsesWithScripting } from '../../core/text/rules';
import { normalizeLine } from '../../core/whitespace';
import { rangeIn } from '../lsp';
import type { Drawing, DrawnElement } from '../protocol';

const names = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

const TAGS = names(`a abbr address article aside b bdi bdo big blockquote body br button caption center cite code col
  colgroup data dd del details dfn div dl dt em fieldset figcaption figure font footer h1 h2 h3 h4 h5 h6 header hgroup hr
  html i ins kbd label legend li main mark menu nav ol p pre q rp rt ruby s samp section small span strike strong sub
  summary sup table tbody td tfoot th thead time tr tt u ul var wbr`);
const ATTRIBUTES =
  names(`id class style dir lang role hidden align valign bgcolor color face size text width height border
  cellpadding cellspacing colspan rowspan span nowrap start reversed type`);
/** Style sheets select by these too. `data-drawn-` is what the client marks elements with. */
const DATA_ATTRIBUTE = /^(?:aria-|data-(?!drawn-))[a-z\d-]+$/;
const UNSEEN = names('head link meta base source track param area frame');
const BOXES = names('img iframe video audio canvas object embed input');
const CUSTOM_TAG = /^[a-z][a-z\d]*-[a-z\d-]*$/;
const MAX_NODES = 200_000;
/** A browser lays out no deeper tree. */
const MAX_DEPTH = 400;
const MAX_LABEL = 60;
const MAX_DATA = 100;
const MAX_XML_ATTRIBUTES = 8;

export function drawingOf(page: PageText, text: TextDocument): Drawing {
  const { document } = page;
  const ids = new Map<unknown, number>(document.elements.map((element, id) => [element, id]));
  /** For each drawn element: where its children go, and how deep that is. */
  const homes = new Map<unknown, { id: number; depth: number }>([[document, { id: -1, depth: 0 }]]);
  const nodes: Drawing['nodes'] = [];
  let node: Node | null = document.first;
  while (node && nodes.length < MAX_NODES) {
    const home = homes.get(node.parent)!;
    let inner: Node | null = null;
    if (node.kind === 'text') nodes.push({ parent: home.id, text: node.value });
    else if (node.kind === 'element') {
      const id = ids.get(node)!;
      const { start, end } = rangeIn(text, rangeOf(node));
      const look = lookOf(node, page);
      nodes.push({
        id,
        parent: home.id,
        name: node.name,
        ...look,
        range: [start.line, start.character, end.line, end.character],
      });
      homes.set(node, home.depth < MAX_DEPTH ? { id, depth: home.depth + 1 } : home);
      if (look.tag && look.label === undefined) inner = firstChildOf(node);
    }
    node = inner ?? nodeAfter(node, document);
  }
  return {
    nodes,
    styles: formatOf(document).isWebPage ? pageStylesOf(page).map(sheetOf) : undefined,
    isCut: node !== null,
  };
}

/** Without those of shadow roots, which would reach the whole drawing. As written, they lie inside templates. */
function pageStylesOf({ document, config }: PageText): Element[] {
  const written = document.isRearranged
    ? parse(document.source, { parser: 'auto', scripting: parsesWithScripting(config) })
    : document;
  return written.elements.filter(({ name }) => name === 'style');
}

function lookOf(element: Element, page: PageText): Pick<DrawnElement, 'tag' | 'attributes' | 'label'> {
  const { name } = element;
  if (element.isXml) return xmlLookOf(element, page);
  if (BOXES.has(name) && element.isHtml && !page.rules.isKept(element))
    return isTooSmallToSee(element) ? {} : { tag: 'span', label: labelOf(element) };
  if (UNSEEN.has(name) || (page.rules.skipRule(element) === DEFAULT_SKIP && !TAGS.has(name))) return {};
  const attributes = element.tag.attrs
    .filter((each) => ATTRIBUTES.has(each.name) || (DATA_ATTRIBUTE.test(each.name) && each.value.length < MAX_DATA))
    .map((each): [string, string] => [each.name, each.value]);
  if (name === 'details') attributes.push(['open', '']);
  if (name === 'body' && page.document.isPlain) attributes.push(['data-drawn-as', 'pre']);
  if (element.isHtml && (TAGS.has(name) || CUSTOM_TAG.test(name))) return { tag: name, attributes };
  return { tag: page.rules.isBlock(element) ? 'div' : 'span', attributes: [...attributes, ['data-drawn-as', name]] };
}

/** An outline: each element under its name and attributes, which the client shows as no part of its text. */
function xmlLookOf(element: Element, page: PageText): Pick<DrawnElement, 'tag' | 'attributes'> {
  const written = element.tag.attrs
    .filter(({ name }) => !/^xmlns(?::|$)/.test(name))
    .map(({ name, value }) => `${name}="${cut(normalizeLine(value))}"`);
  const caption = [element.name, ...written.slice(0, MAX_XML_ATTRIBUTES)].join(' ');
  return { tag: page.rules.isBlock(element) ? 'div' : 'span', attributes: [['data-drawn-name', caption]] };
}

function cut(words: string): string {
  return words.length > MAX_LABEL ? `${words.slice(0, MAX_LABEL)}…` : words;
}

function isTooSmallToSee(element: Element): boolean {
  const isPixel = ['width', 'height'].some((side) => /^[01](?:px)?$/.test(element.attribute(side) ?? ''));
  return isPixel || (element.name === 'input' && element.attribute('type')?.toLowerCase() === 'hidden');
}

function labelOf(element: Element): string {
  const isToggle = /^(?:checkbox|radio)$/i.test(element.attribute('type') ?? '');
  if (element.name === 'input' && isToggle) return element.attribute('checked') === undefined ? '☐' : '☑';
  const words = ['alt', 'value', 'placeholder', 'title', 'aria-label']
    .map((name) => normalizeLine(element.attribute(name) ?? ''))
    .find(Boolean);
  const kind = element.name === 'img' ? 'image' : element.name;
  return words ? `${kind}: ${cut(words)}` : kind;
}

function sheetOf(style: Element): string {
  const media = style.attribute('media')?.trim();
  return media ? `@media ${media} {${rawTextOf(style)}}` : rawTextOf(style);
}
