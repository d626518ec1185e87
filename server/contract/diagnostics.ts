// A contract's problems, and their quick fixes.
import { basename } from 'node:path';
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Diagnostic,
  DiagnosticSeverity,
} from 'vscode-languageserver';
import { uniqueBy } from '../../core/collections';
import { locateRule } from '../../core/contract/bases';
import type { Problem } from '../../core/contract/contract-error';
import { allEntries, type Entry, entryTree, locate, rangeOfNode, stringOf } from '../../core/contract/locate';
import { allFields, parentListOf } from '../../core/contract/plan';
import { formatPath } from '../../core/contract/rule-path';
import { quotingTraps } from '../../core/contract/traps';
import { flowText } from '../../core/contract/yaml-text';
import { headerRowsOf, headersOf } from '../../core/fields/table-model';
import { Refusal } from '../../core/errors';
import { selectAll } from '../../core/select/select';
import { nearest, quote } from '../../core/wording';
import { portablePath } from '../../project/files';
import { expectationPath, fixturesOf, defaultGlobOf, lostFixturesOf, pagesOfGlob } from '../../project/fixtures';
import { diagnostic, rangeIn } from '../lsp';
import { isSameUri, uriOf } from '../uris';
import type { ContractText } from '../workspace/contracts';
import { MAX_FIXTURES_SHOWN } from '../workspace/pages';
import type { Workspace } from '../workspace/workspace';
import { tracesAt } from './field-traces';

const UNKNOWN_COLUMN = 'unknown-column';
const MISSING_FIXTURE = 'missing-fixture';
/** The problems of a valid contract that are errors rather than warnings, because they make its tests fail. */
const ERROR_CODES = [UNKNOWN_COLUMN, MISSING_FIXTURE];

export function contractDiagnostics(workspace: Workspace, { uri }: { uri: string }): Diagnostic[] {
  const contract = workspace.contracts.at(uri);
  const own = problemsOf(workspace, contract).map((problem) => diagnosticOf(contract, problem));
  const all = [...own, ...problemsWhenExtended(workspace, contract)];
  return uniqueBy(all.toReversed(), ({ range, message }) => JSON.stringify([range, message])).toReversed();
}

/**
 * Returns the problems in a base contract that appear only when another contract extends it. Each links to that
 * contract.
 */
function problemsWhenExtended({ contracts }: Workspace, base: ContractText): Diagnostic[] {
  return contracts.extending(base).flatMap((derived) =>
    derived.problems.flatMap(({ code, range, inBase }) => {
      if (!inBase || !isSameUri(uriOf(inBase.path), base.uri)) return [];
      const location = { uri: derived.uri, range: rangeIn(derived.text, range) };
      return {
        ...diagnostic(rangeIn(base.text, inBase.range), DiagnosticSeverity.Error, code, inBase.message),
        relatedInformation: [{ location, message: `as ${derived.link.name} extends it` }],
      };
    }),
  );
}

/** Returns the quick fixes for the problems on the selected lines. */
export function contractActions(workspace: Workspace, { textDocument, range }: CodeActionParams): CodeAction[] {
  const contract = workspace.contracts.at(textDocument.uri);
  return problemsOf(workspace, contract).flatMap((problem) => {
    const item = diagnosticOf(contract, problem);
    if (!problem.fix || item.range.end.line < range.start.line || item.range.start.line > range.end.line) return [];
    const edit = contract.editOf([problem.fix]);
    return { title: problem.fix.title, kind: CodeActionKind.QuickFix, diagnostics: [item], isPreferred: true, edit };
  });
}

function problemsOf(workspace: Workspace, contract: ContractText): Problem[] {
  if (contract.contract) return lint(workspace, contract);
  if (!workspace.contracts.isOnlyBase(contract)) return contract.problems;
  // A base contract may be incomplete, so report only the problems that remain in the contracts that extend it.
  const confirmed = problemsWhenExtended(workspace, contract).map(({ message }) => message);
  return contract.problems.filter(({ message }) => confirmed.includes(message));
}

function diagnosticOf(contract: ContractText, problem: Problem): Diagnostic {
  const { range, code, message, inBase } = problem;
  const severity =
    contract.contract && !ERROR_CODES.includes(code) ? DiagnosticSeverity.Warning : DiagnosticSeverity.Error;
  return {
    ...diagnostic(rangeIn(contract.text, range), severity, code, message),
    ...(inBase && { relatedInformation: [{ location: contract.locationOfProblem(problem), message: 'in the base' }] }),
  };
}

