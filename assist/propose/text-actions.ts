// The code actions for text rules: require a phrase, mark it as the sign of an error page or an empty list, skip a
// region, or make a region the root.
import { firstResultOf } from '../../core/collections';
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
  appendAt,
  type Change,
  goodFixturesOf,
  proposalOf,
  type ProposedEdit,
  removeAt,
  setAt,
  Trial,
  type TrialContext,
} from '../edits/trial';
import { ownSelectorsOf, type SelectorDraft } from '../infer/element-selectors';
import { durableSelector, selectorsFor, usesPosition } from '../infer/selector';
import { NAME_KINDS, usesToken } from '../infer/selector-draft';
import { suggestedMinLength, truncatePhrase, longestPhraseWithoutDigits } from '../infer/steady';
import type { PageSelection } from './selection';

interface RelaxedTrial {
  trial: Trial;
  /** A suffix for the action's title that describes the other rules that were relaxed. */
  note: string;
}

const CONTAINER = /^(?:main|article|section|div|form|table|ul|ol|dl|td|aside|nav|header|footer|.+-.+)$/;
const BOILERPLATE_TAG = /^(?:nav|aside|header|footer|form|dialog)$/;
/** A selector that costs less than this uses the element's own name, rather than its tag or a styling class. */
const NAMED_SELECTOR_COST = 3.9;
const MAX_CONTAINERS = 20;

export function markerActions(
  context: TrialContext,
  page: PageText,
  selected: PageSelection,
): (ProposedEdit | undefined)[] {
  const phrases = phraseMarkersAt(page, selected).filter((marker) => findMarker(page, marker, ''));
  const isInText = selected.lineage.every((element) => !page.rules.skipRule(element));
  const isInRoot =
    page.config.root === undefined || page.isRootMissing || page.roots.some((root) => selected.lineage.includes(root));
  const usable = phrases.filter(({ title }) => title !== undefined || (isInText && isInRoot));
  const markers = usable.length > 0 || !selected.span ? usable : elementMarker(page, selected);
  const required = usable.filter(({ title }) => title === undefined);
  const { config } = context.contract;
  const hasMarkerIn = (rules: Marker[]): boolean =>
    rules.some((rule) => markers.some((own) => describeMarker(own) === describeMarker(rule)));
  return [
    hasMarkerIn(config.require) ? undefined : firstResultOf(required, (rule) => requireAction(context, rule)),
    hasMarkerIn([...config.require, ...config.reject])
      ? undefined
      : firstResultOf(markers, (marker) => rejectAction(context, marker)),
    hasMarkerIn([...config.require, ...config.empty])
      ? undefined
      : firstResultOf(markers, (marker) => emptyAction(context, marker)),
  ];
}

/**
 * Returns markers for the selected words: first as they are, then without the parts that may differ on another page.
 */
function phraseMarkersAt(page: PageText, { lineage, text, span, isSelected }: PageSelection): Marker[] {
  const heading = lineage.find(({ name }) => HEADINGS.has(name));
  const words = heading && !isSelected ? page.lineOf(heading) : span && text.slice(span.start, span.end);
  if (!words) return [];
  const key = heading ? 'heading' : lineage[0] === page.title()?.element ? 'title' : 'text';
  const line = words.replace(/[\t\n]+/g, ' ');
  const phrase = isSelected && line.length < 200 ? line : truncatePhrase(line);
  return [...new Set([phrase, longestPhraseWithoutDigits(phrase) ?? phrase])].map((value) => ({ [key]: value }));
}

/** Returns a selector marker, for words that are outside the extracted text and so cannot be matched as a phrase. */
function elementMarker(page: PageText, { element }: PageSelection): Marker[] {
  const selector = durableSelector(page.document, [element]);
  return selector && usesToken(selector, ...NAME_KINDS) ? [{ select: selector.text }] : [];
}

function describeMarker({ heading, text, title, select }: Marker): string {
  if (heading !== undefined) return `the heading ${quote(heading, 40)}`;
  if (title !== undefined) return `the title ${quote(title, 40)}`;
  return select === undefined ? `the text ${quote(text ?? '', 40)}` : `the element ${select}`;
}

function requireAction(context: TrialContext, rule: Marker): ProposedEdit | undefined {
  const trial = Trial.of(context, [appendAt(['require'], rule)]);
  return trial?.isHarmless() ? proposalOf(trial, 'require', `Require ${describeMarker(rule)}`) : undefined;
}

function rejectAction(context: TrialContext, marker: Marker): ProposedEdit | undefined {
  const trial = Trial.of(context, [appendAt(['reject'], marker)]);
  if (trial?.analysisOf().result.status !== 'error-page' || !trial.breaksNoFixture()) return undefined;
  return proposalOf(trial, 'reject', `Mark ${describeMarker(marker)} as an error marker`);
}

