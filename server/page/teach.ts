// Turns clicks in the Page tab into fields. The client stores the clicks, so these requests are stateless.
import { basename } from 'node:path';
import type { Trial, TrialAnalysis } from '../../assist/edits/trial';
import { type Fixture, indexOfPage } from '../../assist/pages';
import { likelyNextLink } from '../../assist/teach/links';
import type { Readings } from '../../assist/teach/readings';
import { needsUrl, teach as teachFields } from '../../assist/teach/teach';
import { extractableAttributesOf, pickedValuesOf } from '../../assist/teach/values';
import { resultOf, type Trace } from '../../core/fields/trace';
import { passes } from '../../core/status';
import { plural, quote } from '../../core/wording';
import { arrayDiff } from '../../project/libraries';
import { describeUpdate, type PreparedUpdate, prepareUpdate, editTargetOf } from '../commands/contract-update';
import { unusedContractPath } from '../commands/prepare-files';
import type { PickMatches, Note, ParamsOf, PickType, LessonResult } from '../protocol';
import type { Workspace } from '../workspace/workspace';
import { fieldViews, formatResult } from './field-views';

export function pickMatches(workspace: Workspace, params: ParamsOf<'htmlContract/alike'>): PickMatches {
  const { contract, page } = editTargetOf(workspace, params);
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
      attributes: extractableAttributesOf(element),
    })),
    list: list && { name: list.name, isNew: !list.existing },
    needsUrl: needsUrl(context, values),
    nextLink: nextLink && order.indexOf(nextLink),
  };
}

export function teach(workspace: Workspace, params: ParamsOf<'htmlContract/teach'>): LessonResult {
  return evaluateLesson(workspace, params).taught;
}

/** Prepares the contract edit and the files that `teach` previews. */
export function prepareLesson(workspace: Workspace, params: ParamsOf<'htmlContract/prepareLesson'>): PreparedUpdate {
  return evaluateLesson(workspace, params).update;
}

function evaluateLesson(
  workspace: Workspace,
  params: ParamsOf<'htmlContract/teach'>,
): { taught: LessonResult; update: PreparedUpdate } {
  const target = editTargetOf(workspace, params);
  const { contract, page, isNew } = target;
  const fixtures = isNew ? [] : workspace.pages.otherFixturesOf(page);
  const nameContract = (taken: readonly string[]): string => {
    const { folder, name } = page.contract!.requireFile();
    return basename(unusedContractPath(folder, `${name}-detail`, taken));
  };
  const { trial, names, types, followed, warnings } = teachFields({ contract, page, fixtures }, params.lesson, {
    onTick: workspace.task.stopIfCancelled,
    nameContract,
  });
  const update = prepareUpdate(workspace, target, trial.edits, followed);
  const tracesOn = ({ trace = [] }: TrialAnalysis): Trace[] => trace.filter(({ name }) => names.includes(name));
  const trialAnalysis = trial.analysisOf();
  const isNewFinding = ({ message }: { message: string }): boolean =>
    !page.analysis.result.findings.some((known) => known.message === message);
  const newFindings = trialAnalysis.result.findings.filter(isNewFinding).slice(0, 3);
  const lessonResult: LessonResult = {
    rule: addedLines(isNew ? '' : contract.source, trial.contract.source),
    effect: describeUpdate(target, update),
    fields: fieldViews({ ...trialAnalysis, trace: tracesOn(trialAnalysis) }, trial.contract.config.fields, page.text),
    types: types.map((type) => type && pickTypeOf(type)),
    notes: [
      ...newFindings.map(({ severity, message }): Note => ({
        tone: severity === 'error' ? 'bad' : 'neutral',
        text: message,
      })),
      ...warnings.map((text): Note => ({ tone: 'neutral', text })),
      ...fixtures.map((fixture) => noteOn(fixture, trial, tracesOn(trial.analysisOf(fixture)))),
    ],
    change: update.change,
  };
  return { taught: lessonResult, update };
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
  const { status } = trial.analysisOf(fixture).result;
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
  return `${trace.name} is ${typeof value === 'string' ? quote(value, 40) : formatResult(value)}`;
}
