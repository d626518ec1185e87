// Damage to the page as a whole.
import type { Edit } from '../../core/contract/contract-error';
import { writtenAttributes } from '../../core/parse/attributes';
import { childrenOf, type Element, rangeOf, startTagOf } from '../../core/parse/tree';
import { placeOf } from '../../core/range';
import { selectAll } from '../../core/select/select';
import { OPTIONAL_END_TAGS } from '../../core/text/defaults';
import type { PageText } from '../../core/text/page-text';
import { DEFAULT_SKIP } from '../../core/text/rules';
import { quote } from '../../core/wording';
import { tagText } from '../pages';
import type { Mutation, Original } from './mutant';
import { allSelectorsOf } from './selectors';

const document = (title: string, body: string): string => `<!doctype html><title>${title}</title><body>${body}</body>`;
const MAX_WRAPPERS = 10;
const APOLOGY = '<h1>Something went wrong</h1><p>We could not load this page. Please try again later.</p>';
const MOUNT = '<div id="root">Loading…</div><script src="/assets/app.js"></script>';
const STAND_INS = [
  [
    'error-page',
    'a bot check',
    document('Just a moment...', '<h1>Checking your browser</h1><form id="challenge-form"></form>'),
  ],
  ['error-page', 'a server error page', document('503 Service Unavailable', '<h1>Service Unavailable</h1>')],
  ['error-page', "an error page in the site's own words", document('Sorry', APOLOGY)],
  ['shell', 'an application shell', document('App', MOUNT)],
] as const;

export function standIns({ page }: Original): Mutation[] {
  const range = { start: 0, end: page.document.source.length };
  return STAND_INS.map(([kind, what, text]) => ({
    kind,
    description: `The page is ${what}`,
    edits: [{ range, text }],
  }));
}

export function mainRegionMutations({ page }: Original): Mutation[] {
  const main = mainRegionOf(page);
  if (!main) return [];
  const name = tagText(main);
  const range = rangeOf(main);
  const inside = { start: main.startTagEnd, end: main.endTagStart < 0 ? range.end : main.endTagStart };
  const renamed = [
    { range: startTagOf(main), text: '<div class="page-body-v2">' },
    { range: { start: inside.end, end: range.end }, text: '</div>' },
  ];
  return [
    { kind: 'error-page', description: `${name} holds an error message`, edits: [{ range: inside, text: APOLOGY }] },
    { kind: 'shell', description: `${name} is left for a script to fill`, edits: [{ range: inside, text: MOUNT }] },
    { kind: 'drop-main', description: `${name} is gone`, edits: [{ range, text: '' }] },
    { kind: 'rename-main', description: `${name} becomes a <div> of another name`, edits: renamed },
  ];
}

/** The root, a landmark, or else the outermost element that holds most of the text but not all of it. */
function mainRegionOf(page: PageText): Element | undefined {
  const [root] = page.roots as [Element];
  if (!/^(?:html|body)$/.test(root.name)) return root.isImplied ? undefined : root;
  const [landmark] = selectAll(page.document, 'main, [role=main]', 'text');
  if (landmark) return landmark;
  let outer = page.document.elements.find(({ name }) => name === 'body');
  let region: Element | undefined;
  for (let depth = 0; outer && depth < MAX_WRAPPERS; depth++) {
    const parts = childrenOf(outer)
      .filter((child) => !page.rules.skipRule(child))
      .map((child) => ({ child, length: page.lineOf(child).length }))
      .filter(({ length }) => length > 0);
    outer = parts.toSorted((a, b) => b.length - a.length).find(({ length }) => length > page.text.length / 3)?.child;
    if (outer && !outer.isImplied) region = outer;
    if (parts.length > 1) break;
  }
  return region;
}

export function cutOffs({ page, analysis }: Original): Mutation[] {
  const { source } = page.document;
  const inText = [0.5, 0.9].flatMap((share) => {
    const start = Math.floor(page.text.length * share);
    return page.text ? page.sourceRange({ start, end: page.text.length }).start : [];
  });
  const beforeLastRecords = analysis.trace!.flatMap((trace) =>
    trace.kind === 'list' && trace.records.length > 1 ? trace.records.at(-1)!.range.start : [],
  );
  return [...new Set([...beforeLastRecords, ...inText])].map((start) => ({
    kind: 'cut-off',
    description: `The download is cut off on line ${placeOf(source, start).line}`,
    edits: [{ range: { start, end: source.length }, text: '' }],
  }));
}

export function classRenames({ page, config }: Original): Mutation[] {
  const { source, elements } = page.document;
  const written = elements.flatMap(({ start, startTagEnd }) => {
    const attribute = writtenAttributes(source.slice(start, startTagEnd)).find(({ name }) => name === 'class');
    const from = start + (attribute?.valueStart ?? 0);
    return [...source.slice(from, start + (attribute?.valueEnd ?? 0)).matchAll(/\S+/g)].map(({ 0: name, index }) => ({
      name,
      range: { start: from + index, end: from + index + name.length },
    }));
  });
  const numbers = new Map([...new Set(written.map(({ name }) => name))].map((name, index) => [name, index]));
  const renaming = (description: string, some: typeof written): Mutation[] => {
    const edits = some.map(({ name, range }): Edit => ({ range, text: `x${numbers.get(name)}q` }));
    return edits.length > 0 ? [{ kind: 'rename-classes', description, edits }] : [];
  };
  const selectors = allSelectorsOf(config);
  const used = new Set(selectors.flatMap((selector) => selector.match(/(?<=\.)[\p{L}\d_-]+/gu) ?? []));
  return [
    ...[...used].flatMap((wanted) =>
      renaming(
        `The class ${quote(wanted)} is renamed`,
        written.filter(({ name }) => name === wanted),
      ),
    ),
    ...renaming('Every class is renamed', written),
  ];
}

/** For each rule that skips, its first element; and of the default skips the last one that has text after it. */
export function unclosedSkips({ page }: Original): Mutation[] {
  const textEnd = page.text ? page.sourceRange({ start: 0, end: page.text.length }).end : 0;
  const closed = page.rendering.skipped.filter(
    ({ element }) => element.endTagStart >= 0 && element.end < textEnd && !OPTIONAL_END_TAGS.has(element.name),
  );
  const byRule = new Map<string, (typeof closed)[number]>();
  for (const skip of closed) if (skip.rule === DEFAULT_SKIP || !byRule.has(skip.rule)) byRule.set(skip.rule, skip);
  return [...byRule.values()].map(({ element }) => ({
    kind: 'unclosed-skip',
    description: `The skipped ${tagText(element)} on line ${placeOf(page.document.source, element.start).line} is left unclosed`,
    edits: [{ range: { start: element.endTagStart, end: element.end }, text: '' }],
  }));
}
