// Finds the page and contract that a command applies to, and asks the user only if that is unclear.
import { type QuickPickItem, Uri, window, workspace } from 'vscode';
import {
  type ContractLink,
  type ContractTests,
  type FixtureDestination,
  type PageAndContract,
} from '../../server/protocol';
import { DRAWN_PAGE_GLOB, fileNameOf, isContract, isPage, mayBePage } from '../editors';
import type { FileWriter } from '../edits';
import { escapeMarkup } from '../feedback';
import { folderFor, runnerFor } from '../folders';
import type { PreviewPanel } from '../panels/preview';
import type { ReportPanel } from '../panels/report';
import { PREVIEW_TYPE } from '../panels/shell';
import { isPanel } from '../reveal';
import type { Server } from '../server';
import type { TestRuns } from '../testing/runs';

/** A command's argument. Menus pass a `Uri`, while lenses, code actions and the preview pass a string. */
export type Target = Uri | string | undefined;

/** The parts of the extension that commands can use. */
export interface CommandContext {
  server: Server;
  preview: PreviewPanel;
  report: ReportPanel;
  runs: TestRuns;
  targets: Targets;
  writer: FileWriter;
}

const MAX_LISTED_PAGES = 2000;

export class Targets {
  constructor(
    private readonly server: Server,
    private readonly preview: PreviewPanel,
  ) {}

  /** Returns the page's URI. If no page is visible, asks the user, and returns undefined if they cancel. */
  async page(target: Target): Promise<string | undefined> {
    const active = window.activeTextEditor?.document;
    const visible = window.visibleTextEditors.map(({ document }) => document).find(isPage);
    const uri = uriOf(target) ?? (active && mayBePage(active) ? active.uri : (this.preview.page?.uri ?? visible?.uri));
    return uri?.toString() ?? pickPage();
  }

  /** Returns a page and a contract to check it with. Contracts that already check the page are preferred. */
  async pageAndContract(target: Target, contract?: unknown): Promise<PageAndContract | undefined> {
    const uri = await this.page(target);
    if (!uri) return undefined;
    if (typeof contract === 'string') return { uri, contract };
    const claiming = await this.contractsFor(uri);
    const chosen = await pickContract(
      claiming.length > 0 ? claiming : await this.allContracts(),
      'Under which contract?',
    );
    return chosen && { uri, contract: chosen.uri };
  }

  /** Returns the active tab's fixtures: all fixtures of a contract, or the page itself. Hidden tabs are never used. */
  async activeFixtures(): Promise<PageAndContract[]> {
    const active = window.activeTextEditor?.document;
    const previewed = isPanel(window.tabGroups.activeTabGroup.activeTab, PREVIEW_TYPE) ? this.preview.page : undefined;
    if (active && isContract(active)) {
      const contract = active.uri.toString();
      const { fixtures = [] } = (await this.allContracts()).find(({ uri }) => uri === contract) ?? {};
      if (!fixtures[0]) throw new Error(`${fileNameOf(contract)} has no fixtures.`);
      return fixtures.map(({ uri }) => ({ uri, contract }));
    }
    const uri = previewed?.uri ?? (active && mayBePage(active) ? active.uri.toString() : undefined);
    if (!uri) throw new Error('Bring a page or a contract to the front, or use the Testing view.');
    const claiming = await this.server.request('htmlContract/claims', { uri });
    if (!claiming[0])
      throw new Error(
        `No contract claims ${fileNameOf(uri)}, so no test would use its expectation. Run "Generate Regression Test".`,
      );
    const chosen =
      claiming.find((link) => link.uri === previewed?.contract) ??
      (await pickContract(claiming, 'Under which contract?'));
    return chosen ? [{ uri, contract: chosen.uri }] : [];
  }

