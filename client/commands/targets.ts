// Finds the page and contract that a command is meant for, and asks only where that is unclear.
import { Uri, window, workspace } from 'vscode';
import {
  type ContractLink,
  type ContractTests,
  type FixtureParams,
  type PageParams,
  SECTION,
} from '../../server/protocol';
import { inert, isContract, isPage, mayBePage, nameOf } from '../editors';
import type { PreviewPanel } from '../panels/preview';
import type { Server } from '../server';

/** Menus pass a `Uri`; lenses, code actions and the preview pass a string. */
export type Target = Uri | string | undefined;

export class Targets {
  constructor(
    private readonly server: Server,
    private readonly preview: PreviewPanel,
  ) {}

  page(target: Target): string {
    // The walkthrough, for one, covers the page that it speaks of.
    const visible = [window.activeTextEditor, ...window.visibleTextEditors].map((editor) => editor?.document);
    const documents = [...visible, ...workspace.textDocuments.toReversed()];
    const active = documents[0] && mayBePage(documents[0]) ? documents[0].uri : undefined;
    const uri =
      uriOf(target) ??
      active ??
      this.preview.page?.uri ??
      documents.find((document) => document && isPage(document))?.uri;
    if (!uri) throw new Error('Open an HTML page first.');
    return uri.toString();
  }

  /** A page with one of the contracts that claim it. */
  async claimedPage(target: Target, contract?: unknown): Promise<Required<PageParams> | undefined> {
    const uri = this.page(target);
    if (typeof contract === 'string') return { uri, contract };
    const claiming = await this.claiming(uri);
    const chosen = await pick(claiming.length > 0 ? claiming : await this.all(), 'Under which contract?');
    return chosen && { uri, contract: chosen.uri };
  }

  async contract(target: Target): Promise<string | undefined> {
    const active = window.activeTextEditor?.document;
    const given = uriOf(target) ?? (active && isContract(active) ? active.uri.toString() : undefined);
    if (given) return given;
    const claiming = active && mayBePage(active) ? await this.claiming(active.uri.toString()) : [];
    return (await pick(claiming.length > 0 ? claiming : await this.all(), 'Which contract?'))?.uri;
  }

  /** Where a new fixture goes: to a contract that claims the page, to another one, or to a new one. */
  async destination(page: string | undefined, contract?: unknown): Promise<FixtureParams | undefined> {
    if (typeof contract === 'string') return { contract, runner: runnerFor(contract) };
    const claiming = page ? await this.claiming(page) : [];
    const fresh = { uri: '', name: 'New contract' };
    const others = claiming.length > 0 ? [] : await this.server.ask('htmlContract/tests', {});
    // A page that was added before most likely goes to the same contract again.
    const hasCopy = ({ fixtures }: ContractTests): boolean =>
      fixtures.some(({ uri }) => page && nameOf(uri) === nameOf(page));
    const choices =
      claiming.length > 0 ? claiming : [...others.filter(hasCopy), fresh, ...others.filter((other) => !hasCopy(other))];
    const chosen = await pick(choices, 'Add the page to which contract?');
    if (chosen !== fresh) return chosen && this.destination(page, chosen.uri);
    const folder = await folderFor(page);
    return folder === undefined ? undefined : { folder, runner: runnerFor(folder) };
  }

  private async claiming(uri: string): Promise<ContractLink[]> {
    return (await this.server.ask('htmlContract/verdicts', { uri })).flatMap(({ contract }) => contract ?? []);
  }

  private async all(): Promise<ContractLink[]> {
    const contracts = await this.server.ask('htmlContract/tests', {});
    if (contracts.length === 0) throw new Error('There is no contract yet. Run "Create Contract from This Page".');
    return contracts;
  }
}

/** The page's own folder, if it has one. */
export async function folderFor(page: string | undefined): Promise<string | undefined> {
  if (page?.startsWith('file:')) return Uri.joinPath(Uri.parse(page), '..').toString();
  const folders = (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
  if (folders.length === 0) throw new Error('Contracts are files on disk. Open a folder, or save the page in one.');
  return (folders.length === 1 ? folders[0] : await window.showWorkspaceFolderPick())?.uri.toString();
}

/** Tests and exports are made from what is on disk. False if the user does not want to save. */
export async function ensureSaved(...uris: (string | undefined)[]): Promise<boolean> {
  const unsaved = workspace.textDocuments.filter(
    ({ uri, isDirty }) => isDirty && uri.scheme === 'file' && uris.includes(uri.toString()),
  );
  if (unsaved.length === 0) return true;
  const names = unsaved.map(({ uri }) => nameOf(uri.toString())).join(' and ');
  const detail = 'This works on the saved files, as the job does.';
  if (!(await window.showWarningMessage(`Save ${names} first?`, { modal: true, detail }, 'Save'))) return false;
  return (await Promise.all(unsaved.map(async (document) => document.save()))).every(Boolean);
}

function uriOf(target: Target): string | undefined {
  return typeof target === 'string' || target instanceof Uri ? target.toString() : undefined;
}

function runnerFor(uri: string): FixtureParams['runner'] {
  return workspace.getConfiguration(SECTION, Uri.parse(uri)).get('testRunner', 'node');
}

async function pick(choices: ContractLink[], placeHolder: string): Promise<ContractLink | undefined> {
  if (choices.length === 1) return choices[0];
  const items = choices.map((choice) => ({
    label: inert(choice.name),
    description: choice.uri && inert(workspace.asRelativePath(Uri.parse(choice.uri))),
    choice,
  }));
  return (await window.showQuickPick(items, { placeHolder }))?.choice;
}
