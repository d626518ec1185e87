import { commands, type Disposable, Uri } from 'vscode';
import { SECTION } from '../../server/protocol';
import { showingErrors } from '../show-errors';
import { createContract, exportFiles, generateTest, saveUrl } from './author';
import type { Context } from './context';
import { Plans } from './plans';
import { audit, explain, shrink } from './repair';
import { ensureSaved, type Target, Targets } from './targets';

export function registerCommands(parts: Omit<Context, 'targets' | 'plans'>): Disposable[] {
  const { server, preview, runs } = parts;
  const targets = new Targets(server, preview);
  const context: Context = { ...parts, targets, plans: new Plans(server) };
  const handlers: Record<string, (target: Target, contract?: unknown) => unknown> = {
    openPreview: (page) => preview.open(Uri.parse(targets.page(page))),
    createContract: (page) => createContract(context, page),
    generateTest: (page, contract) => generateTest(context, page, contract),
    addSanitized: (page, contract) => generateTest(context, page, contract, true),
    saveUrl: () => saveUrl(context),
    exportRuntime: (contract) => exportFiles(context, contract, 'runtime'),
    exportPython: (contract) => exportFiles(context, contract, 'python'),
    explain: (page, contract) => explain(context, page, contract),
    shrink: (page, contract) => shrink(context, page, contract),
    audit: (contract) => audit(context, contract),
    runTests: async (target) => {
      const contract = await targets.contract(target);
      if (contract && (await ensureSaved(contract))) await runs.runContract(contract);
    },
    acceptOutput: async (target: unknown, owner) => {
      const fixtures = runs.fixturesOf(target) ?? [(await targets.claimedPage(target as Target, owner)) ?? []].flat();
      if (await ensureSaved(...fixtures.flatMap(({ uri, contract }) => [uri, contract]))) await runs.accept(fixtures);
    },
  };
  const registered = Object.entries(handlers).map(([name, handler]) =>
    commands.registerCommand(`${SECTION}.${name}`, showingErrors(handler)),
  );
  return [context.plans, ...registered];
}
