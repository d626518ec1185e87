import { type Element, type Node, parentOf, rangeOf, type Text } from '../../core/parse/tree';
import type { Range } from '../../core/range';
import type { PageText } from '../../core/text/page-text';

export interface SkippedRegion {
  node: Element | Text;
  rule: string;
  range: Range;
}

/** Everything that the text leaves out, by a skip rule or for lying outside the root, in source order. */
export function skippedRegions(page: PageText): SkippedRegion[] {
  if (page.isRootMissing) return [];
  return [
    ...page.rendering.skipped.map(({ element, rule }) => ({ node: element, rule })),
    ...outsideRoots(page.roots).map((node) => ({ node, rule: 'text.root' })),
  ]
    .map((region) => ({ ...region, range: rangeOf(region.node) }))
    .filter(({ range }) => range.end > range.start)
    .toSorted((a, b) => a.range.start - b.range.start);
}

function outsideRoots(roots: readonly Element[]): (Element | Text)[] {
  const ancestors = new Set<Element>();
  for (const root of roots) {
    for (let parent = parentOf(root); parent && !ancestors.has(parent); parent = parentOf(parent))
      ancestors.add(parent);
  }
  const kept = new Set<Node>([...roots, ...ancestors]);
  const outside: (Element | Text)[] = [];
  for (const ancestor of ancestors) {
    for (let node = ancestor.first; node; node = node.next) {
      if (kept.has(node) || node.kind === 'comment') continue;
      if (node.kind === 'element' ? node.first : node.value.trim()) outside.push(node);
    }
  }
  return outside;
}
