// Completion, go to definition and hover for the expressions in a contract.
import {
  type CompletionItem,
  CompletionItemKind,
  type Hover,
  type Location,
  MarkupKind,
  TextEdit,
} from 'vscode-languageserver';
import { uniqueBy } from '../../core/collections';
import type { Contract } from '../../core/contract/contract';
import { applyEdits } from '../../core/contract/edit';
import { expressionsOf, type RuleExpression } from '../../core/contract/expression-names';
import { fieldExpressions } from '../../core/contract/field-expressions';
import { contentKindAt } from '../../core/contract/json-schema';
import {
  allEntries,
  type Entry,
  entryTree,
  parseYaml,
  rangeInScalar,
  rangeOfNode,
  stringOf,
} from '../../core/contract/locate';
import { formatPath, type RulePath } from '../../core/contract/rule-path';
import { variableNames, withJobChoice } from '../../core/contract/variables';
import { Refusal } from '../../core/errors';
import { evaluate } from '../../core/expressions/evaluate';
import { type Expression, JAVASCRIPT_NAMES, type NameUse, PROVIDED_NAMES } from '../../core/expressions/syntax';
import { fieldsOf, type RecordsTrace, type Trace } from '../../core/fields/trace';
import type { Range } from '../../core/range';
import type { Fields, FieldValue } from '../../core/result';
import { plural } from '../../core/wording';
import { hoverOf, codeSpan, rangeIn, sortKey } from '../lsp';
import { uriOf } from '../uris';
import type { ContractText } from '../workspace/contracts';
import { MAX_FIXTURES_SHOWN, type WorkspacePage } from '../workspace/pages';
import type { Workspace } from '../workspace/workspace';
import { fieldPathOf, tracesAt } from './field-traces';

const MAX_EXAMPLES = 3;
const MAX_VALUE_LENGTH = 200;
const NAME_START = /[\p{ID_Continue}$]*$/u;
const NAME_END = /^[\p{ID_Continue}$]*/u;

/** The expression under the cursor, and the valid contract that contains it. */
interface FoundExpression extends RuleExpression {
  reader: ContractText;
  contract: Contract;
  entry: Entry;
  /** The name under the cursor, if any. `range` is its range in the file, or else the expression's range. */
  use?: NameUse;
  range: Range;
}

/** True if the cursor is in an expression. `before` is the scalar's text before the cursor. */
export function isInExpression({ path }: Entry, before: string): boolean {
  const holds = contentKindAt(path);
  return holds === 'expression' || (holds === 'interpolation' && before.lastIndexOf('{{') > before.lastIndexOf('}}'));
}

/**
 * Returns the names to complete. `draft` is the contract with the current line completed, and `entry` was parsed from
 * it.
 */
export function nameCompletions(
  workspace: Workspace,
  file: ContractText,
  draft: string,
  entry: Entry,
  offset: number,
): CompletionItem[] {
  const { source, text } = file;
  const textBefore = source.slice(Math.max(0, offset - MAX_VALUE_LENGTH), offset);
  const typed = NAME_START.exec(textBefore)![0];
  const range = rangeIn(text, {
    start: offset - typed.length,
    end: offset + NAME_END.exec(source.slice(offset))![0].length,
  });
  const itemsOf = (
    names: readonly string[],
    kind: CompletionItemKind,
    docOf: (name: string) => string,
  ): CompletionItem[] =>
    names.map((label) => ({
      label,
      kind,
      documentation: { kind: MarkupKind.Markdown, value: docOf(label) },
      textEdit: TextEdit.replace(range, label),
    }));
  const contract = withValidExpressions(workspace, file, draft);
  const isOwn = ({ rule }: { rule: string }): boolean => rule === formatPath(entry.path);
  const { names = [] } = (contract && expressionsOf(contract.config).find(isOwn)) ?? {};
  const owner = /([\p{ID_Continue}$]*)\??(?<!\.)\.$/u.exec(textBefore.slice(0, textBefore.length - typed.length))?.[1];
  if (owner !== undefined) {
    if (owner !== 'top' || !contract || !names.includes('top')) return [];
    // An expression outside `fields` runs after all fields have been read, so it can use all of them.
    const topNames =
      fieldExpressions(contract.config).find(isOwn)?.topNames ?? contract.config.fields.map(({ name }) => name);
    return itemsOf(topNames.filter(isIdentifier), CompletionItemKind.Field, () => 'A top-level field.');
  }
  const items = [
    ...itemsOf(names.filter(isIdentifier), CompletionItemKind.Field, (name) => localNameDocOf(entry, name)),
    ...itemsOf(contract ? variableNames(contract).filter(isIdentifier) : [], CompletionItemKind.Variable, (name) =>
      variableDocOf(contract!, name),
    ),
    ...itemsOf(Object.keys(PROVIDED_NAMES), CompletionItemKind.Function, (name) => PROVIDED_NAMES[name]!),
    ...itemsOf(JAVASCRIPT_NAMES, CompletionItemKind.Class, () => "JavaScript's own."),
  ];
  return uniqueBy(items, ({ label }) => label).map((item, rank) => ({ ...item, sortText: sortKey(rank) }));
}

