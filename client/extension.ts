import type { ExtensionContext } from 'vscode';
import { BuiltInValidationPrompt } from './built-in-checks';
import { registerCommands } from './commands/register';
import { Highlights } from './highlights';
import { registerJobs } from './jobs/register';
import { ContractLanguageSwitcher } from './named-contracts';
import { PreviewPanel } from './panels/preview';
import { ReportPanel } from './panels/report';
import { Server } from './server';
import { VerdictStatus } from './status';
import { RenameAndDeleteHandler } from './testing/file-changes';
import { TestRuns } from './testing/runs';
import { TestTree } from './testing/tree';

export async function activate({ extensionUri, subscriptions, workspaceState }: ExtensionContext): Promise<void> {
  const server = new Server(extensionUri);
  await server.start();
  const preview = new PreviewPanel(server, extensionUri);
  const report = new ReportPanel(extensionUri);
  const tree = new TestTree(server);
  const runs = new TestRuns(server, tree);
  subscriptions.push(server, preview, report, tree, runs, new VerdictStatus(server), new Highlights(server, preview));
  subscriptions.push(
    new RenameAndDeleteHandler(server, tree),
    new BuiltInValidationPrompt(server, workspaceState),
    new ContractLanguageSwitcher(server),
  );
  subscriptions.push(
    ...registerCommands({ server, preview, report, runs }),
    ...registerJobs({ server, preview, report }),
  );
}
