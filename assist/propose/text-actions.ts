// The code actions for text rules: require a phrase, mark it as the sign of an error page or an empty list, skip a
// region, or make a region the root.
import { firstOf } from '../../core/collections';
import { listsAmong } from '../../core/contract/plan';
import { parsePath, type RulePath } from '../../core/contract/rule-path';
import type { Marker } from '../../core/contract/rule-schema';
import { descendantsOf, type Element } from '../../core/parse/tree';
import { errorsOf, type Finding } from '../../core/result';
import { passes } from '../../core/status';
import { selectAll } from '../../core/select/select';
import { HEADINGS } from '../../core/parse/element-names';
import type { PageText } from '../../core/text/page-text';
import { findMarker } from '../../core/text/search';
import { plural, quote } from '../../core/wording';
import {
  appending,
  type Change,
  goodFixturesOf,
  proposalOf,
  type ProposedEdit,
  removing,
  setting,
  Trial,
  type TrialContext,
} from '../edits/trial';
import { ownSelectorsOf, type SelectorDraft } from '../infer/element-selectors';
import { durableSelector, selectorsFor, usesPosition } from '../infer/selector';
import { NAMES, uses } from '../infer/selector-draft';
import { lengthFloor, shortened, steadyPart } from '../infer/steady';
import type { Selected } from './selection';

interface Relaxed {
  trial: Trial;
  /** A suffix for the action's title that describes the other rules that were relaxed. */
  note: string;
}

const CONTAINER = /^(?:main|article|section|div|form|table|ul|ol|dl|td|aside|nav|header|footer|.+-.+)$/;
const FURNITURE = /^(?:nav|aside|header|footer|form|dialog)$/;
/** A selector that costs less than this uses the element's own name, rather than its tag or a styling class. */
const NAMED_COST = 3.9;
const MAX_CONTAINERS = 20;

export function markerActions(context: TrialContext, page: PageText, selected: Selected): (ProposedEdit | undefined)[] {
  const phrases = phrasesAt(page, selected).filter((marker) => findMarker(page, marker, ''));
  const isInText = selected.lineage.every((element) => !page.rules.skipRule(element));
  const isInRoot =
    page.config.root === undefined || page.isRootMissing || page.roots.some((root) => selected.lineage.includes(root));
  const usable = phrases.filter(({ title }) => title !== undefined || (isInText && isInRoot));
  const markers = usable.length > 0 || !selected.span ? usable : elementMarker(page, selected);
  const required = usable.filter(({ title }) => title === undefined);
  const { config } = context.contract;
  const isIn = (rules: Marker[]): boolean =>
    rules.some((rule) => markers.some((own) => describe(own) === describe(rule)));
  return [
    isIn(config.require) ? undefined : firstOf(required, (rule) => requireAction(context, rule)),
    isIn([...config.require, ...config.reject])
      ? undefined
      : firstOf(markers, (marker) => rejectAction(context, marker)),
    isIn([...config.require, ...config.empty]) ? undefined : firstOf(markers, (marker) => emptyAction(context, marker)),
  ];
}

/**
 * Returns markers for the selected words: first as they are, then without the parts that may differ on another page.
 */
function phrasesAt(page: PageText, { lineage, text, span, isSelected }: Selected): Marker[] {
  const heading = lineage.find(({ name }) => HEADINGS.has(name));
  const words = heading && !isSelected ? page.lineOf(heading) : span && text.slice(span.start, span.end);
  if (!words) return [];
  const key = heading ? 'heading' : lineage[0] === page.title()?.element ? 'title' : 'text';
  const line = words.replace(/[\t\n]+/g, ' ');
  const phrase = isSelected && line.length < 200 ? line : shortened(line);
  return [...new Set([phrase, steadyPart(phrase) ?? phrase])].map((value) => ({ [key]: value }));
}

/** Returns a selector marker, for words that are outside the extracted text and so cannot be matched as a phrase. */
function elementMarker(page: PageText, { element }: Selected): Marker[] {
  const selector = durableSelector(page.document, [element]);
  return selector && uses(selector, ...NAMES) ? [{ select: selector.text }] : [];
}