  async contract(target: Target): Promise<string | undefined> {
    const active = window.activeTextEditor?.document;
    const uri = uriOf(target) ?? (active && isContract(active) ? active.uri.toString() : undefined);
    if (uri) return uri;
    const claiming = active && mayBePage(active) ? await this.contractsFor(active.uri.toString()) : [];
    return (await pickContract(claiming.length > 0 ? claiming : await this.allContracts(), 'Which contract?'))?.uri;
  }

  /** Chooses the contract for a new fixture: one whose globs match the page, another existing one, or a new one. */
  async destination(
    page: string | undefined,
    contract?: unknown,
    likely?: string,
  ): Promise<FixtureDestination | undefined> {
    if (typeof contract === 'string') return { contract, runner: runnerFor(contract) };
    const claiming = page ? await this.contractsFor(page) : [];
    const newContract = { uri: '', name: 'New contract' };
    const others = claiming.length > 0 ? [] : await this.server.request('htmlContract/tests', {});
    // If a contract has a fixture with the same file name, the page probably belongs to that contract, so list it
    // first.
    const isLikely = ({ uri: own, fixtures }: ContractTests): boolean =>
      own === likely || fixtures.some(({ uri }) => page && fileNameOf(uri) === fileNameOf(page));
    const choices =
      claiming.length > 0
        ? claiming
        : [...others.filter(isLikely), newContract, ...others.filter((other) => !isLikely(other))];
    const chosen = await pickContract(choices, 'Add the page to which contract?');
    if (chosen !== newContract) return chosen && this.destination(page, chosen.uri);
    const folder = await folderFor(page);
    return folder === undefined ? undefined : { folder, runner: runnerFor(folder) };
  }

  /** Returns the active contract, or the contract of the active or previewed page, or the workspace's only contract. */
  async likelyContract(): Promise<string | undefined> {
    const active = window.activeTextEditor?.document;
    if (active && isContract(active)) return active.uri.toString();
    const [claiming] = active && mayBePage(active) ? await this.contractsFor(active.uri.toString()) : [];
    const [only, other] = await this.server.request('htmlContract/tests', {});
    return claiming?.uri ?? this.preview.page?.contract ?? (other ? undefined : only?.uri);
  }

  private async contractsFor(uri: string): Promise<ContractLink[]> {
    return (await this.server.request('htmlContract/verdicts', { uri })).flatMap(({ contract }) => contract ?? []);
  }

  private async allContracts(): Promise<ContractTests[]> {
    const contracts = await this.server.request('htmlContract/tests', {});
    if (contracts.length === 0)
      throw new Error('There is no contract yet. Run "New Job from URL", or "Create Contract from This Page".');
    return contracts;
  }
}

/** Asks the user to choose a page. Pages in hidden tabs are listed first, and then the workspace's pages. */
async function pickPage(): Promise<string | undefined> {
  const open = workspace.textDocuments.filter(isPage).map(({ uri }) => uri.toString());
  const saved = await workspace.findFiles(DRAWN_PAGE_GLOB, '**/node_modules', MAX_LISTED_PAGES);
  const pages = new Set([...open.toReversed(), ...saved.map(String).toSorted()]);
  if (pages.size === 0) throw new Error('There is no page here yet. Save one from your browser into this folder.');
  const items = Array.from(pages, (uri) => itemOf({ uri, name: fileNameOf(uri) }));
  return (await window.showQuickPick(items, { placeHolder: 'Which page?', matchOnDescription: true }))?.choice.uri;
}

function uriOf(target: Target): string | undefined {
  return typeof target === 'string' || target instanceof Uri ? target.toString() : undefined;
}

async function pickContract(choices: ContractLink[], placeHolder: string): Promise<ContractLink | undefined> {
  if (choices.length === 1) return choices[0];
  return (await window.showQuickPick(choices.map(itemOf), { placeHolder }))?.choice;
}

function itemOf(choice: ContractLink): QuickPickItem & { choice: ContractLink } {
  const description = choice.uri && escapeMarkup(workspace.asRelativePath(Uri.parse(choice.uri)));
  return { label: escapeMarkup(choice.name), description, choice };
}