function isIdentifier(name: string): boolean {
  return /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name);
}

/**
 * Parses the contract with each expression replaced by a valid placeholder. The names in scope do not depend on the
 * expressions' text.
 */
function withValidExpressions({ contracts }: Workspace, file: ContractText, draft: string): Contract | undefined {
  const edits = allEntries(entryTree(parseYaml(draft))).flatMap((entry) => {
    const [holds, written] = [contentKindAt(entry.path), stringOf(entry)];
    const placeholder =
      holds === 'expression' ? '"now"' : holds === 'interpolation' && written?.includes('{{') && '"{{ typeof page }}"';
    if (written === undefined || !placeholder) return [];
    const range = rangeOfNode(entry.node)!;
    // A block scalar's range includes its final line break, which must be kept.
    return { range, text: placeholder + /\s*$/.exec(draft.slice(range.start, range.end))![0] };
  });
  const source = applyEdits(draft, edits);
  return contracts
    .effectiveContractsOf(file)
    .map((reader) => reader.withSourceOf(file.uri, source).contract)
    .find(Boolean);
}

function localNameDocOf({ path }: Entry, name: string): string {
  if (name === 'top') return 'The top-level fields that are read before this expression.';
  return name === 'page' && path[0] === 'next'
    ? 'The number of the page that was just read, from 1.'
    : 'A field or a part.';
}

function variableDocOf({ config: { vars, jobs = {} }, before = [] }: Contract, name: string): string {
  const beforeContract = before.findLast(({ contract }) => contract.config.fields.some((field) => field.name === name));
  if (beforeContract) return `A field of ${codeSpan(beforeContract.name)}, which is checked before.`;
  const values = [['default', vars] as const, ...Object.entries(jobs)].filter(([, own]) => Object.hasOwn(own, name));
  const shown = values
    .slice(0, MAX_EXAMPLES + 1)
    .map(([job, own]) => `${valueAsCode(own[name]!)} ${own === vars ? 'by default' : `in ${codeSpan(job)}`}`);
  return `A variable: ${shown.join(', ')}${values.length > shown.length ? ', …' : '.'}`;
}

function valueAsCode(value: FieldValue): string {
  return codeSpan(JSON.stringify(value), MAX_VALUE_LENGTH);
}

function expressionAt(
  { contracts }: Workspace,
  file: ContractText,
  entry: Entry,
  offset: number,
): FoundExpression | undefined {
  const rangeIfUnderCursor = (range: Range): Range | undefined => {
    const place = rangeInScalar(file.source, entry.node, range);
    return place && place.start <= offset && offset <= place.end ? place : undefined;
  };
  const written = stringOf(entry);
  for (const reader of written === undefined ? [] : contracts.effectiveContractsOf(file)) {
    const { contract } = reader;
    for (const found of contract ? expressionsOf(contract.config) : []) {
      const { expression, rule } = found;
      // A contract that extends this file may override the expression, so check that this is the one under the cursor.
      const isWrittenHere =
        rule === formatPath(entry.path) && written!.startsWith(expression.code, expression.range.start);
      const range = isWrittenHere && rangeIfUnderCursor(expression.range);
      if (!range) continue;
      const extentOf = ({ name, property, range: { start, end } }: NameUse): Range => ({
        start,
        end: name === 'top' && property ? Math.max(end, written!.indexOf(property, end) + property.length) : end,
      });
      const use = expression.names.find((each) => rangeIfUnderCursor(extentOf(each)));
      return {
        ...found,
        reader,
        contract: contract!,
        entry,
        use,
        range: use ? rangeIfUnderCursor(extentOf(use))! : range,
      };
    }
  }
  return undefined;
}