function describe({ heading, text, title, select }: Marker): string {
  if (heading !== undefined) return `the heading ${quote(heading, 40)}`;
  if (title !== undefined) return `the title ${quote(title, 40)}`;
  return select === undefined ? `the text ${quote(text ?? '', 40)}` : `the element ${select}`;
}

function requireAction(context: TrialContext, rule: Marker): ProposedEdit | undefined {
  const trial = Trial.of(context, [appending(['require'], rule)]);
  return trial?.isHarmless() ? proposalOf(trial, 'require', `Require ${describe(rule)}`) : undefined;
}

function rejectAction(context: TrialContext, marker: Marker): ProposedEdit | undefined {
  const trial = Trial.of(context, [appending(['reject'], marker)]);
  if (trial?.on().result.status !== 'error-page' || !trial.keepsFixtures()) return undefined;
  return proposalOf(trial, 'reject', `Mark ${describe(marker)} as an error marker`);
}

function emptyAction(context: TrialContext, marker: Marker): ProposedEdit | undefined {
  const lists = listsAmong(context.contract.config.fields);
  const bare = lists.filter(({ rule }) =>
    context.page.analysis.trace?.some((trace) => trace.rule === rule && trace.state === 'missing'),
  );
  if (lists.length > 0 && bare.length === 0) return undefined;
  const isShared = lists.length === 0 || (lists.length === 1 && lists[0]!.empty.length === 0);
  const paths: RulePath[] = isShared ? [['empty']] : bare.map(({ path }) => [...path, 'empty']);
  const changes = paths.map((path) => appending(path, marker));
  const { trial, note } = tryAndRelax(context, changes, true) ?? {};
  if (!trial?.keepsFixtures()) return undefined;
  const { result, trace = [] } = trial.on();
  const isConfirmed = bare.every(({ rule }) => trace.some((list) => list.rule === rule && list.state === 'empty'));
  if (lists.length > 0 ? !isConfirmed || trial.newErrors().length > 0 : !passes(result.status)) return undefined;
  return proposalOf(trial, 'empty', `Mark ${describe(marker)} as an empty marker${note}`);
}

export function regionActions(
  context: TrialContext,
  page: PageText,
  { lineage }: Selected,
): (ProposedEdit | undefined)[] {
  if (lineage.some((element) => page.rules.skipRule(element))) return [];
  const isNamed = (element: Element): boolean => ownSelectorsOf(element)[0]!.cost < NAMED_COST;
  const rootAt = lineage.findIndex((element) => page.roots.includes(element));
  const isWhole = page.config.root === undefined || page.isRootMissing;
  const inside = isWhole ? lineage : lineage.slice(0, Math.max(0, rootAt));
  const nearest = inside.find((element) => page.rules.isBlock(element) || isNamed(element));
  const around =
    inside.find(({ name }) => FURNITURE.test(name)) ??
    inside.find((element) => CONTAINER.test(element.name) && isNamed(element));
  const containers = lineage.filter(({ name }) => CONTAINER.test(name)).slice(0, MAX_CONTAINERS);
  const roots = [
    containers.find((element) => element === lineage[0] || (isNamed(element) && !isRepeated(page, element))),
    lineage.find(({ name }) => name === 'main'),
  ];
  const distinct = (elements: (Element | undefined)[]): Element[] =>
    [...new Set(elements)].filter((element) => element !== undefined);
  return [
    ...distinct([nearest, around]).flatMap((region) => skipActions(context, page, region)),
    ...distinct(roots[0] || roots[1] ? roots : [containers[0]]).map((region) => rootAction(context, page, region)),
  ];
}

function isRepeated(page: PageText, element: Element): boolean {
  return selectAll(page.document, ownSelectorsOf(element)[0]!.text, '').length > 1;
}

