import type { Learned } from '../../assist/learn/learned';
import { readingsOfPasted } from '../../assist/learn/pasted';
import { learnFields } from '../../project/repair';
import type { Note, ParamsOf, ResultOf } from '../protocol';
import { pageAsSaved } from '../workspace/input';
import type { Workspace } from '../workspace/workspace';

const MAX_NOTES = 20;

export function learn(workspace: Workspace, params: ParamsOf<'htmlContract/learn'>): ResultOf<'htmlContract/learn'> {
  const contract = workspace.contracts.at(params.contract);
  const file = contract.requireFile();
  const { config } = file.contract;
  const { bytes, fileName } = pageAsSaved(workspace.documents, params.uri, config.input);
  const given = workspace.pages.under(contract, params.uri)!.given;
  const tried: Learned[] = [];
  for (const values of readingsOfPasted(params.values, config.fields)) {
    tried.push(learnFields(file, [{ name: fileName, input: bytes, given, values }], workspace.task.report));
    if (isPlain(tried.at(-1)!)) break;
  }
  const { problems, warnings, edits, updates } =
    tried.find(isPlain) ??
    tried.find(({ source }) => source) ??
    tried.toSorted((a, b) => a.problems.length - b.problems.length)[0]!;
  const conclusion = edits[0] ? 'The contract now gives these values.' : 'The contract gives these values already.';
  const notes: Note[] = problems[0]
    ? problems.map(({ path, message }) => ({ tone: 'bad', text: path ? `${path}: ${message}` : message }))
    : [
        { tone: 'good', text: conclusion },
        ...warnings.map((text): Note => ({ tone: 'neutral', text })),
        ...updates.map((name): Note => ({ tone: 'neutral', text: `Accept the new output of ${name}.` })),
      ];
  return {
    notes: notes.slice(0, MAX_NOTES),
    change: edits[0] && { basis: contract.basis, edit: contract.editOf(edits) },
  };
}

/** A reading that needs no guess, such as that one row is a whole list. */
function isPlain({ source, warnings }: Learned): boolean {
  return source !== undefined && warnings.length === 0;
}
