// Runs after parsing. Moves streamed parts and slotted content to where a visitor sees them, and decodes protected
// e-mail addresses.
import { Limits } from '../limits';
import { descendantsOf, type Document, parentOf } from '../tree';
import { decodeProtectedEmails } from './protected-emails';
import { attachShadowRoots } from './shadow-roots';
import { placeStreamedParts } from './streamed-parts';

/** Changes the tree in place. Call this before reading `document.elements`. Moved nodes keep their source ranges. */
export function assemble(document: Document): void {
  if (document.isPlain) return;
  // Streamed parts and shadow roots both need a `<template>`.
  if (document.hasTemplates) {
    const hasStreamed = placeStreamedParts(document);
    const hasShadowRoots = attachShadowRoots(document);
    document.isRearranged = hasStreamed || hasShadowRoots;
    if (document.isRearranged) checkDepth(document);
  }
  decodeProtectedEmails(document);
}

/** Checks the depth limit again, because moving parts into other parts can make the tree deeper than it was parsed. */
function checkDepth(document: Document): void {
  const limits = new Limits(document.source.length);
  const depths = new Int32Array(document.elementCount);
  for (const element of descendantsOf(document)) {
    const parent = parentOf(element);
    depths[element.serial] = parent ? depths[parent.serial]! + 1 : -1;
    limits.checkDepth(depths[element.serial]!, element.start);
  }
}
