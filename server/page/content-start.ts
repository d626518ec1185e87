// Finds where a page's content starts, below its menus. The Page tab opens there if no field has a match.
import { type Element, firstChildOf, type Node, nodeAfter, parentOf } from '../../core/parse/tree';
import type { PageText } from '../../core/text/page-text';

const LANDMARKS = new Set(['nav', 'aside', 'footer', 'dialog', 'select', 'button']);
const LANDMARK_ROLES = /^(?:navigation|banner|complementary|contentinfo|dialog|menu|menubar|search)$/;
/** Each character of ordinary text scores 1, and each character in a link or a menu subtracts this much. */
const LINK_COST = 0.5;
/** The score of a single text is capped, so that one long notice does not outweigh a table. */
const MAX_TEXT_WEIGHT = 200;
/** How many text nodes before or after the content's start are searched for its title. */
const TITLE_REACH = 40;
const MAX_STARTS = 10;

/** Returns the elements at which the content may start, the best first. The others are fallbacks if CSS hides it. */
export function contentStartsOf(page: PageText): Element[] {
  const texts = weightedTextsOf(page);
  const inMain = texts.filter(({ isMain }) => isMain);
  const candidates = inMain.some(({ weight }) => weight > 0) ? inMain : texts;
  // Find the run of texts with the highest total score (Kadane's algorithm).
  let [sum, start] = [0, 0];
  let best = { sum: 0, start: 0, end: 0 };
  candidates.forEach(({ weight }, at) => {
    if (sum <= 0) [sum, start] = [0, at];
    sum += weight;
    if (sum > best.sum) best = { sum, start, end: at };
  });
  const opening = candidates.slice(best.start, Math.min(best.end, best.start + TITLE_REACH) + 1);
  const above = candidates.slice(Math.max(0, best.start - TITLE_REACH), best.start);
  const beforeProse = opening.slice(
    0,
    Math.max(
      0,
      opening.findIndex(({ weight }) => weight === MAX_TEXT_WEIGHT),
    ),
  );
  const title =
    (candidates === inMain ? inMain : opening).find(({ heading }) => heading === 'h1') ??
    above.findLast(({ heading, weight }) => heading === 'h1' && weight > 0) ??
    beforeProse.findLast(({ heading }) => heading);
  return [...(title ? [title] : []), ...opening.slice(0, MAX_STARTS)].map(({ holder }) => holder);
}

interface TextContext {
  isMenu: boolean;
  isMain: boolean;
  /** The tag name of the enclosing heading, if any. */
  heading?: string;
}

function weightedTextsOf({ document, rules }: PageText): (TextContext & { holder: Element; weight: number })[] {
  const contexts = new Map<unknown, TextContext>([[document, { isMenu: false, isMain: false }]]);
  const texts: ReturnType<typeof weightedTextsOf> = [];
  for (let node: Node | null = document.first; node;) {
    const outer = contexts.get(node.parent)!;
    let inner: Node | null = null;
    if (node.kind === 'element' && !rules.skipRule(node) && node.attribute('hidden') === undefined) {
      const [name, role = ''] = [node.htmlName, node.attribute('role')];
      contexts.set(node, {
        isMenu: outer.isMenu || name === 'a' || LANDMARKS.has(name) || LANDMARK_ROLES.test(role),
        isMain: outer.isMain || name === 'main' || role === 'main',
        heading: outer.heading ?? /^h[1-6]$/.exec(name)?.[0],
      });
      inner = firstChildOf(node);
    } else if (node.kind === 'text') {
      const length = Math.min(node.value.trim().length, MAX_TEXT_WEIGHT);
      if (length > 0)
        texts.push({ ...outer, holder: parentOf(node)!, weight: outer.isMenu ? -LINK_COST * length : length });
    }
    node = inner ?? nodeAfter(node, document);
  }
  return texts;
}
