import type { LearnResult } from '../../assist/learn/learned';
import { parsePastedValues } from '../../assist/learn/pasted';
import { learnFields } from '../../project/repair';
import type { ParamsOf, ResultOf, Note } from '../protocol';
import { pageAsSaved } from '../workspace/input';
import type { Workspace } from '../workspace/workspace';
import { type PreparedUpdate, prepareUpdate, editTargetOf } from './contract-update';

const MAX_NOTES = 20;

type LearnResponse = PreparedUpdate & Pick<ResultOf<'htmlContract/learn'>, 'notes' | 'offersRest'>;

/** Learns fields from pasted values. If that fails, no file is prepared, not even a page's first contract. */
export function learn(workspace: Workspace, params: ParamsOf<'htmlContract/learn'>): LearnResponse {
  const target = editTargetOf(workspace, params);
  const { contract, checkContext } = target.page;
  const file = contract!.requireFile();
  const { config } = file.contract;
  const { bytes, fileName } = pageAsSaved(workspace.documents, params.uri, config.input);
  const attempts: LearnResult[] = [];
  for (const values of parsePastedValues(params.values, config.fields)) {
    attempts.push(
      learnFields(file, [{ name: fileName, input: bytes, checkContext, values }], workspace.task.report, true),
    );
    if (isFullyLearned(attempts.at(-1)!) && attempts.at(-1)!.warnings.length === 0) break;
  }
  // Prefer an interpretation of the pasted text that needs no guess, such as the guess that one row is a whole list.
  const [{ source, problems, warnings, edits, updates }] = attempts.toSorted(
    (a, b) =>
      Number(!a.source) - Number(!b.source) ||
      a.problems.length - b.problems.length ||
      Number(a.warnings.length > 0) - Number(b.warnings.length > 0),
  ) as [LearnResult];
  const problemNotes = problems.map(({ path, message }): Note => ({
    tone: 'bad',
    text: path ? `${path}: ${message}` : message,
  }));
  const emptyUpdate = { changes: [], summary: '' };
  if (problems[0] && !(source && params.isPartial))
    return {
      ...emptyUpdate,
      notes: problemNotes.slice(0, MAX_NOTES),
      offersRest: source !== undefined && edits.length > 0,
    };
  const update: PreparedUpdate = edits[0] ? prepareUpdate(workspace, target, edits) : emptyUpdate;
  const values = problems[0] ? 'the other values' : 'these values';
  const notes: Note[] = [
    { tone: 'good', text: edits[0] ? `The contract now gives ${values}.` : `The contract gives ${values} already.` },
    ...problemNotes,
    ...warnings.map((text): Note => ({ tone: 'neutral', text })),
    ...(update.renewal ? [] : updates).map((name): Note => ({
      tone: 'neutral',
      text: `Accept the new output of ${name}.`,
    })),
  ];
  return { ...update, notes: notes.slice(0, MAX_NOTES) };
}

function isFullyLearned({ source, problems }: LearnResult): boolean {
  return source !== undefined && problems.length === 0;
}
