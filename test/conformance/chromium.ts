// Compares the elements that our selector engine matches with the elements that Chromium matches.
import { chromium } from 'playwright-core';
import which from 'which';
import { descendantsOf, type Document, parentOf } from '../../core/parse/tree';
import { selectorProblem } from '../../core/select/compile';
import { selectAll } from '../../core/select/select';

export const CHROMIUM = ['chromium', 'chromium-browser', 'google-chrome']
  .map((name) => which.sync(name, { nothrow: true }))
  .find(Boolean);

/**
 * `scope` is the document-order index of the element to search within, in the way that a field searches within a
 * record.
 */
export interface Query {
  selector: string;
  scope?: number;
}

const PAGE_URL = 'http://page.invalid/';

/**
 * This script runs in the page. Named forms and images can shadow DOM properties, so the script calls the prototypes
 * directly.
 */
const QUERY_SCRIPT = `(queries) => {
  const elements = [...Document.prototype.querySelectorAll.call(document, '*')];
  const indexes = new Map(elements.map((element, position) => [element, position]));
  const read = (type, name, element) => Object.getOwnPropertyDescriptor(type.prototype, name).get.call(element);
  const matchesOf = ({ selector, scope }) => {
    if (scope === undefined) return [...Document.prototype.querySelectorAll.call(document, selector)];
    const own = Element.prototype.matches.call(elements[scope], selector) ? [elements[scope]] : [];
    return [...own, ...Element.prototype.querySelectorAll.call(elements[scope], selector)];
  };
  return {
    tree: elements.map((each) => read(Element, 'localName', each) + ' ' + indexes.get(read(Node, 'parentElement', each))),
    answers: queries.map((query) => {
      try {
        return matchesOf(query).map((element) => indexes.get(element)).join();
      } catch {
        return null;
      }
    }),
  };
}`;

export async function startChromium() {
  const browser = await chromium.launch({
    executablePath: CHROMIUM!,
    args: ['--host-resolver-rules=MAP * ~NOTFOUND', '--disable-background-networking', '--disable-gpu'],
  });
  const context = await browser.newContext({ offline: true });
  // This Content Security Policy blocks every script and subresource, but leaves the parser's scripting flag on. A meta
  // refresh is stopped by the 204 response below.
  const headers = { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': "default-src 'none'" };

  async function compare(document: Document, queries: Query[]) {
    // Each comparison gets a new tab. Otherwise an earlier page's meta refresh could be mistaken for the request for
    // this page.
    const page = await context.newPage();
    const bodies = [document.source];
    await page.route('**/*', (route) => {
      const body = bodies.pop();
      return route.fulfill(body === undefined ? { status: 204 } : { headers, body });
    });
    await page.goto(PAGE_URL, { waitUntil: 'domcontentloaded' });
    const { tree, answers } = await page.evaluate<{ tree: string[]; answers: (string | null)[] }>(
      `(${QUERY_SCRIPT})(${JSON.stringify(queries)})`,
    );
    await page.unrouteAll({ behavior: 'ignoreErrors' });
    await page.close();
    return compareMatches(document, queries, tree, answers);
  }
  return { compare, version: browser.version(), stop: () => browser.close() };
}

function compareMatches(document: Document, queries: Query[], tree: string[], answers: (string | null)[]) {
  const { elements } = document;
  const indexes = new Map(elements.map((element, position) => [element, position]));
  const ourTree = elements.map((element) => `${element.name} ${indexes.get(parentOf(element)!)}`);
  const result = { otherTree: '', compared: 0, matching: 0, refused: [] as string[], differences: [] as string[] };
  if (ourTree.join() !== tree.join()) return { ...result, otherTree: treeDifference(document, ourTree, tree) };
  queries.forEach(({ selector, scope }, index) => {
    const expected = answers[index];
    if (expected === null) return void result.refused.push(selector);
    const found = selectorProblem(selector) ?? ourMatches(selector, scope);
    result.compared++;
    if (expected) result.matching++;
    if (found === expected) return;
    const [theirs, ours] = [expected!.split(','), found.split(',')];
    const where = scope === undefined ? '' : ` in element ${scope}`;
    result.differences.push(
      `${selector}${where}: missed ${firstOnlyIn(theirs, ours)}, added ${firstOnlyIn(ours, theirs)}`,
    );
  });
  return result;

  function firstOnlyIn(some: string[], others: string[]) {
    const position = some.find((each) => each && !others.includes(each));
    const element = elements[Number(position)];
    return element
      ? `${position} ${document.source.slice(element.start, element.startTagEnd).slice(0, 100)}`
      : (position ?? 'none');
  }

  function ourMatches(selector: string, position: number | undefined) {
    const scope = position === undefined ? undefined : elements[position]!;
    const search = scope && { scope, among: [scope, ...descendantsOf(scope)] };
    return selectAll(document, selector, 'rule', search)
      .map((element) => indexes.get(element))
      .join();
  }
}

export const KNOWN_TREE_DIFFERENCES = { shadowRoot: 'a shadow root', select: 'elements in a select' };

/**
 * Describes the first difference between two trees. Each entry of a tree is an element's name and its parent's index.
 */
function treeDifference({ elements }: Document, ourTree: string[], tree: string[]) {
  const position = [...tree, ''].findIndex((entry, index) => entry !== ourTree[index]);
  if (elements[position]?.attribute('shadowrootmode') !== undefined) return KNOWN_TREE_DIFFERENCES.shadowRoot;
  for (let entry = tree[position]; entry; entry = tree[Number(entry.split(' ')[1])]) {
    if (entry.startsWith('select ')) return KNOWN_TREE_DIFFERENCES.select;
  }
  return `Chromium has "${tree[position]}" for "${ourTree[position]}"`;
}
