import { commands, type Disposable, Uri, workspace } from 'vscode';
import { SETTINGS_SECTION } from '../../server/protocol';
import { ensureSaved } from '../editors';
import { FileWriter } from '../edits';
import { withErrorNotification, completeWalkthroughStep } from '../feedback';
import { visibleEditorOf, showFile } from '../reveal';
import type { ToPreview } from '../webview/messages';
import { acceptOutput } from './accept';
import { createContract, downloadAssets, exportFiles, generateTest, newJob, saveUrl } from './author';
import { audit, explain, shrink } from './repair';
import { type CommandContext, type Target, Targets } from './targets';

export function registerCommands(parts: Omit<CommandContext, 'targets' | 'writer'>): Disposable[] {
  const { server, preview, runs } = parts;
  const targets = new Targets(server, preview);
  const context: CommandContext = { ...parts, targets, writer: new FileWriter(server) };
  const openPreview = async (target: Target, message?: ToPreview): Promise<void> => {
    const uri = await targets.page(target);
    if (!uri) return;
    if (!visibleEditorOf(uri) && uri !== preview.page?.uri) await showFile(uri);
    preview.open(Uri.parse(uri), undefined, message);
  };
  const handlers: Record<string, (target: Target, contract?: unknown) => unknown> = {
    openPreview: (page) => openPreview(page),
    learn: (page) => openPreview(page, { type: 'learn' }),
    newJob: () => newJob(context),
    createContract: (page) => createContract(context, page),
    generateTest: (page, contract) => generateTest(context, page, contract),
    addSanitized: (page, contract) => generateTest(context, page, contract, true),
    saveUrl: () => saveUrl(context),
    downloadAssets: (page, contract) => downloadAssets(context, page, contract),
    exportRuntime: (contract) => exportFiles(context, contract, 'runtime'),
    exportPython: (contract) => exportFiles(context, contract, 'python'),
    exportTypes: (contract) => exportFiles(context, contract, 'types'),
    exportWrapper: (contract) => exportFiles(context, contract, 'wrapper'),
    explain: (page, contract) => explain(context, page, contract),
    shrink: (page, contract) => shrink(context, page, contract),
    audit: (contract) => audit(context, contract),
    runTests: async (target) => {
      const contract = await targets.contract(target);
      if (!contract || !(await ensureSaved(contract))) return;
      await runs.runContract(contract);
      completeWalkthroughStep('test');
    },
    acceptOutput: (...args) => acceptOutput(context, ...args),
  };
  const registered = Object.entries(handlers).map(([name, handler]) =>
    commands.registerCommand(`${SETTINGS_SECTION}.${name}`, withErrorNotification(handler)),
  );
  // VS Code's own context key `isWorkspaceTrusted` stays unset if workspace trust is disabled, so we set our own key.
  const updateTrustContext = (): unknown =>
    commands.executeCommand('setContext', `${SETTINGS_SECTION}.isRestricted`, !workspace.isTrusted);
  updateTrustContext();
  return [workspace.onDidGrantWorkspaceTrust(updateTrustContext), ...registered];
}
