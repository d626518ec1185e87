// Converts a parsed page to a `Drawing`, the plain data that the Page tab renders. Only presentational tags and
// attributes are kept.
import { html } from 'parse5';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { formatOf } from '../../core/parse/input-formats';
import {
  ancestorsOf,
  type Element,
  firstChildOf,
  type Node,
  nodeAfter,
  rangeOf,
  rawTextOf,
} from '../../core/parse/tree';
import type { PageText } from '../../core/text/page-text';
import { DEFAULT_SKIP } from '../../core/text/rules';
import { normalizeLine } from '../../core/whitespace';
import {
  imageSourcesOf,
  isStyleElement,
  isActivatedOnLoad,
  isTrackingPixel,
  linkedSheetOf,
} from '../assets/references';
import type { SavedAssets } from '../assets/saved';
import { rangeIn } from '../lsp';
import type { Drawing, DrawnElement } from '../protocol';
import { shadowPlacesOf } from './shadow-roots';

const setOf = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

const TAGS = setOf(`a abbr address article aside b bdi bdo big blockquote body br button caption center cite code col
  colgroup data dd del details dfn div dl dt em fieldset figcaption figure font footer h1 h2 h3 h4 h5 h6 header hgroup hr
  html i ins kbd label legend li main mark menu nav ol p pre q rp rt ruby s samp section small span strike strong sub
  summary sup table tbody td tfoot th thead time tr tt u ul var wbr dialog form picture slot search output meter progress nobr`);
const ATTRIBUTES =
  setOf(`id class style dir lang role hidden align valign bgcolor color face size text width height border
  cellpadding cellspacing colspan rowspan span nowrap start reversed type open slot part size cols rows value max placeholder
  checked selected disabled multiple readonly alt rel target for clear noshade hspace vspace popover`);
/** SVG shapes and paint servers. Elements that animate, link or contain HTML are excluded. */
const SVG_TAGS =
  setOf(`svg g defs symbol use image path rect circle ellipse line polyline polygon text tspan clipPath mask
  pattern marker linearGradient radialGradient stop`);
const SVG_ATTRIBUTES =
  setOf(`viewBox preserveAspectRatio d x y x1 y1 x2 y2 cx cy r rx ry fx fy dx dy points transform offset
  opacity display visibility overflow fill fill-rule fill-opacity stroke stroke-width stroke-linecap stroke-linejoin
  stroke-miterlimit stroke-dasharray stroke-dashoffset stroke-opacity clip-path clip-rule mask stop-color stop-opacity
  gradientUnits gradientTransform patternUnits maskUnits clipPathUnits font-size font-family font-weight font-style
  text-anchor dominant-baseline alignment-baseline textLength marker-start marker-mid marker-end markerWidth markerHeight
  refX refY orient vector-effect`);
/** These are rendered as real controls with the page's own styles. With plain styles, their text is shown instead. */
const CONTROLS = setOf('select optgroup option textarea');
const INPUT_TYPES = /^(?:text|search|email|url|tel|number|date|checkbox|radio|range|submit|reset|button)$/i;
/** These attributes are kept because style sheets select by them. `data-drawn-` is reserved for our own marks. */
const DATA_ATTRIBUTE = /^(?:aria-|data-(?!drawn-))[a-z\d-]+$/;
const INVISIBLE_TAGS = setOf('head link meta base source track param area frame');
const EMBEDDED_TAGS = setOf('img iframe video audio canvas object embed input');
const CUSTOM_TAG = /^[a-z][a-z\d]*-[a-z\d-]*$/;
const MAX_NODES = 200_000;
/** A browser cannot lay out a deeper tree. */
const MAX_DEPTH = 400;
const MAX_LABEL_LENGTH = 60;
const MAX_DATA_LENGTH = 100;
const MAX_XML_ATTRIBUTES = 8;

type Appearance = Pick<DrawnElement, 'tag' | 'plainTag' | 'isSvg' | 'attributes' | 'label'>;