function skipActions(context: TrialContext, page: PageText, region: Element): (ProposedEdit | undefined)[] {
  const attempt = (selector: string, what: string): ProposedEdit | undefined =>
    narrowTextAction(context, 'skip', `Skip ${what} (${selector})`, appending(['text', 'skip'], selector));
  // If there are several similar regions, such as advertisements, skip them by name rather than by position.
  const { text, cost } = ownSelectorsOf(region)[0]!;
  const alike = cost < NAMED_COST ? selectAll(page.document, text, '') : [];
  const all = alike.length > 1 ? attempt(text, `all ${alike.length} regions like this`) : undefined;
  const inner = new Set(descendantsOf(region));
  const tolerates = (other: Element): boolean => inner.has(other);
  const alone = (selector: SelectorDraft): ProposedEdit | undefined =>
    all && (usesPosition(selector) || selector.text === text) ? undefined : attempt(selector.text, 'this region');
  return [firstOf(selectorsFor(page.document, [region], { tolerates }), alone, 2), all];
}

function rootAction(context: TrialContext, page: PageText, region: Element): ProposedEdit | undefined {
  if (page.roots.length === 1 && page.roots[0] === region) return undefined;
  const others = goodFixturesOf(context).flatMap(({ analysis }) => analysis.page ?? []);
  const selector = firstOf(
    selectorsFor(page.document, [region]),
    ({ text }) => (others.every(({ document }) => selectAll(document, text, '').length > 0) ? text : undefined),
    12,
  );
  if (!selector) return undefined;
  return narrowTextAction(
    context,
    'root',
    `Use this region as the root (${selector})`,
    setting(['text', 'root'], selector),
  );
}

function narrowTextAction(
  context: TrialContext,
  kind: 'skip' | 'root',
  title: string,
  change: Change,
): ProposedEdit | undefined {
  const { trial, note } = tryAndRelax(context, [change]) ?? {};
  if (!trial?.isHarmless()) return undefined;
  const isIdle = kind === 'skip' && trial.on().page?.text === context.page.analysis.page?.text;
  return isIdle ? undefined : proposalOf(trial, kind, title + note);
}

/**
 * Tries `changes`, and relaxes the `require` rules that fail as a result. A starter contract describes the whole
 * original text, so narrowing the text may need a lower `minLength` or fewer required phrases and elements. Only new
 * failures are relaxed, unless `mustPass` is true.
 */
function tryAndRelax(context: TrialContext, changes: Change[], mustPass = false): Relaxed | undefined {
  const trial = Trial.of(context, changes);
  if (!trial) return undefined;
  const errors = mustPass ? errorsOf(trial.on().result) : trial.newErrors();
  const lost = indexesOf(errors, /^missing-(?:heading|text|element)$/);
  const pages = [context.page, ...goodFixturesOf(context)];
  const short = indexesOf(
    [...errors, ...goodFixturesOf(context).flatMap((fixture) => trial.newErrors(fixture))],
    /^text-too-short$/,
  );
  if (lost.length + short.length === 0) return { trial, note: '' };
  const floor = Math.min(...pages.map((page) => lengthFloor(trial.on(page).page?.text ?? '')));
  const adjusted = Trial.of(context, [
    ...changes,
    ...short.map((index) => setting(['require', index, 'minLength'], floor)),
    ...lost.toReversed().map((index) => removing(['require', index])),
  ]);
  const rule = context.contract.config.require[lost[0] ?? 0]!;
  const what = lost.length === 1 ? quote(rule.heading ?? rule.text ?? rule.select!, 30) : plural(lost.length, 'thing');
  const notes = [short.length > 0 && `lower minLength to ${floor}`, lost.length > 0 && `stop requiring ${what}`];
  return adjusted && { trial: adjusted, note: `, and ${notes.filter(Boolean).join(' and ')}` };
}

function indexesOf(findings: Finding[], code: RegExp): number[] {
  const indexes = findings.filter((finding) => code.test(finding.code)).map(({ rule }) => Number(parsePath(rule!)[1]));
  return [...new Set(indexes)].toSorted((a, b) => a - b);
}
