import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Diagnostic,
  DiagnosticSeverity,
} from 'vscode-languageserver';
import type { Problem } from '../../core/contract/contract-error';
import { diagnostic, rangeIn } from '../diagnostic';
import type { ContractText } from '../workspace/contracts';
import type { Workspace } from '../workspace/workspace';
import { lint, UNKNOWN_COLUMN } from './lint';

export function contractDiagnostics(workspace: Workspace, { uri }: { uri: string }): Diagnostic[] {
  const contract = workspace.contracts.at(uri);
  return problemsOf(workspace, contract).map((problem) => diagnosticOf(contract, problem));
}

/** The fixes of the problems on the selected lines. */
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
  return contract.contract ? lint(workspace, contract) : contract.problems;
}

function diagnosticOf({ contract, text }: ContractText, { range, code, message }: Problem): Diagnostic {
  return diagnostic(
    rangeIn(text, range),
    contract && code !== UNKNOWN_COLUMN ? DiagnosticSeverity.Warning : DiagnosticSeverity.Error,
    code,
    message,
  );
}
