// Turns clicks in the Page tab into fields. The client stores the clicks, so these requests are stateless.
import { basename } from 'node:path';
import type { Trial, TrialAnalysis } from '../../assist/edits/trial';
import { type Fixture, indexOfPage } from '../../assist/pages';
import { likelyNextLink } from '../../assist/teach/links';
import type { Readings } from '../../assist/teach/readings';
import { needsUrl, teach as teachFields } from '../../assist/teach/teach';
import { attributesOf, pickedValuesOf } from '../../assist/teach/values';
import { resultOf, type Trace } from '../../core/fields/trace';
import { passes } from '../../core/status';
import { plural, quote } from '../../core/wording';
import { arrayDiff } from '../../project/libraries';
import { effectOf, type PreparedUpdate, prepareUpdate, subjectOf } from '../commands/contract-update';
import { freeContractPath } from '../commands/prepare-files';
import type { PickMatches, Note, ParamsOf, PickType, LessonResult } from '../protocol';
import type { Workspace } from '../workspace/workspace';
import { fieldViews, shownResult } from './field-views';

export function alike(workspace: Workspace, params: ParamsOf<'htmlContract/alike'>): PickMatches {
  const { contract, page } = subjectOf(workspace, params);
  const context = { contract, page, fixtures: [] };
  const { values, list } = pickedValuesOf(context, params.lesson);
  const index = indexOfPage(page, contract);
  const order = index.extraction.order();
  const hasNext = contract.config.next !== undefined || params.lesson.picks.some(({ use }) => use === 'next');
  const nextLink = list && !hasNext ? likelyNextLink(index.page) : undefined;
  return {
    picks: values.map(({ name, matches, wider, attr = '', element }) => ({
      name,
      matches: matches.map((match) => order.indexOf(match)),
      wider,
      attr,
      attributes: attributesOf(element),
    })),
    list: list && { name: list.name, isNew: !list.existing },
    needsUrl: needsUrl(context, values),
    nextLink: nextLink && order.indexOf(nextLink),
  };
}

export function teach(workspace: Workspace, params: ParamsOf<'htmlContract/teach'>): LessonResult {
  return lessonOf(workspace, params).taught;
}

/** Prepares the contract edit and the files that `teach` previews. */
export function prepareLesson(workspace: Workspace, params: ParamsOf<'htmlContract/prepareLesson'>): PreparedUpdate {
  return lessonOf(workspace, params).update;
}

function lessonOf(
  workspace: Workspace,
  params: ParamsOf<'htmlContract/teach'>,
): { taught: LessonResult; update: PreparedUpdate } {
  const subject = subjectOf(workspace, params);
  const { contract, page, isNew } = subject;
  const fixtures = isNew ? [] : workspace.pages.fixturesBeside(page);
  const nameContract = (taken: readonly string[]): string => {
    const { folder, name } = page.contract!.requireFile();
    return basename(freeContractPath(folder, `${name}-detail`, taken));
  };
  const { trial, names, types, followed, warnings } = teachFields({ contract, page, fixtures }, params.lesson, {
    onTick: workspace.task.stopIfCancelled,
    nameContract,
  });
  const update = prepareUpdate(workspace, subject, trial.edits, followed);
  const tracesOn = ({ trace = [] }: TrialAnalysis): Trace[] => trace.filter(({ name }) => names.includes(name));
  const tried = trial.on();
  const isNewFinding = ({ message }: { message: string }): boolean =>
    !page.analysis.result.findings.some((known) => known.message === message);
  const found = tried.result.findings.filter(isNewFinding).slice(0, 3);
  const taught: LessonResult = {
    rule: addedLines(isNew ? '' : contract.source, trial.contract.source),
    effect: effectOf(subject, update),
    fields: fieldViews({ ...tried, trace: tracesOn(tried) }, trial.contract.config.fields, page.text),
    types: types.map((type) => type && pickTypeOf(type)),
    notes: [
      ...found.map(({ severity, message }): Note => ({
        tone: severity === 'error' ? 'bad' : 'neutral',
        text: message,
      })),
      ...warnings.map((text): Note => ({ tone: 'neutral', text })),
      ...fixtures.map((fixture) => noteOn(fixture, trial, tracesOn(trial.on(fixture)))),
    ],
    change: update.change,
  };
  return { taught, update };
}

function addedLines(before: string, after: string): string {
  const linesOf = (source: string): string[] => source.split(/\r?\n/);
  const parts = arrayDiff().diffArrays(linesOf(before), linesOf(after));
  return parts.flatMap(({ added, value }) => (added ? value : [])).join('\n');
}

function pickTypeOf({ sample, all, rivals, chosen }: Readings & { chosen: string }): PickType {
  const readings = all.map((reading) => ({
    id: reading.id,
    type: reading.keys.type ?? (reading.keys.pattern ? 'text without its label' : 'text'),
    result: reading.result,
    isRival: rivals.includes(reading),
  }));
  return { sample, readings, chosen };
}

function noteOn(fixture: Fixture, trial: Trial, traces: readonly Trace[]): Note {
  const { status } = trial.on(fixture).result;
  const note = (tone: Note['tone'], text: string): Note => ({ tone, text: `${fixture.name}: ${text}` });
  if (!fixture.shouldPass)
    return passes(status) ? note('bad', 'should fail, and would pass') : note('neutral', `still ${status}`);
  const [error] = trial.newErrors(fixture);
  if (!error) return note('good', traces.map(summaryOf).join(', ') || status);
  const advice =
    error.code === 'missing-field' ? ' If the value may be absent, select the field and press Optional.' : '';
  return note('bad', error.message + advice);
}

function summaryOf(trace: Trace): string {
  const value = resultOf(trace);
  if (Array.isArray(value)) return plural(value.length, trace.kind === 'list' ? 'record' : 'value');
  return `${trace.name} is ${typeof value === 'string' ? quote(value, 40) : shownResult(value)}`;
}
