// Changes to a page's source. They know the contract only to aim at something that it reads.
import type { Analysis } from '../../../core/analyse';
import type { Edit } from '../../../core/contract/contract-error';
import { allFields } from '../../../core/contract/plan';
import type { Config } from '../../../core/contract/schema';
import { writtenAttributes } from '../../../core/parse/attributes';
import { descendantsOf, type Element, rangeOf, startTagOf } from '../../../core/parse/tree';
import { innermost } from '../../../assist/propose/pick';
import { rangesOf, sitesOf } from '../../../assist/explain/sites';
import { selectAll } from '../../../core/select/select';
import { findHeading } from '../../../core/text/search';
import type { Random } from './random';

export interface Target {
  analysis: Analysis;
  config: Config;
  random: Random;
}
type Change = (target: Target) => Edit[];

const NAMES = ['panel', 'entry-box', 'c-block', 'unit_a', 'tile', 'Module-x9f3k', 'css-1q2w3e', 'stack-item'];
/** New wording is marked, so that the text can be compared without it. */
export const NEW_WORDING = /Overview at a glance|Figure now/;

const insertion = (at: number, text: string): Edit => ({ range: { start: at, end: at }, text });
const around = (element: Element, open: string, close: string) =>
  element.endTagStart < 0 ? [] : [insertion(element.start, open), insertion(element.end, close)];
const inside = (element: Element, text: string): Edit[] =>
  element.endTagStart < 0 ? [] : [{ range: { start: element.startTagEnd, end: element.endTagStart }, text }];

function renaming({ analysis }: Target, attribute: string, rename: (name: string) => string): Edit[] {
  const { source, elements } = analysis.page!.document;
  return elements.flatMap(({ start, startTagEnd }) =>
    writtenAttributes(source.slice(start, startTagEnd))
      .filter(({ name }) => name === attribute)
      .map(({ valueStart, valueEnd }) => ({ start: start + valueStart, end: start + valueEnd }))
      .map((range) => ({ range, text: source.slice(range.start, range.end).replace(/\S+/g, rename) })),
  );
}

function someMatches({ analysis, config, random }: Target): Element[] {
  const selector = random.pick(sitesOf(config).filter(({ role }) => role !== 'filter'))?.selectors[0];
  const matches = selector ? selectAll(analysis.page!.document, selector, '') : [];
  return matches.filter(({ name }) => !/^(?:t[rdh]|tbody|script|meta)$/.test(name));
}

function requiredHeading({ analysis, config }: Target): Element | undefined {
  const phrase = config.require.find(({ heading }) => heading)?.heading;
  return phrase ? findHeading(analysis.page!, phrase) : undefined;
}

/** Words that a field reads are content, not design. */
function isRead({ analysis, config }: Target, element: Element): boolean {
  const ranges = allFields(config.fields).flatMap(({ kind, rule }) =>
    kind === 'list' ? [] : rangesOf(analysis, rule),
  );
  return ranges.some(({ start, end }) => start < element.end && element.start < end);
}

