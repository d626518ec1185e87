// Require this heading or text; mark it as the sign of an error page or of an empty list.
import { appendValue } from '../../core/contract/edit';
import { listsAmong } from '../../core/contract/plan';
import type { RulePath } from '../../core/contract/rule-path';
import type { Marker } from '../../core/contract/rule-schema';
import { passes } from '../../core/result';
import { HEADINGS } from '../../core/text/defaults';
import type { PageText } from '../../core/text/page-text';
import { findMarker } from '../../core/text/search';
import { quote } from '../../core/wording';
import { type Proposal, proposalOf } from '../edits/proposal';
import { type Context, firstOf, Trial } from '../edits/trial';
import { shortened, steadyPart } from '../infer/phrases';
import { durableSelector } from '../infer/selector';
import type { Selected } from './pick';
import { relaxed } from './relax';

export function markerActions(context: Context, page: PageText, selected: Selected): (Proposal | undefined)[] {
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
    isIn(config.require) ? undefined : firstOf(required, (rule) => requirement(context, rule)),
    isIn([...config.require, ...config.reject]) ? undefined : firstOf(markers, (marker) => rejection(context, marker)),
    isIn([...config.require, ...config.empty]) ? undefined : firstOf(markers, (marker) => emptiness(context, marker)),
  ];
}

/** The words as they stand, then without what is likely to differ on another page. */
function phrasesAt(page: PageText, { lineage, text, span, isSelected }: Selected): Marker[] {
  const heading = lineage.find(({ name }) => HEADINGS.has(name));
  const words = heading && !isSelected ? page.lineOf(heading) : span && text.slice(span.start, span.end);
  if (!words) return [];
  const key = heading ? 'heading' : lineage[0] === page.title()?.element ? 'title' : 'text';
  const line = words.replace(/[\t\n]+/g, ' ');
  const phrase = isSelected && line.length < 200 ? line : shortened(line);
  return [...new Set([phrase, steadyPart(phrase) ?? phrase])].map((value) => ({ [key]: value }));
}

/** For words outside the extracted text, where only a selector can see. */
function elementMarker(page: PageText, { element }: Selected): Marker[] {
  const select = durableSelector(page.document, [element])?.text;
  return select && /[#.[]/.test(select) ? [{ select }] : [];
}

function describe({ heading, text, title, select }: Marker): string {
  if (heading !== undefined) return `the heading ${quote(heading, 40)}`;
  if (title !== undefined) return `the title ${quote(title, 40)}`;
  return select === undefined ? `the text ${quote(text ?? '', 40)}` : `the element ${select}`;
}

function requirement(context: Context, rule: Marker): Proposal | undefined {
  const trial = Trial.of(context, [(source) => appendValue(source, ['require'], rule)]);
  return trial?.isHarmless() ? proposalOf(trial, 'require', `Require ${describe(rule)}`) : undefined;
}

function rejection(context: Context, marker: Marker): Proposal | undefined {
  const trial = Trial.of(context, [(source) => appendValue(source, ['reject'], marker)]);
  if (trial?.on().result.status !== 'error-page' || !trial.keepsFixtures()) return undefined;
  return proposalOf(trial, 'reject', `Mark ${describe(marker)} as an error marker`);
}

function emptiness(context: Context, marker: Marker): Proposal | undefined {
  const lists = listsAmong(context.contract.config.fields);
  const bare = lists.filter(({ rule }) =>
    context.page.analysis.trace?.some((trace) => trace.rule === rule && trace.state === 'missing'),
  );
  if (lists.length > 0 && bare.length === 0) return undefined;
  const isShared = lists.length === 0 || (lists.length === 1 && lists[0]!.empty.length === 0);
  const paths: RulePath[] = isShared ? [['empty']] : bare.map(({ path }) => [...path, 'empty']);
  const changes = paths.map((path) => (source: string) => appendValue(source, path, marker));
  const { trial, note } = relaxed(context, changes, true) ?? {};
  if (!trial?.keepsFixtures()) return undefined;
  const { result, trace = [] } = trial.on();
  const isConfirmed = bare.every(({ rule }) => trace.some((list) => list.rule === rule && list.state === 'empty'));
  if (lists.length > 0 ? !isConfirmed || trial.newErrors().length > 0 : !passes(result.status)) return undefined;
  return proposalOf(trial, 'empty', `Mark ${describe(marker)} as an empty marker${note}`);
}
