// React's streaming. A slow part is sent as a placeholder with a fallback. Its content follows at the page's end in a
// hidden segment, with an instruction that moves it. The instructions are read here, and no script is run.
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

/** `$RC` and `$RR` name a boundary and then its segment. `$RS` names a segment and then its placeholder. */
const INSTRUCTION = /\$R([CRS])\(\s*["']([^"'\\]+)["']\s*,\s*["']([^"'\\]+)["']/g;
/** The comments around a boundary. It is complete, pending, queued or failed; `&` is an Activity. */
const OPENING_MARKS = new Set(['$', '$?', '$~', '$!', '&']);
const CLOSING_MARKS = new Set(['/$', '/&']);
/** The digest with which Next.js marks a part that is never rendered on the server. */
const CLIENT_ONLY = /BAILOUT_TO_CLIENT|NO_SSR/;
/** React's ids: the application's prefix, a letter and a number. */
const BOUNDARY_ID = /B:[\da-f]+$/;
const PLACEHOLDER_ID = /[BP]:[\da-f]+$/;
const SEGMENT_ID = /S:[\da-f]+$/;

/** Gives whether anything was moved. What stays a placeholder is added to the document's `missingParts`. */
export function placeStreamedParts(document: Document): boolean {
  const segments = takeSegments(document);
  const hasSegments = segments.size > 0;
  // The walk goes on into what it has just placed, and so reaches parts inside parts.
  for (let node: Node | null = document.first; node;) {
    let next: Node | null = firstChildOf(node) ?? nodeAfter(node, document);
    if (node.kind === 'element' && node.name === 'template') {
      const id = node.attribute('id') ?? '';
      const segment = segments.get(id);
      segments.delete(id);
      // Without its comments, as after a minifier, nothing tells a boundary's fallback from what follows it.
      if (segment && (isBoundary(node) || !BOUNDARY_ID.test(id))) next = replacePlaceholder(document, node, segment);
      else noteIfMissing(document, node, id);
    }
    node = next;
  }
  if (document.missingParts.length > 0) dropUnplacedSegments(document);
  return hasSegments;
}

/** A segment that no instruction follows may be cut off, and is no hidden content of the page. */
function dropUnplacedSegments(document: Document): void {
  for (const element of descendantsOf(document)) {
    if (SEGMENT_ID.test(element.attribute('id') ?? '') && isSegment(element)) detach(holderOf(element));
  }
}

/** Takes the segments that an instruction moves out of the tree. Gives them by their placeholder's id. */
function takeSegments(document: Document): Map<string, Element> {
  const elements = descendantsOf(document);
  const moves = elements.flatMap(movesOf);
  const segments = new Map<string, Element>();
  if (moves.length === 0) return segments;
  // In reverse, as the first element with an id counts.
  const byId = new Map(elements.toReversed().map((element) => [element.attribute('id'), element]));
  for (const { from, to } of moves) {
    const segment = byId.get(from);
    if (!segment || !isSegment(segment) || segments.has(to) || byId.get(to)?.name !== 'template') continue;
    segments.set(to, segment);
    detach(holderOf(segment));
  }
  return segments;
}

/** The ids in a script's instructions, or in the `<template>` that stands for one where inline scripts are forbidden. */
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

/** React hides a segment, so that it does not show before it is moved. */
function isSegment(element: Element): boolean {
  const holder = holderOf(element);
  return holder.isHtml ? ['div', 'table'].includes(holder.name) && holder.attribute('hidden') !== undefined : true;
}

/** The segment itself, or the hidden table that a segment of rows or cells comes in. */
function holderOf(segment: Element): Element {
  if (!['tbody', 'tr', 'colgroup'].includes(segment.name)) return segment;
  const parent = parentOf(segment);
  const table = segment.name === 'tr' && parent ? parentOf(parent) : parent;
  return table?.attribute('hidden') === undefined ? segment : table;
}

/** Gives the node with which the walk goes on. */
function replacePlaceholder(document: Document, placeholder: Element, segment: Element): Node | null {
  if (isBoundary(placeholder)) {
    for (const node of fallbackOf(placeholder)) detach(node);
    // Marked as complete, or a placeholder at the start of its content would be taken for the boundary's own.
    const mark = nodeBefore(placeholder)!;
    insert(mark.parent!, new Comment('$', mark.start, mark.end), mark);
    detach(mark);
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

function noteIfMissing(document: Document, template: Element, id: string): void {
  const mark = markOf(nodeBefore(template));
  if (mark === '$!') {
    // Such a part is like any other that a script adds, unless its fallback would pass for it.
    const isClientOnly = CLIENT_ONLY.test(template.attribute('data-dgst') ?? '');
    if (!isClientOnly || hasFallbackText(template)) document.missingParts.push({ element: template, cause: 'failed' });
  } else if (mark === '$?' || mark === '$~' || (PLACEHOLDER_ID.test(id) && !template.first)) {
    document.missingParts.push({ element: template, cause: 'pending' });
  }
}

function markOf(node: Node | null): string {
  return node?.kind === 'comment' ? node.value : '';
}

/** A page that was formatted has spaces between the mark and its template. */
function nodeBefore({ previous }: Element): Node | null {
  return previous?.kind === 'text' && !previous.value.trim() ? previous.previous : previous;
}

/** A segment's placeholder can follow the mark of a boundary that is complete. */
function isBoundary(template: Element): boolean {
  return ['$?', '$~', '$!'].includes(markOf(nodeBefore(template)));
}

/** The nodes between a boundary's placeholder and its closing mark. */
function* fallbackOf(placeholder: Element): Generator<Node> {
  for (let node = placeholder.next, depth = 0; node;) {
    const { next } = node;
    if (OPENING_MARKS.has(markOf(node))) depth++;
    else if (CLOSING_MARKS.has(markOf(node)) && --depth < 0) return;
    yield node;
    node = next;
  }
}

/** A boundary inside the fallback counts as text, so that nested ones take linear time. */
function hasFallbackText(placeholder: Element): boolean {
  for (let node = placeholder.next; node; node = firstChildOf(node) ?? nodeAfter(node, placeholder.parent!)) {
    if (CLOSING_MARKS.has(markOf(node))) return false;
    if (OPENING_MARKS.has(markOf(node)) || (node.kind === 'text' && node.value.trim())) return true;
  }
  return false;
}
