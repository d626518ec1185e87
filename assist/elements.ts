// Questions about a page's elements that explain, shrink and audit share.
import { childrenOf, descendantsOf, type Element } from '../core/parse/tree';
import { classesOf } from './infer/names';
import type { Range } from '../core/range';
import { quote } from '../core/wording';

export function holds(outer: Range, inner: Range): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Its id and classes, as a selector would write them: `#top`, `.card`. */
export function namesOf(element: Element): string[] {
  const id = element.attribute('id');
  return [...(id ? [`#${id}`] : []), ...classesOf(element).map((name) => `.${name}`)];
}

/** The siblings of one tag and class that together take up most of `root`: what looks like its records. */
export function likelyRecordsIn(root: Element, fewest: number): Element[] {
  let best = { members: [] as Element[], size: 0 };
  for (const parent of [root, ...descendantsOf(root)]) {
    const groups = new Map<string, typeof best>();
    for (const child of childrenOf(parent)) {
      if (/^(?:script|style|link|meta|option|path|td|th)$/.test(child.name)) continue;
      const key = `${child.name} ${classesOf(child)[0] ?? ''}`;
      const group = groups.get(key) ?? groups.set(key, { members: [], size: 0 }).get(key)!;
      group.members.push(child);
      // Capped, or two halves of a layout would outweigh the list inside one of them.
      group.size += Math.min(child.end - child.start, 1000);
      if (group.members.length >= fewest && group.size > best.size) best = group;
    }
  }
  return best.members;
}

export function tagText(element: Element): string {
  const [id, classes] = ['id', 'class'].map((name) => element.attribute(name)?.trim().split(/\s+/, 3).join(' '));
  return `<${element.name}${id ? ` id=${quote(id, 40)}` : classes ? ` class=${quote(classes, 40)}` : ''}>`;
}
