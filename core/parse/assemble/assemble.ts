// The step between parsing and reading: content that the markup says is elsewhere is put where a visitor sees it.
import { Limits } from '../limits';
import { descendantsOf, type Document, parentOf } from '../tree';
import { decodeProtectedEmails } from './protected-emails';
import { attachShadowRoots } from './shadow-roots';
import { placeStreamedParts } from './streamed-parts';

/** Changes the tree in place, before anything has asked for its `elements`. Moved nodes keep their source ranges. */
export function assemble(document: Document): void {
  if (document.isPlain) return;
  // Both kinds of markup are built on `<template>`, which the parser has noted.
  if (document.hasTemplates) {
    const hasStreamed = placeStreamedParts(document);
    const hasShadowRoots = attachShadowRoots(document);
    document.isRearranged = hasStreamed || hasShadowRoots;
    if (document.isRearranged) checkDepth(document);
  }
  decodeProtectedEmails(document);
}

/** Parts inside parts can nest deeper than the parser has seen. */
function checkDepth(document: Document): void {
  const limits = new Limits(document.source.length);
  const depths = new Int32Array(document.elementCount);
  for (const element of descendantsOf(document)) {
    const parent = parentOf(element);
    depths[element.serial] = parent ? depths[parent.serial]! + 1 : -1;
    limits.checkDepth(depths[element.serial]!, element.start);
  }
}
