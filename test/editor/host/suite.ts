// Runs inside the extension host, on a copy of fixtures/. Desktop VS Code and code-server call the same `run`.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import * as vscode from 'vscode';

const at = (name: string) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders![0]!.uri, name);
const codesOf = (uri: vscode.Uri) =>
  vscode.languages
    .getDiagnostics(uri)
    .filter(({ source }) => source === 'html-contract')
    .map(({ code }) => code);

/** Waits for an event after which `holds()` returns true. */
function until(event: vscode.Event<unknown>, holds: () => boolean) {
  return new Promise<void>((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`Timed out: ${holds.toString()}`)), 45_000);
    const check = () => {
      if (!holds()) return;
      clearTimeout(timer);
      listening.dispose();
      resolve();
    };
    const listening = event(check);
    check();
  });
}

async function replace(document: vscode.TextDocument, before: string, after: string) {
  const start = document.getText().indexOf(before);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(
    document.uri,
    new vscode.Range(document.positionAt(start), document.positionAt(start + before.length)),
    after,
  );
  assert.ok(await vscode.workspace.applyEdit(edit));
}

const checks: Record<string, () => Promise<void>> = {
  async 'every contributed command exists'() {
    const extension = vscode.extensions.getExtension('html-contract.html-contract')!;
    await extension.activate();
    const known = await vscode.commands.getCommands();
    const missing = extension.packageJSON.contributes.commands.filter(({ command }: any) => !known.includes(command));
    assert.deepEqual(missing, []);
  },

  async 'an unsaved edit of a contract reaches its open page'() {
    const { document: page } = await vscode.window.showTextDocument(at('releases/good.html'));
    await until(vscode.languages.onDidChangeDiagnostics, () => codesOf(page.uri).includes('skipped'));
    const { document: contract } = await vscode.window.showTextDocument(at('releases.extract.yaml'), {
      viewColumn: vscode.ViewColumn.Two,
    });
    assert.equal(contract.languageId, 'html-contract');
    await replace(contract, 'heading: Release notes', 'heading: Weather');
    await until(vscode.languages.onDidChangeDiagnostics, () => codesOf(page.uri).includes('missing-heading'));
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    await until(vscode.languages.onDidChangeDiagnostics, () => !codesOf(page.uri).includes('missing-heading'));
  },

  async 'the setting changes the severity of skipped regions'() {
    const severityOf = () =>
      vscode.languages.getDiagnostics(at('releases/good.html')).find(({ code }) => code === 'skipped')?.severity;
    await vscode.workspace
      .getConfiguration('htmlContract')
      .update('skippedRegions.severity', 'warning', vscode.ConfigurationTarget.Workspace);
    await until(vscode.languages.onDidChangeDiagnostics, () => severityOf() === vscode.DiagnosticSeverity.Warning);
  },

  async 'an untitled page is previewed, and becomes a test for the chosen runner'() {
    const page = await vscode.workspace.openTextDocument({
      language: 'html',
      content: '<h1>Café of the month</h1><style></style>',
    });
    await vscode.window.showTextDocument(page, vscode.ViewColumn.One);
    await vscode.commands.executeCommand('htmlContract.openPreview');
    await until(vscode.languages.onDidChangeDiagnostics, () => codesOf(page.uri).includes('skipped'));

    await vscode.commands.executeCommand('htmlContract.createContract', page.uri);
    assert.ok(existsSync(at('page.extract.yaml').fsPath));
    await vscode.workspace
      .getConfiguration('htmlContract')
      .update('testRunner', 'vitest', vscode.ConfigurationTarget.Workspace);
    await vscode.commands.executeCommand('htmlContract.generateTest', at('page/page.html'));
    assert.match(vscode.window.activeTextEditor!.document.getText(), /from 'vitest'/);
    assert.deepEqual(JSON.parse(readFileSync(at('page/page.page.expected.json').fsPath, 'utf8')).text, [
      'Café of the month',
    ]);
    await vscode.window.showTextDocument(page);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  },
};

export async function run() {
  for (const [name, check] of Object.entries(checks)) {
    await check().catch((error) => Promise.reject(new Error(`${name}: ${error.stack}`)));
    console.log(`passed: ${name}`);
  }
}