/** Returns where the name under the cursor is defined, or undefined if the contract does not define it. */
export function nameDefinition(
  workspace: Workspace,
  file: ContractText,
  entry: Entry,
  offset: number,
): Location[] | undefined {
  const found = expressionAt(workspace, file, entry, offset);
  if (!found?.use) return undefined;
  const { reader, contract, names, use } = found;
  const locate = (path: RulePath, holder = reader): Location | [] => holder.locationOf(formatPath(path)) ?? [];
  const { jobs = {} } = contract.config;
  const locations = names.includes(use.name)
    ? fieldPathsFor(entry, use)
        .flatMap((path) => locate(path))
        .slice(0, 1)
    : [
        ...[['vars'], ...Object.keys(jobs).map((job) => ['jobs', job])].flatMap((path) => locate([...path, use.name])),
        ...(contract.before ?? []).flatMap(({ path }) =>
          locate(['fields', use.name], workspace.contracts.at(uriOf(path))),
        ),
      ];
  return locations[0] && locations;
}

/** Returns the paths at which a field with this name could be defined, the nearest scope first. */
function fieldPathsFor({ path }: Entry, { name, property }: NameUse): RulePath[] {
  const owner = path.slice(0, -1);
  const containers = [[...owner, path.at(-1) === 'where' ? 'fields' : 'parts']];
  for (let length = owner.length - 1; length > 0; length--) {
    // A field cannot read itself.
    if (/^(?:fields|parts)$/.test(String(owner[length - 1])) && owner[length] !== name)
      containers.push(owner.slice(0, length));
  }
  const inTop = name === 'top' && property !== undefined ? [['fields', property]] : [];
  return [...(path[0] === 'fields' ? containers : []).map((holder) => [...holder, name]), ...inTop];
}

/** Describes the name under the cursor, and shows the expression's inputs and result. */
export function expressionHover(
  workspace: Workspace,
  file: ContractText,
  entry: Entry,
  offset: number,
): Hover | undefined {
  const found = expressionAt(workspace, file, entry, offset);
  if (!found) return undefined;
  const pages = [...workspace.pages.fixtures(found.reader, MAX_FIXTURES_SHOWN)];
  const lines =
    contentKindAt(entry.path) === 'expression'
      ? pages.flatMap((page) => tracedLines(found, page))
      : interpolationLines(found, pages);
  const paragraphs = [nameDocOf(found), lines.join('\n')].filter(Boolean);
  return paragraphs[0] ? hoverOf(paragraphs, rangeIn(file.text, found.range)) : undefined;
}

function nameDocOf({ use, names, contract, entry }: FoundExpression): string {
  if (!use) return '';
  if (names.includes(use.name)) return entry.path[0] === 'next' ? localNameDocOf(entry, use.name) : '';
  if (variableNames(contract).includes(use.name)) return variableDocOf(contract, use.name);
  return Object.hasOwn(PROVIDED_NAMES, use.name) ? PROVIDED_NAMES[use.name]! : '';
}

function lineOf(subject: string, inputs: Fields, outcome: string): string {
  const assignments = Object.entries(inputs).map(([name, value]) =>
    codeSpan(`${name} = ${JSON.stringify(value)}`, MAX_VALUE_LENGTH),
  );
  return `- ${subject}${assignments.join(', ')}${assignments[0] ? ' ' : ''}→ ${outcome}`;
}

