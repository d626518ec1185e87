// Compares what selectors match here with what they match in Chromium.
import { chromium } from 'playwright-core';
import which from 'which';
import { descendantsOf, type Document, parentOf } from '../../core/parse/tree';
import { selectorProblem } from '../../core/select/compile';
import { selectAll } from '../../core/select/select';

export const CHROMIUM = ['chromium', 'chromium-browser', 'google-chrome']
  .map((name) => which.sync(name, { nothrow: true }))
  .find(Boolean);

/** `scope` is the place in the document of the element that is searched, as a record is. */
export interface Query {
  selector: string;
  scope?: number;
}

const ADDRESS = 'http://page.invalid/';

/** Runs in the page. A page's forms and images can shadow the properties of its document, so prototypes are asked. */
const ASK = `(queries) => {
  const elements = [...Document.prototype.querySelectorAll.call(document, '*')];
  const places = new Map(elements.map((element, place) => [element, place]));
  const read = (type, name, element) => Object.getOwnPropertyDescriptor(type.prototype, name).get.call(element);
  const matchesOf = ({ selector, scope }) => {
    if (scope === undefined) return [...Document.prototype.querySelectorAll.call(document, selector)];
    const own = Element.prototype.matches.call(elements[scope], selector) ? [elements[scope]] : [];
    return [...own, ...Element.prototype.querySelectorAll.call(elements[scope], selector)];
  };
  return {
    tree: elements.map((each) => read(Element, 'localName', each) + ' ' + places.get(read(Node, 'parentElement', each))),
    answers: queries.map((query) => {
      try {
        return matchesOf(query).map((element) => places.get(element)).join();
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
  // The policy stops every script and download, and leaves the parser's scripting flag on. A 204 stops a refresh.
  const headers = { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': "default-src 'none'" };

  async function compare(document: Document, queries: Query[]) {
    // A tab of its own, or the refresh of an earlier page could be taken for this one's request.
    const page = await context.newPage();
    const bodies = [document.source];
    await page.route('**/*', (route) => {
      const body = bodies.pop();
      return route.fulfill(body === undefined ? { status: 204 } : { headers, body });
    });
    await page.goto(ADDRESS, { waitUntil: 'domcontentloaded' });
    const { tree, answers } = await page.evaluate<{ tree: string[]; answers: (string | null)[] }>(
      `(${ASK})(${JSON.stringify(queries)})`,
    );
    await page.unrouteAll({ behavior: 'ignoreErrors' });
    await page.close();
    return compared(document, queries, tree, answers);
  }
  return { compare, version: browser.version(), stop: () => browser.close() };
}

function compared(document: Document, queries: Query[], tree: string[], answers: (string | null)[]) {
  const { elements } = document;
  const places = new Map(elements.map((element, place) => [element, place]));
  const ownTree = elements.map((element) => `${element.name} ${places.get(parentOf(element)!)}`);
  const result = { otherTree: '', compared: 0, matching: 0, refused: [] as string[], differences: [] as string[] };
  if (ownTree.join() !== tree.join()) return { ...result, otherTree: treeDifference(document, ownTree, tree) };
  queries.forEach(({ selector, scope }, index) => {
    const expected = answers[index];
    if (expected === null) return void result.refused.push(selector);
    const found = selectorProblem(selector) ?? ownAnswer(selector, scope);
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
    const place = some.find((each) => each && !others.includes(each));
    const element = elements[Number(place)];
    return element
      ? `${place} ${document.source.slice(element.start, element.startTagEnd).slice(0, 100)}`
      : (place ?? 'none');
  }

  function ownAnswer(selector: string, place: number | undefined) {
    const scope = place === undefined ? undefined : elements[place]!;
    const search = scope && { scope, among: [scope, ...descendantsOf(scope)] };
    return selectAll(document, selector, 'rule', search)
      .map((element) => places.get(element))
      .join();
  }
}

export const KNOWN_TREE_DIFFERENCES = { shadowRoot: 'a shadow root', select: 'elements in a select' };

/** Each entry of a tree is an element's name and the place of its parent. */
function treeDifference({ elements }: Document, ownTree: string[], tree: string[]) {
  const place = [...tree, ''].findIndex((entry, index) => entry !== ownTree[index]);
  if (elements[place]?.attribute('shadowrootmode') !== undefined) return KNOWN_TREE_DIFFERENCES.shadowRoot;
  for (let entry = tree[place]; entry; entry = tree[Number(entry.split(' ')[1])]) {
    if (entry.startsWith('select ')) return KNOWN_TREE_DIFFERENCES.select;
  }
  return `Chromium has "${tree[place]}" for "${ownTree[place]}"`;
}
