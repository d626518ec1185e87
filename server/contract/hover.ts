import type { Hover, HoverParams } from 'vscode-languageserver';
import { type Entry, entryAt } from '../../core/contract/entries';
import { schemasAt } from '../../core/contract/json-schema';
import { plural } from '../../core/wording';
import { rangeIn } from '../diagnostic';
import { hoverOf, literal } from '../markdown';
import type { Workspace } from '../workspace/workspace';
import { type Match, matchesOf } from './matches';
import { MAX_FIXTURES_SHOWN } from './vocabulary';
import { walkthrough } from './walkthrough';

const SAMPLES = 3;

/** A key says what it means. A value, and a field's name, say what they find in each fixture, and by which steps. */
export function contractHover(workspace: Workspace, { textDocument, position }: HoverParams): Hover | null {
  const contract = workspace.contracts.at(textDocument.uri);
  const entry = entryAt(contract.yaml(), contract.text.offsetAt(position));
  if (!entry) return null;
  const meaning = meaningOf(entry);
  const isKey = entry.touched === entry.key && meaning !== undefined;
  const checks = isKey ? [] : [...workspace.checks.fixtures(contract, MAX_FIXTURES_SHOWN)];
  const lines = checks.flatMap((check) => {
    const found = matchesOf(entry, check);
    return found === undefined ? [] : `- ${literal(check.name)}: ${summaryOf(found)}`;
  });
  const steps = contract.contract && walkthrough(entry, checks, contract.contract.config);
  const paragraphs = [lines.join('\n') || meaning, steps].filter((paragraph) => paragraph !== undefined);
  return paragraphs[0] ? hoverOf(paragraphs, rangeIn(contract.text, entry.touched)) : null;
}

function meaningOf({ path }: Entry): string | undefined {
  const schema = schemasAt(path).find(({ description }) => description);
  if (!schema) return undefined;
  const hasDefault = schema.default !== undefined && typeof schema.default !== 'object';
  return schema.description + (hasDefault ? `\n\nDefault: \`${schema.default as string}\`` : '');
}

function summaryOf(found: Match[] | string): string {
  if (typeof found === 'string') return literal(found);
  if (found.length === 0) return 'no match';
  const samples = found.slice(0, SAMPLES).flatMap((match) => match.sample() || []);
  const more = found.length > SAMPLES ? ', …' : '';
  return (
    plural(found.length, 'match', 'matches') +
    (samples.length > 0 ? `: ${samples.map((sample) => literal(sample)).join(', ')}${more}` : '')
  );
}
