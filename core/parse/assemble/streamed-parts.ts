// Resolves React's streaming without running scripts. React sends a slow part (a Suspense boundary) as a placeholder
// with a fallback. The content follows at the end of the page in a hidden segment, with an instruction that moves the
// content to the placeholder.
import {
  childNodesOf,
  Comment,
  descendantsOf,
  detach,
  type Document,
  type Element,
  firstChildOf,
  insert,
  type Node,
  nodeAfter,
  parentOf,
  rawTextOf,
} from '../tree';

/** The arguments of `$RC` and `$RR` are a boundary id and a segment id. `$RS` has a segment id and a placeholder id. */
const INSTRUCTION = /\$R([CRS])\(\s*["']([^"'\\]+)["']\s*,\s*["']([^"'\\]+)["']/g;
/** The comments that open a boundary: complete, pending, queued and failed, in this order. `&` opens an Activity. */
const OPENING_MARKERS = new Set(['$', '$?', '$~', '$!', '&']);
const CLOSING_MARKERS = new Set(['/$', '/&']);
/** The digest with which Next.js marks a part that is never rendered on the server. */
const CLIENT_ONLY = /BAILOUT_TO_CLIENT|NO_SSR/;
/** React's ids consist of the application's prefix, a letter and a number. */
const BOUNDARY_ID = /B:[\da-f]+$/;
const PLACEHOLDER_ID = /[BP]:[\da-f]+$/;
const SEGMENT_ID = /S:[\da-f]+$/;

/** Returns true if anything was moved. Placeholders that remain are added to `document.missingParts`. */
export function placeStreamedParts(document: Document): boolean {
  const segments = takeSegments(document);
  const hasSegments = segments.size > 0;
  // The walk continues into the content that was just inserted, so nested parts are resolved too.
  for (let node: Node | null = document.first; node;) {
    let next: Node | null = firstChildOf(node) ?? nodeAfter(node, document);
    if (node.kind === 'element' && node.name === 'template') {
      const id = node.attribute('id') ?? '';
      const segment = segments.get(id);
      segments.delete(id);
      // If a minifier removed a boundary's comments, the fallback cannot be distinguished from the content after it.
      if (segment && (isBoundaryPlaceholder(node) || !BOUNDARY_ID.test(id)))
        next = replacePlaceholder(document, node, segment);
      else recordIfMissing(document, node, id);
    }
    node = next;
  }
  if (document.missingParts.length > 0) dropUnplacedSegments(document);
  return hasSegments;
}

/** Removes segments that no instruction moves. They may be truncated, and must not count as hidden page content. */
function dropUnplacedSegments(document: Document): void {
  for (const element of descendantsOf(document)) {
    if (SEGMENT_ID.test(element.attribute('id') ?? '') && isSegment(element)) detach(wrapperOf(element));
  }
}

/** Detaches the segments that an instruction moves, and returns them by their placeholder's id. */
function takeSegments(document: Document): Map<string, Element> {
  const elements = descendantsOf(document);
  const moves = elements.flatMap(movesOf);
  const segments = new Map<string, Element>();
  if (moves.length === 0) return segments;
  // The list is reversed so that the first element with a given id wins.
  const byId = new Map(elements.toReversed().map((element) => [element.attribute('id'), element]));
  for (const { from, to } of moves) {
    const segment = byId.get(from);
    if (!segment || !isSegment(segment) || segments.has(to) || byId.get(to)?.name !== 'template') continue;
    segments.set(to, segment);
    detach(wrapperOf(segment));
  }
  return segments;
}

/**
 * Returns the ids in a script's instructions. Where inline scripts are forbidden, React writes each instruction as a
 * `<template>` instead.
 */
function movesOf(element: Element): { from: string; to: string }[] {
  if (element.name === 'template') {
    const from = element.attribute('data-sid');
    const to = element.attribute('data-bid') ?? element.attribute('data-pid');
    return from && to ? [{ from, to }] : [];
  }
  if (element.name !== 'script') return [];
  return Array.from(rawTextOf(element).matchAll(INSTRUCTION), ([, kind, first, second]) =>
    kind === 'S' ? { from: first!, to: second! } : { from: second!, to: first! },
  );
}

/** React hides a segment until it is moved, so a visible HTML element is not a segment. */
function isSegment(element: Element): boolean {
  const wrapper = wrapperOf(element);
  return wrapper.isHtml ? ['div', 'table'].includes(wrapper.name) && wrapper.attribute('hidden') !== undefined : true;
}

/** Returns the hidden table that wraps a segment of rows or cells, or else the segment itself. */
function wrapperOf(segment: Element): Element {
  if (!['tbody', 'tr', 'colgroup'].includes(segment.name)) return segment;
  const parent = parentOf(segment);
  const table = segment.name === 'tr' && parent ? parentOf(parent) : parent;
  return table?.attribute('hidden') === undefined ? segment : table;
}

/** Returns the node at which the walk continues. */
function replacePlaceholder(document: Document, placeholder: Element, segment: Element): Node | null {
  if (isBoundaryPlaceholder(placeholder)) {
    for (const node of fallbackOf(placeholder)) detach(node);
    // Mark the boundary as complete. Otherwise a placeholder at the start of the new content would be mistaken for this
    // boundary's placeholder.
    const marker = nodeBefore(placeholder)!;
    insert(marker.parent!, new Comment('$', marker.start, marker.end), marker);
    detach(marker);
  }
  const content = childNodesOf(segment);
  for (const node of content) {
    detach(node);
    insert(placeholder.parent!, node, placeholder);
  }
  const next = content[0] ?? nodeAfter(placeholder, document);
  detach(placeholder);
  return next;
}

function recordIfMissing(document: Document, template: Element, id: string): void {
  const marker = markerOf(nodeBefore(template));
  if (marker === '$!') {
    // A client-only part is treated like other content that scripts add. It is reported as missing only if its fallback
    // has text, which could be mistaken for the content.
    const isClientOnly = CLIENT_ONLY.test(template.attribute('data-dgst') ?? '');
    if (!isClientOnly || hasFallbackText(template)) document.missingParts.push({ element: template, cause: 'failed' });
  } else if (marker === '$?' || marker === '$~' || (PLACEHOLDER_ID.test(id) && !template.first)) {
    document.missingParts.push({ element: template, cause: 'pending' });
  }
}

function markerOf(node: Node | null): string {
  return node?.kind === 'comment' ? node.value : '';
}

/** Returns the previous node, skipping the whitespace that a formatter puts between a marker and its template. */
function nodeBefore({ previous }: Element): Node | null {
  return previous?.kind === 'text' && !previous.value.trim() ? previous.previous : previous;
}

/** True if the template is an unfinished boundary's placeholder. After a `$` marker it is a segment's placeholder. */
function isBoundaryPlaceholder(template: Element): boolean {
  return ['$?', '$~', '$!'].includes(markerOf(nodeBefore(template)));
}

/** The nodes between a boundary's placeholder and its closing marker. */
function* fallbackOf(placeholder: Element): Generator<Node> {
  for (let node = placeholder.next, depth = 0; node;) {
    const { next } = node;
    if (OPENING_MARKERS.has(markerOf(node))) depth++;
    else if (CLOSING_MARKERS.has(markerOf(node)) && --depth < 0) return;
    yield node;
    node = next;
  }
}

/** True if the fallback contains text. A nested boundary counts as text, which keeps the total time linear. */
function hasFallbackText(placeholder: Element): boolean {
  for (let node = placeholder.next; node; node = firstChildOf(node) ?? nodeAfter(node, placeholder.parent!)) {
    if (CLOSING_MARKERS.has(markerOf(node))) return false;
    if (OPENING_MARKERS.has(markerOf(node)) || (node.kind === 'text' && node.value.trim())) return true;
  }
  return false;
}