export function drawingOf(page: PageText, text: TextDocument, assets: SavedAssets): Drawing {
  const { document } = page;
  const ids = new Map<unknown, number>(document.elements.map((element, id) => [element, id]));
  const shadowPlaceOf = shadowPlacesOf(page);
  /** For each rendered element, the id and depth of the element that its children are appended to. */
  const containers = new Map<unknown, { id: number; depth: number }>([[document, { id: -1, depth: 0 }]]);
  const nodes: Drawing['nodes'] = [];
  // Load the style sheets first, so that the byte limit drops images rather than the layout.
  const styles = formatOf(document).isWebPage ? stylesOf(page, assets, ids, shadowPlaceOf) : undefined;
  let node: Node | null = document.first;
  while (node && nodes.length < MAX_NODES) {
    const container = containers.get(node.parent)!;
    const place = container.depth < MAX_DEPTH ? shadowPlaceOf(node) : undefined;
    const shadow = place && { host: ids.get(place.host)!, isInRoot: place.isInRoot };
    let inner: Node | null = null;
    if (node.kind === 'text') nodes.push({ parent: container.id, shadow, text: node.value });
    else if (node.kind === 'element') {
      const id = ids.get(node)!;
      const { start, end } = rangeIn(text, rangeOf(node));
      const appearance = appearanceOf(node, page, assets);
      nodes.push({
        id,
        parent: container.id,
        shadow,
        name: node.name,
        ...appearance,
        range: [start.line, start.character, end.line, end.character],
      });
      containers.set(node, container.depth < MAX_DEPTH ? { id, depth: container.depth + 1 } : container);
      if (appearance.tag && appearance.label === undefined) inner = firstChildOf(node);
    }
    node = inner ?? nodeAfter(node, document);
  }
  return {
    nodes,
    styles,
    files: assets.files,
    hasAssets: !assets.isEmpty,
    lacksSheets: assets.lacksSheets,
    isTruncated: node !== null,
  };
}

function stylesOf(
  { document }: PageText,
  assets: SavedAssets,
  ids: ReadonlyMap<unknown, number>,
  shadowPlaceOf: ReturnType<typeof shadowPlacesOf>,
): Drawing['styles'] {
  /** Maps each element inside a shadow root to that root's host. */
  const hosts = new Map<unknown, Element | undefined>();
  return document.elements.flatMap((element) => {
    const place = shadowPlaceOf(element);
    const host = place?.isInRoot ? place.host : hosts.get(place?.host ?? element.parent);
    if (host) hosts.set(element, host);
    const address = linkedSheetOf(element);
    if (address === undefined && !isStyleElement(element)) return [];
    const media = element.attribute('media')?.trim();
    const conditions = media && media !== 'all' && !isActivatedOnLoad(element) ? [`@media ${media}`] : [];
    const sheets = address ? assets.loadSheet(address, conditions) : assets.expandSheet(rawTextOf(element), conditions);
    return sheets.map((css) => ({ css, host: ids.get(host) }));
  });
}

function appearanceOf(element: Element, page: PageText, assets: SavedAssets): Appearance {
  const { name, isHtml } = element;
  if (element.isXml) return xmlAppearanceOf(element, page);
  if (EMBEDDED_TAGS.has(name) && isHtml && !page.rules.isKept(element)) return embeddedAppearanceOf(element, assets);
  if (element.namespace === html.NS.SVG && !isInKeptSvg(element, page)) return svgAppearanceOf(element, assets);
  if (INVISIBLE_TAGS.has(name) || (page.rules.skipRule(element) === DEFAULT_SKIP && !TAGS.has(name))) return {};
  const attributes = attributesOf(element, assets);
  const [href, background] = [element.attribute('href'), imageUrlOf(element, assets)];
  if (name === 'a' && href !== undefined) attributes.push(['data-drawn-href', href.slice(0, MAX_DATA_LENGTH)]);
  // Keep `name` only on slots. On other elements it could become a property of the document.
  if (name === 'slot') attributes.push(['name', element.attribute('name') ?? '']);
  if (background) attributes.push(['background', background]);
  if (name === 'body' && page.document.isPlain) attributes.push(['data-drawn-as', 'pre']);
  if (isHtml && (TAGS.has(name) || CUSTOM_TAG.test(name))) return { tag: name, attributes };
  const fallbackTag = page.rules.isBlock(element) ? 'div' : 'span';
  attributes.push(['data-drawn-as', name]);
  return isHtml && CONTROLS.has(name)
    ? { tag: name, plainTag: fallbackTag, attributes }
    : { tag: fallbackTag, attributes };
}

