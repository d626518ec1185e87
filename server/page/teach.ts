// Teaching by clicks in the Page tab. The client keeps the clicks, so each request stands alone.
import { asWritten } from '../../assist/edits/fields';
import type { Trial, TrialAnalysis, TrialContext } from '../../assist/edits/trial';
import { defaultContractFor, type Fixture, indexOfPage } from '../../assist/pages';
import { needsUrl, teach as teachFields } from '../../assist/teach/teach';
import { attributesOf, pickedValuesOf } from '../../assist/teach/values';
import { blockLines } from '../../core/contract/yaml-text';
import { resultOf, type Trace } from '../../core/fields/trace';
import { passes } from '../../core/status';
import { UserError } from '../../core/errors';
import { plural, quote } from '../../core/wording';
import type { Alike, Note, PageParams, ParamsOf, Taught } from '../protocol';
import type { WorkspacePage } from '../workspace/pages';
import type { Workspace } from '../workspace/workspace';
import { fieldViews, shownResult } from './field-views';

export function alike(workspace: Workspace, params: ParamsOf<'htmlContract/alike'>): Alike {
  const context = { ...contextOf(workspace, params), fixtures: [] };
  const { values, list } = pickedValuesOf(context, params.lesson);
  const order = indexOfPage(context.page, context.contract).extraction.order();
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
  };
}

export function teach(workspace: Workspace, params: ParamsOf<'htmlContract/teach'>): Taught {
  const { contract, page } = contextOf(workspace, params);
  const fixtures = page.contract ? workspace.pages.fixturesBeside(page) : [];
  const { trial, names, fields, warnings } = teachFields(
    { contract, page, fixtures },
    params.lesson,
    workspace.task.stopIfCancelled,
  );
  const tracesOn = ({ trace = [] }: TrialAnalysis): Trace[] => trace.filter(({ name }) => names.includes(name));
  const rules = Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, asWritten(field)]));
  const tried = trial.on();
  const isNew = ({ message }: { message: string }): boolean =>
    !page.analysis.result.findings.some((known) => known.message === message);
  const found = tried.result.findings.filter(isNew).slice(0, 3);
  return {
    rule: blockLines(rules, ['fields'], { mapping: 2, list: 2 }).join('\n'),
    fields: fieldViews({ ...tried, trace: tracesOn(tried) }, trial.contract.config.fields, page.text),
    notes: [
      ...found.map(({ severity, message }): Note => ({
        tone: severity === 'error' ? 'bad' : 'neutral',
        text: message,
      })),
      ...warnings.map((text): Note => ({ tone: 'neutral', text })),
      ...fixtures.map((fixture) => noteOn(fixture, trial, tracesOn(trial.on(fixture)))),
    ],
    change: page.contract && { basis: page.contract.basis, edit: page.contract.editOf(trial.edits) },
  };
}

function contextOf(workspace: Workspace, params: PageParams): Omit<TrialContext, 'fixtures'> & { page: WorkspacePage } {
  const page = workspace.pages.chosen(params);
  if (!page?.analysis.page) throw new UserError('The page cannot be read.');
  if (page.isUnchecked) throw new UserError(`The contract "${page.contract!.link.name}" is invalid. Correct it first.`);
  return { contract: page.contract?.contract ?? defaultContractFor(page.analysis.page.document.format), page };
}

function noteOn(fixture: Fixture, trial: Trial, traces: readonly Trace[]): Note {
  const { status } = trial.on(fixture).result;
  const note = (tone: Note['tone'], text: string): Note => ({ tone, text: `${fixture.name}: ${text}` });
  if (!fixture.shouldPass)
    return passes(status) ? note('bad', 'should fail, and would pass') : note('neutral', `still ${status}`);
  const [error] = trial.newErrors(fixture);
  return error ? note('bad', error.message) : note('good', traces.map(summaryOf).join(', ') || status);
}

function summaryOf(trace: Trace): string {
  const value = resultOf(trace);
  if (Array.isArray(value)) return plural(value.length, trace.kind === 'list' ? 'record' : 'value');
  return `${trace.name} is ${typeof value === 'string' ? quote(value, 40) : shownResult(value)}`;
}