/** Returns hover lines with the inputs and results from the page's actual check. Failures come first. */
function tracedLines(found: FoundExpression, page: WorkspacePage): string[] {
  const traces = tracesAt(fieldPathOf(found.entry) ?? [], page.analysis.trace);
  const fails = (trace: Trace): number => Number(trace.message !== undefined);
  return traces
    .toSorted((a, b) => fails(b) - fails(a))
    .slice(0, MAX_EXAMPLES)
    .flatMap((trace) => {
      const subject = `${codeSpan(page.name)}, ${codeSpan(trace.path)}: `;
      const failure = trace.message !== undefined && failureText(trace.problem ?? trace.message);
      if (found.entry.path.at(-1) === 'where')
        return trace.kind === 'list' ? `- ${subject}${failure || filterSummary(found, trace, page)}` : [];
      if (!trace.computed) return trace.isDeferred ? `- ${subject}computed after the run's last page` : [];
      const { inputs, result } = trace.computed;
      const outcome = [result !== undefined && valueAsCode(result), failure].filter(Boolean).join(', which ');
      return lineOf(subject, Object.fromEntries(inputs.map(({ name, value }) => [name, value])), outcome || 'no value');
    });
}

function filterSummary(
  { expression, contract }: FoundExpression,
  { records, unfiltered }: RecordsTrace,
  { analysis, checkContext }: WorkspacePage,
): string {
  const kept = `keeps ${records.length} of ${plural(unfiltered ?? records.length, 'record')}`;
  const top = fieldsOf(analysis.trace ?? []);
  const examples = records.slice(0, MAX_EXAMPLES).map(({ fields }) => {
    const inputs = inputsOf(expression, {
      top,
      ...withJobChoice(contract, checkContext).config.vars,
      ...fieldsOf(fields),
    });
    return `\n  ${lineOf('', inputs, 'kept')}`;
  });
  return kept + examples.join('');
}

function inputsOf({ names }: Expression, known: Fields): Fields {
  const inputs = names
    .filter(({ name }) => Object.hasOwn(known, name))
    .map(({ name, property }): [string, FieldValue] =>
      name === 'top' && property
        ? [`top.${property}`, (Object(known.top) as Fields)[property] ?? null]
        : [name, known[name]!],
    );
  return Object.fromEntries(inputs);
}

/**
 * Evaluates a `{{ … }}` for the first few jobs. If it needs values from a page, evaluates it for the first few
 * fixtures.
 */
function interpolationLines(
  { expression, rule, names, contract }: FoundExpression,
  pages: readonly WorkspacePage[],
): string[] {
  const visible = [...names, ...variableNames(contract)];
  const jobs = Object.keys(contract.config.jobs ?? {});
  const byJob = (jobs[0] ? jobs : [undefined]).map((job) => ({
    subject: job,
    now: new Date().toISOString(),
    shared: withJobChoice(contract, { job }).config.vars,
  }));
  const byPage = pages.map(({ name, checkContext, analysis }) => {
    const ofPage = Object.entries({ top: fieldsOf(analysis.trace ?? []), page: checkContext.pageNumber ?? 1 });
    const seen = Object.fromEntries(ofPage.filter(([each]) => names.includes(each)));
    return {
      subject: name,
      now: checkContext.now,
      shared: { ...withJobChoice(contract, checkContext).config.vars, ...seen },
    };
  });
  const isComplete = ({ shared }: { shared: Fields }): boolean =>
    expression.names.every(({ name }) => !visible.includes(name) || Object.hasOwn(shared, name));
  const cases = (byJob.some(isComplete) ? byJob : byPage).filter(isComplete).slice(0, MAX_EXAMPLES);
  if (cases.length === 0) return ['Its inputs are known only in a run.'];
  const lines: string[] = [];
  for (const { subject, now, shared } of cases) {
    const add = (outcome: string): number =>
      lines.push(lineOf(subject === undefined ? '' : `${codeSpan(subject)}: `, inputsOf(expression, shared), outcome));
    try {
      const evaluation = evaluate(expression, { now, shared, rule });
      add('value' in evaluation ? valueAsCode(evaluation.value) : failureText(`The expression ${evaluation.problem}.`));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // Stop after a timeout, because the remaining cases would time out too and keep the user waiting.
      add(failureText(error.message));
      break;
    }
  }
  return lines;
}

function failureText(message: string): string {
  return `**fails**: ${codeSpan(message, 2 * MAX_VALUE_LENGTH)}`;
}