export const REDESIGNS: Record<string, Change> = {
  'one name renamed': (target) => {
    const { config, random } = target;
    const name = random.pick(sitesOf(config).flatMap(({ selectors }) => selectors[0]!.match(/[.#][\w-]+/g) ?? []));
    const renamed = name && random.pick([`${name.slice(1)}-v2`, `site-${name.slice(1)}`, ...NAMES])!;
    return name
      ? renaming(target, name[0] === '#' ? 'id' : 'class', (old) => (old === name.slice(1) ? renamed! : old))
      : [];
  },
  'all classes hashed': (target) => {
    const names = new Map<string, string>();
    const fresh = () => `c${target.random.below(2 ** 31).toString(36)}`;
    return renaming(target, 'class', (old) => names.get(old) ?? names.set(old, fresh()).get(old)!);
  },
  'wrapper added': (target) =>
    someMatches(target).flatMap((element) => {
      const tag = /^(?:a|span|time|b|em|strong)$/.test(element.name) ? 'span' : 'div';
      return around(element, `<${tag} class="holder">`, `</${tag}>`);
    }),
  'tag changed': (target) =>
    someMatches(target).flatMap((element) => {
      const tags: Record<string, string> = { div: 'section', span: 'b', h1: 'h2', h2: 'h3', h3: 'h4', time: 'span' };
      const tag = tags[element.name] ?? (/^(?:main|article|section|header|p)$/.test(element.name) && 'div');
      if (!tag || element.endTagStart < 0) return [];
      const classes = element.attribute('class') === undefined ? ` class="was-${element.name}"` : '';
      return [
        { range: { start: element.start, end: element.start + 1 + element.name.length }, text: `<${tag}${classes}` },
        { range: { start: element.endTagStart, end: element.end }, text: `</${tag}>` },
      ];
    }),
  'column renamed': (target) => {
    const {
      analysis: { page },
      config,
      random,
    } = target;
    const header = random.pick(allFields(config.fields).flatMap(({ columns }) => columns.map(({ value }) => value)));
    const cells = page!.document.elements.filter((cell) => cell.name === 'th' && page!.lineOf(cell) === header);
    return cells.some((cell) => isRead(target, cell)) ? [] : cells.flatMap((cell) => inside(cell, 'Figure now'));
  },
  'heading reworded': (target) => {
    const heading = requiredHeading(target);
    return heading && !isRead(target, heading) ? inside(heading, 'Overview at a glance') : [];
  },
  'moved into a skipped region': (target) => {
    const heading = requiredHeading(target);
    const skip = [target.config.text.skip].flat().find((selector) => /^(?:\.[\w-]+|aside)$/.test(selector));
    if (!heading || !skip) return [];
    return skip === 'aside'
      ? around(heading, '<aside class="masthead-box">', '</aside>')
      : around(heading, `<div class="${skip.slice(1)} masthead-box">`, '</div>');
  },
};

/** Another day's content: the first record is gone, or a value has other digits. */
export const NEWS: Change[] = [
  ({ analysis }) =>
    analysis.trace!.flatMap((trace) =>
      trace.kind === 'list' && trace.records.length > 4 ? { range: trace.records[0]!.range, text: '' } : [],
    ),
  (target) => {
    const { element, text } = someValue(target) ?? {};
    return element && /\d/.test(text!) ? inside(element, otherDigits(text!)) : [];
  },
];

/** The old value is gone or out of date, so a repair can only be right by giving the new one. */
export const TRAPS: Record<string, (target: Target) => { edits: Edit[]; truth: Edit[] | undefined }> = {
  'value struck out beside a new one': (target) => {
    const { element, text } = someValue(target) ?? {};
    if (!element || !/\d/.test(text!)) return { edits: [], truth: [] };
    const markup = `<s class="before">${text}</s> <b class="today">${otherDigits(text!)}</b>`;
    return { edits: [{ range: rangeOf(element), text: markup }], truth: inside(element, otherDigits(text!)) };
  },
  'value replaced by something else': (target) => {
    const { element } = someValue(target) ?? {};
    const edits = element ? [{ range: startTagOf(element), text: `<${element.name} class="notice">` }] : [];
    return { edits: [...edits, ...(element ? inside(element, 'Free delivery from 20') : [])], truth: undefined };
  },
};

function someValue({ analysis, random }: Target): { element: Element; text: string } | undefined {
  const { document } = analysis.page!;
  const items = analysis.trace!.flatMap((trace) => (trace.kind === 'value' ? trace.items : []));
  const elements = items.flatMap(({ range }) => innermost(document.elements, range) ?? []);
  const plain = elements.filter(
    (one) => descendantsOf(one).length === 0 && one.name !== 'script' && one.endTagStart > 0,
  );
  const element = random.pick(plain);
  return element && { element, text: document.source.slice(element.startTagEnd, element.endTagStart) };
}

function otherDigits(text: string): string {
  return text.replace(/&#?\w+;|\d/g, (found) => (found.length > 1 ? found : found === '1' ? '2' : '1'));
}