function attributesOf(element: Element, assets: SavedAssets, extraNames?: ReadonlySet<string>): [string, string][] {
  const isAllowed = (name: string, value: string): boolean =>
    ATTRIBUTES.has(name) ||
    extraNames?.has(name) === true ||
    (DATA_ATTRIBUTE.test(name) && value.length < MAX_DATA_LENGTH);
  return element.tag.attrs
    .filter(({ name, value }) => isAllowed(name, value))
    .map(({ name, value }) => [name, name === 'style' || extraNames?.has(name) ? assets.rewriteUrls(value) : value]);
}

function imageUrlOf(element: Element, assets: SavedAssets): string | undefined {
  for (const source of imageSourcesOf(element)) {
    const address = assets.addressOf(source);
    if (address) return address;
  }
  return undefined;
}

/** A saved image or a simple input is rendered as itself. Any other embedded element becomes a labelled box. */
function embeddedAppearanceOf(element: Element, assets: SavedAssets): Appearance {
  const { name } = element;
  const type = element.attribute('type') ?? 'text';
  if (isTrackingPixel(element) || (name === 'input' && type.toLowerCase() === 'hidden')) return {};
  const [label, attributes] = [labelOf(element), attributesOf(element, assets)];
  const picture = name === 'img' ? imageUrlOf(element, assets) : undefined;
  if (picture) return { tag: name, plainTag: 'span', label, attributes: [...attributes, ['src', picture]] };
  if (name === 'input' && INPUT_TYPES.test(type)) return { tag: name, plainTag: 'span', label, attributes };
  return { tag: 'span', label, attributes };
}

/** True inside an SVG that `text.keep` includes. Its text is extracted, so it is rendered as text. */
function isInKeptSvg(element: Element, { rules }: PageText): boolean {
  return [element, ...ancestorsOf(element)].some((each) => each.name === 'svg' && rules.isKept(each));
}

function svgAppearanceOf(element: Element, assets: SavedAssets): Appearance {
  const tag = element.name === 'a' ? 'g' : element.name;
  if (!SVG_TAGS.has(tag)) return {};
  const written = (element.attribute('href') ?? element.attribute('xlink:href'))?.trim();
  const href = written?.startsWith('#') ? written : imageUrlOf(element, assets);
  const attributes = attributesOf(element, assets, SVG_ATTRIBUTES);
  return { tag, isSvg: true, attributes: href ? [...attributes, ['href', href]] : attributes };
}

/**
 * XML is rendered as an outline. Each element has a caption with its name and attributes, which is not part of its
 * text.
 */
function xmlAppearanceOf(element: Element, page: PageText): Pick<DrawnElement, 'tag' | 'attributes'> {
  const written = element.tag.attrs
    .filter(({ name }) => !/^xmlns(?::|$)/.test(name))
    .map(({ name, value }) => `${name}="${truncateLabel(normalizeLine(value))}"`);
  const caption = [element.name, ...written.slice(0, MAX_XML_ATTRIBUTES)].join(' ');
  return { tag: page.rules.isBlock(element) ? 'div' : 'span', attributes: [['data-drawn-name', caption]] };
}

function truncateLabel(words: string): string {
  return words.length > MAX_LABEL_LENGTH ? `${words.slice(0, MAX_LABEL_LENGTH)}…` : words;
}

function labelOf(element: Element): string {
  const isToggle = /^(?:checkbox|radio)$/i.test(element.attribute('type') ?? '');
  if (element.name === 'input' && isToggle) return element.attribute('checked') === undefined ? '☐' : '☑';
  const words = ['alt', 'value', 'placeholder', 'title', 'aria-label']
    .map((name) => normalizeLine(element.attribute(name) ?? ''))
    .find(Boolean);
  const kind = element.name === 'img' ? 'image' : element.name;
  return words ? `${kind}: ${truncateLabel(words)}` : kind;
}