function emptyAction(context: TrialContext, marker: Marker): ProposedEdit | undefined {
  const lists = listsAmong(context.contract.config.fields);
  const missingLists = lists.filter(({ rule }) =>
    context.page.analysis.trace?.some((trace) => trace.rule === rule && trace.state === 'missing'),
  );
  if (lists.length > 0 && missingLists.length === 0) return undefined;
  const isShared = lists.length === 0 || (lists.length === 1 && lists[0]!.empty.length === 0);
  const paths: RulePath[] = isShared ? [['empty']] : missingLists.map(({ path }) => [...path, 'empty']);
  const changes = paths.map((path) => appendAt(path, marker));
  const { trial, note } = tryAndRelax(context, changes, true) ?? {};
  if (!trial?.breaksNoFixture()) return undefined;
  const { result, trace = [] } = trial.analysisOf();
  const isConfirmed = missingLists.every(({ rule }) =>
    trace.some((list) => list.rule === rule && list.state === 'empty'),
  );
  if (lists.length > 0 ? !isConfirmed || trial.newErrors().length > 0 : !passes(result.status)) return undefined;
  return proposalOf(trial, 'empty', `Mark ${describeMarker(marker)} as an empty marker${note}`);
}

export function regionActions(
  context: TrialContext,
  page: PageText,
  { lineage }: PageSelection,
): (ProposedEdit | undefined)[] {
  if (lineage.some((element) => page.rules.skipRule(element))) return [];
  const isNamed = (element: Element): boolean => ownSelectorsOf(element)[0]!.cost < NAMED_SELECTOR_COST;
  const rootAt = lineage.findIndex((element) => page.roots.includes(element));
  const isWhole = page.config.root === undefined || page.isRootMissing;
  const inside = isWhole ? lineage : lineage.slice(0, Math.max(0, rootAt));
  const nearest = inside.find((element) => page.rules.isBlock(element) || isNamed(element));
  const around =
    inside.find(({ name }) => BOILERPLATE_TAG.test(name)) ??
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
    narrowTextAction(context, 'skip', `Skip ${what} (${selector})`, appendAt(['text', 'skip'], selector));
  // If there are several similar regions, such as advertisements, skip them by name rather than by position.
  const { text, cost } = ownSelectorsOf(region)[0]!;
  const alike = cost < NAMED_SELECTOR_COST ? selectAll(page.document, text, '') : [];
  const all = alike.length > 1 ? attempt(text, `all ${alike.length} regions like this`) : undefined;
  const inner = new Set(descendantsOf(region));
  const tolerates = (other: Element): boolean => inner.has(other);
  const skipOnlyThis = (selector: SelectorDraft): ProposedEdit | undefined =>
    all && (usesPosition(selector) || selector.text === text) ? undefined : attempt(selector.text, 'this region');
  return [firstResultOf(selectorsFor(page.document, [region], { tolerates }), skipOnlyThis, 2), all];
}

function rootAction(context: TrialContext, page: PageText, region: Element): ProposedEdit | undefined {
  if (page.roots.length === 1 && page.roots[0] === region) return undefined;
  const others = goodFixturesOf(context).flatMap(({ analysis }) => analysis.page ?? []);
  const selector = firstResultOf(
    selectorsFor(page.document, [region]),
    ({ text }) => (others.every(({ document }) => selectAll(document, text, '').length > 0) ? text : undefined),
    12,
  );
  if (!selector) return undefined;
  return narrowTextAction(
    context,
    'root',
    `Use this region as the root (${selector})`,
    setAt(['text', 'root'], selector),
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
  const changesNothing = kind === 'skip' && trial.analysisOf().page?.text === context.page.analysis.page?.text;
  return changesNothing ? undefined : proposalOf(trial, kind, title + note);
}

/**
 * Tries `changes`, and relaxes the `require` rules that fail as a result. A starter contract describes the whole
 * original text, so narrowing the text may need a lower `minLength` or fewer required phrases and elements. Only new
 * failures are relaxed, unless `mustPass` is true.
 */
function tryAndRelax(context: TrialContext, changes: Change[], mustPass = false): RelaxedTrial | undefined {
  const trial = Trial.of(context, changes);
  if (!trial) return undefined;
  const errors = mustPass ? errorsOf(trial.analysisOf().result) : trial.newErrors();
  const missingIndexes = requireIndexesOf(errors, /^missing-(?:heading|text|element)$/);
  const pages = [context.page, ...goodFixturesOf(context)];
  const tooShortIndexes = requireIndexesOf(
    [...errors, ...goodFixturesOf(context).flatMap((fixture) => trial.newErrors(fixture))],
    /^text-too-short$/,
  );
  if (missingIndexes.length + tooShortIndexes.length === 0) return { trial, note: '' };
  const floor = Math.min(...pages.map((page) => suggestedMinLength(trial.analysisOf(page).page?.text ?? '')));
  const adjusted = Trial.of(context, [
    ...changes,
    ...tooShortIndexes.map((index) => setAt(['require', index, 'minLength'], floor)),
    ...missingIndexes.toReversed().map((index) => removeAt(['require', index])),
  ]);
  const rule = context.contract.config.require[missingIndexes[0] ?? 0]!;
  const what =
    missingIndexes.length === 1
      ? quote(rule.heading ?? rule.text ?? rule.select!, 30)
      : plural(missingIndexes.length, 'thing');
  const notes = [
    tooShortIndexes.length > 0 && `lower minLength to ${floor}`,
    missingIndexes.length > 0 && `stop requiring ${what}`,
  ];
  return adjusted && { trial: adjusted, note: `, and ${notes.filter(Boolean).join(' and ')}` };
}

function requireIndexesOf(findings: Finding[], code: RegExp): number[] {
  const indexes = findings.filter((finding) => code.test(finding.code)).map(({ rule }) => Number(parsePath(rule!)[1]));
  return [...new Set(indexes)].toSorted((a, b) => a - b);
}
