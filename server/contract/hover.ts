import type { Hover, HoverParams } from 'vscode-languageserver';
import { type Entry, entryAt } from '../../core/contract/locate';
import { schemasAt } from '../../core/contract/json-schema';
import { fieldAt } from '../../core/contract/plan';
import { resultOf, type TraceItem, type ValueTrace } from '../../core/fields/trace';
import { plural } from '../../core/wording';
import { hoverOf, codeSpan, rangeIn } from '../lsp';
import { formatResult } from '../page/field-views';
import { MAX_FIXTURES_SHOWN, type WorkspacePage } from '../workspace/pages';
import type { Workspace } from '../workspace/workspace';
import { expressionHover } from './expressions';
import { fieldPathOf, tracesAt } from './field-traces';
import { matchesOf, type RuleMatch } from './matches';

const MAX_EXAMPLES = 3;
/** This is long enough to show what a step changed in the middle of a line. */
const MAX_TEXT = 300;

/**
 * On a key, shows its documentation. On a value or a field's name, shows the matches in each fixture and the processing
 * steps.
 */
export function contractHover(workspace: Workspace, { textDocument, position }: HoverParams): Hover | null {
  const contract = workspace.contracts.at(textDocument.uri);
  const offset = contract.text.offsetAt(position);
  const entry = entryAt(contract.yaml(), offset);
  if (!entry) return null;
  const ofExpression = expressionHover(workspace, contract, entry, offset);
  if (ofExpression) return ofExpression;
  const keyDoc = keyDocOf(entry);
  const isKey = entry.touched === entry.key && keyDoc !== undefined;
  const pages = isKey ? [] : [...workspace.pages.fixtures(contract, MAX_FIXTURES_SHOWN)];
  const lines = pages.flatMap((page) => {
    const found = matchesOf(entry, page);
    return found === undefined ? [] : `- ${codeSpan(page.name)}: ${summaryOf(found)}`;
  });
  const steps = stepByStep(entry, pages);
  const paragraphs = [lines.join('\n') || keyDoc, steps].filter((paragraph) => paragraph !== undefined);
  return paragraphs[0] ? hoverOf(paragraphs, rangeIn(contract.text, entry.touched)) : null;
}

function keyDocOf({ path }: Entry): string | undefined {
  const schema = schemasAt(path).find(({ description }) => description);
  if (!schema) return undefined;
  const hasDefault = schema.default !== undefined && typeof schema.default !== 'object';
  return schema.description + (hasDefault ? `\n\nDefault: \`${schema.default as string}\`` : '');
}

function summaryOf(found: RuleMatch[] | string): string {
  if (typeof found === 'string') return codeSpan(found);
  if (found.length === 0) return 'no match';
  const examples = found.slice(0, MAX_EXAMPLES).flatMap((match) => match.text() || []);
  const more = found.length > MAX_EXAMPLES ? ', …' : '';
  return (
    plural(found.length, 'match', 'matches') +
    (examples.length > 0 ? `: ${examples.map((example) => codeSpan(example)).join(', ')}${more}` : '')
  );
}

interface TracedValue {
  page: WorkspacePage;
  trace: ValueTrace;
  item: TraceItem | undefined;
}

/**
 * Returns Markdown that follows one value through the field's steps: a failing value, or else the one that changes
 * most.
 */
function stepByStep(entry: Entry, pages: readonly WorkspacePage[]): string | undefined {
  const path = fieldPathOf(entry);
  const examples = pages.flatMap((page) =>
    (path ? tracesAt(path, page.analysis.trace) : []).flatMap((trace): TracedValue[] => {
      if (trace.kind !== 'value') return [];
      const items = trace.items.length > 0 ? trace.items : trace.parts?.[0] || trace.computed ? [undefined] : [];
      return items.map((item) => ({ page, trace, item }));
    }),
  );
  if (!examples[0]) return undefined;
  const { page, trace, item } = examples.reduce((best, other) => (interestOf(other) > interestOf(best) ? other : best));
  const field = fieldAt(page.contract!.contract!.config.fields, trace.rule);
  if (field?.kind !== 'value' || field.source.kind === 'constant') return undefined;
  const formatText = (text: string | null): string =>
    text ? codeSpan(text.replaceAll('\n', '⏎'), MAX_TEXT) : text === null ? 'no value' : 'empty';
  const lines = (trace.parts ?? []).map((part) => {
    const value = resultOf(part);
    return `part ${codeSpan(part.name)}: ${formatText(value === null ? null : formatResult(value))}`;
  });
  for (const { name, value } of trace.computed?.inputs ?? [])
    lines.push(`input ${codeSpan(name)}: ${formatText(value === null ? null : formatResult(value))}`);
  if (item) {
    lines.push(`${trace.computed ? 'compute' : trace.parts ? 'template' : 'found'}: ${formatText(item.text)}`);
    for (const [index, { key, text }] of item.steps.entries()) {
      lines.push(`${key}: ${text === textBefore(item, index) ? 'unchanged' : formatText(text)}`);
    }
    if (item.value !== null && field.type.name !== 'text')
      lines.push(`${field.type.name}: ${formatText(formatResult(item.value))}`);
  }
  const fails = trace.message !== undefined && (!trace.many || !item || item.value === null);
  if (fails) lines.push(`**fails**: ${codeSpan(trace.message!, 2 * MAX_TEXT)}`);
  if (lines.length < 2) return undefined;
  const steps = lines.map((line, index) => `${index + 1}. ${line}`);
  return `${codeSpan(trace.path)} in ${codeSpan(page.name)}, step by step:\n\n${steps.join('\n')}`;
}

function textBefore({ text, steps }: TraceItem, index: number): string | null {
  return index === 0 ? text : steps[index - 1]!.text;
}

function interestOf({ page, trace, item }: TracedValue): number {
  // On an error page every field fails, which says nothing about this field.
  if (page.analysis.result.status === 'error-page') return -1;
  const changes = item?.steps.filter(({ text }, index) => text !== textBefore(item, index)).length ?? 0;
  return changes + (trace.message === undefined ? 0 : (item?.value ?? null) === null ? 2000 : 1000);
}