/** Finds things that are valid in a contract, but are probably mistakes. */
function lint(workspace: Workspace, contract: ContractText): Problem[] {
  const entries = allEntries(entryTree(contract.yaml()));
  const strings = entries.filter((entry) => stringOf(entry) !== undefined);
  const traps = quotingTraps(contract.yaml(), contract.source);
  const isTrapped = ({ range }: Entry): boolean =>
    traps.some((trap) => trap.range.start < range.end && range.start < trap.range.end);
  const skips = strings.filter((entry) => entry.path[0] === 'text' && entry.path[1] === 'skip' && !isTrapped(entry));
  const globs = strings.filter(({ path }) => path[0] === 'fixtures');
  return [
    ...traps,
    ...unusedSkips(workspace, contract, skips),
    ...emptyGlobs(contract, globs),
    ...missingFixtures(contract),
    ...(workspace.contracts.isOnlyBase(contract) ? [] : unknownColumns(workspace, contract)),
  ];
}

function unusedSkips(workspace: Workspace, contract: ContractText, skips: Entry[]): Problem[] {
  let unused = skips;
  let hasReadFixture = false;
  for (const { analysis } of skips.length > 0 ? workspace.pages.fixtures(contract) : []) {
    if (!analysis.page) continue;
    const { document } = analysis.page;
    hasReadFixture = true;
    unused = unused.filter((entry) => {
      try {
        return selectAll(document, stringOf(entry)!, formatPath(entry.path)).length === 0;
      } catch (error) {
        // A selector that times out is reported in the page's own diagnostics.
        if (error instanceof Refusal) return false;
        throw error;
      }
    });
    if (unused.length === 0) break;
  }
  return (hasReadFixture ? unused : []).map((entry) => ({
    code: 'unused-skip',
    message: `${quote(stringOf(entry)!)} matches nothing in any fixture.`,
    range: rangeOfNode(entry.node)!,
  }));
}

/** Finds required columns that no fixture's table has. A contract with such a column fails on all its pages. */
function unknownColumns(workspace: Workspace, contract: ContractText): Problem[] {
  const { fields } = contract.contract!.config;
  const columnFields = allFields(fields).filter(({ columns, isOptional }) => columns.length > 0 && !isOptional);
  const pages = columnFields.length > 0 ? [...workspace.pages.fixtures(contract, MAX_FIXTURES_SHOWN)] : [];
  return columnFields.flatMap((field): Problem[] => {
    const states = pages.flatMap(({ analysis }) => tracesAt(field.path, analysis.trace)).map(({ state }) => state);
    const failing = pages.find(({ analysis }) =>
      analysis.result.findings.some(({ code, rule }) => code === 'missing-column' && rule === field.rule),
    );
    const list = parentListOf(fields, field);
    if (!failing || list?.source.kind !== 'table' || states.some((state) => state !== 'missing')) return [];
    const { value: wanted, rule } = field.columns[0]!;
    const tables = {
      table: list.source.selector.value,
      within: list.within?.value,
      headerRows: list.source.headerRows,
    };
    const headers = headersOf(failing.analysis.page!, tables);
    const headerRow = headerRowsOf(failing.analysis.page!, tables, wanted);
    const closestHeader = headerRow ? undefined : nearest(wanted, headers, String);
    const { node, base } = locateRule(contract.contract!, rule);
    const range = base ? undefined : rangeOfNode(node);
    const advice = headerRow
      ? `Row ${headerRow} has it: set "headerRows: ${headerRow}".`
      : closestHeader
        ? `Did you mean ${quote(closestHeader)}?`
        : `The headers are ${quote(headers.join(', '), 300)}.`;
    if (!range) return [];
    const fix = closestHeader
      ? { title: `Change to ${quote(closestHeader)}`, range, text: flowText(closestHeader) }
      : undefined;
    return [{ code: UNKNOWN_COLUMN, message: `No fixture has the column ${quote(wanted)}. ${advice}`, range, fix }];
  });
}

function emptyGlobs(contract: ContractText, globs: Entry[]): Problem[] {
  const owner = contract.owner();
  // If there are other globs, the glob for the contract's own folder may be empty: it is there for future fixtures.
  const mayBeEmpty = (glob: string): boolean => globs.length > 1 && glob === defaultGlobOf(owner!);
  return globs.flatMap((entry) => {
    const glob = stringOf(entry)!;
    if (!owner || glob.startsWith('!') || mayBeEmpty(glob) || pagesOfGlob(owner, glob).length > 0) return [];
    const message = `${quote(glob)} matches no file. Globs are relative to the contract.`;
    return { code: 'empty-glob', message, range: rangeOfNode(entry.node)! };
  });
}

/** Finds the pages that no longer exist but still have an expectation. */
function missingFixtures(contract: ContractText): Problem[] {
  const owner = contract.owner();
  if (!owner) return [];
  const { range } = locate(contract.yaml(), contract.source, ['fixtures']);
  return lostFixturesOf(owner, fixturesOf(owner)).map((page) => ({
    code: MISSING_FIXTURE,
    message: `The fixture ${portablePath(owner.folder, page)} is gone, so its test fails. Restore it, or delete ${basename(expectationPath(owner, page))}.`,
    range,
  }));
}
