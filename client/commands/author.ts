// The commands that write contracts, fixtures and exports.
import { Uri, window, workspace } from 'vscode';
import type { ExportTarget, PendingWrite, ParamsOf } from '../../server/protocol';
import { ensureSaved, fileNameOf, isPage } from '../editors';
import { escapeMarkup, withErrorNotification, completeWalkthroughStep } from '../feedback';
import { folderFor, runnerFor } from '../folders';
import { handleKeptPage } from '../jobs/pin';
import { visibleEditorOf, showFile } from '../reveal';
import { askForVariables } from '../variables';
import type { CommandContext, Target } from './targets';

export async function createContract({ server, targets, writer }: CommandContext, target: Target): Promise<void> {
  const uri = await targets.page(target);
  if (!uri) return;
  const [claiming] = await server.request('htmlContract/claims', { uri });
  if (claiming) {
    const question = escapeMarkup(`${fileNameOf(uri)} already has the contract ${claiming.name}.`);
    const answer = await window.showInformationMessage(question, 'Open Contract', 'Create Another');
    if (answer === 'Open Contract') await showFile(claiming.uri);
    if (answer !== 'Create Another') return;
  }
  const folder = await folderFor(uri);
  if (folder && (await ensureSaved(uri)))
    await writer.confirmAndWrite(await server.request('htmlContract/prepareContract', { uri, folder }));
}

export async function generateTest(
  context: CommandContext,
  target: Target,
  contract?: unknown,
  sanitize = false,
): Promise<void> {
  const { server, targets } = context;
  const uri = await targets.page(target);
  const destination = uri && (await targets.destination(uri, contract));
  if (!destination || !(await ensureSaved(uri, destination.contract))) return;
  if (!sanitize && destination.contract && (await handleKeptPage(context, { uri, contract: destination.contract })))
    return;
  const prepared = await server.request('htmlContract/prepareTest', { uri, ...destination, sanitize });
  if (await addFixture(context, prepared)) completeWalkthroughStep('test');
}

/**
 * Downloads a page, writes a contract and a test for it, and opens the preview so that the user can click on values.
 */
export async function newJob(context: CommandContext): Promise<void> {
  const folder = await folderFor(undefined);
  const url = folder && (await askForUrl('The address of the page that the job is to read'));
  const prepared = url && (await download(context, { url, jobUrl: url, folder, runner: runnerFor(folder) }));
  if (!prepared) return;
  const contract = prepared.files.map(({ uri }) => fileNameOf(uri)).find((name) => name.endsWith('.extract.yaml'));
  if (!(await addFixture(context, { ...prepared, summary: `Created the job ${contract}, and its test.` }))) return;
  completeWalkthroughStep('address');
  const { document } = visibleEditorOf(prepared.show!) ?? {};
  context.preview.open(Uri.parse(prepared.show!), undefined, {
    type: document && isPage(document) ? 'point' : 'learn',
  });
}

export async function saveUrl(context: CommandContext): Promise<void> {
  const { server, targets } = context;
  const likely = await targets.likelyContract();
  const contractUrl = (likely && (await server.request('htmlContract/address', { contract: likely }))) ?? undefined;
  const address = await askForUrl(
    "The address of the page to save, or nothing for a contract's own",
    contractUrl,
    true,
  );
  if (address === undefined) return;
  const destination = await targets.destination(undefined, address === contractUrl ? likely : undefined, likely);
  if (!destination || !(await ensureSaved(destination.contract))) return;
  const { contract } = destination;
  const jobs = contract ? await server.request('htmlContract/jobs', { contract }) : [];
  const choices = jobs.map((name) => ({ label: escapeMarkup(name), name }));
  const job =
    jobs.length > 1 ? (await window.showQuickPick(choices, { placeHolder: 'For which job?' }))?.name : jobs[0];
  if (jobs.length > 0 && job === undefined) return;
  const env = contract ? await askForVariables(server, contract) : {};
  const url = (address !== contractUrl && address) || undefined;
  const prepared = env && (await download(context, { url, job, env, ...destination }));
  if (prepared && (await addFixture(context, prepared))) completeWalkthroughStep('test');
}

async function askForUrl(prompt: string, value?: string, mayBeEmpty = false): Promise<string | undefined> {
  if (!workspace.isTrusted) throw new Error('Pages are downloaded only in a trusted workspace.');
  const isValid = (text: string): boolean => /^https?:\/\/\S/i.test(text) || (mayBeEmpty && !text);
  const address = await window.showInputBox({
    prompt,
    value,
    placeHolder: 'https://example.org/releases',
    ignoreFocusOut: true,
    validateInput: (text) =>
      isValid(text.trim()) ? undefined : 'Enter an address that starts with https:// or http://.',
  });
  return address?.trim();
}

/** Downloads a page, and offers a browser if the page needs one. Returns undefined if the user cancels. */
async function download(
  { server }: CommandContext,
  params: ParamsOf<'htmlContract/prepareDownload'>,
): Promise<PendingWrite | undefined> {
  const request = (title: string, browser?: boolean): Promise<PendingWrite | undefined> =>
    server.requestWithProgress(title, 'htmlContract/prepareDownload', { ...params, browser });
  const prepared = await request('Downloading the page');
  if (!prepared?.isShell) return prepared;
  const choices = [
    {
      label: 'Draw It in a Browser',
      detail: 'Runs its scripts in Chrome or Edge, and sets request.browser.',
      browser: true,
    },
    { label: 'Save It as It Is', detail: 'For reading the data that it embeds.', browser: false },
  ];
  const placeHolder = 'Scripts would add the content of this page.';
  const choice = await window.showQuickPick(choices, { placeHolder, ignoreFocusOut: true });
  return choice && request(choice.browser ? 'Drawing the page' : 'Downloading the page', choice.browser);
}

export async function downloadAssets(
  { server, targets, writer }: CommandContext,
  target: Target,
  contract?: unknown,
): Promise<void> {
  if (!workspace.isTrusted) throw new Error('Styles and images are downloaded only in a trusted workspace.');
  const uri = await targets.page(target);
  if (!uri) return;
  const params = { uri, contract: typeof contract === 'string' ? contract : undefined };
  const prepared = await server.requestWithProgress(
    'Downloading styles and images',
    'htmlContract/prepareAssets',
    params,
  );
  if (prepared) await writer.confirmAndWrite(prepared);
}

export async function exportFiles(context: CommandContext, target: Target, kind: ExportTarget): Promise<void> {
  const { server, targets, writer } = context;
  const contract = await targets.contract(target);
  if (!contract || !(await ensureSaved(contract))) return;
  const prepared = await server.request('htmlContract/prepareExport', { contract, target: kind }).catch(async () => {
    // Offer a text-only export only if that would succeed. Otherwise this request throws the real error.
    const textOnly = await server.request('htmlContract/prepareExport', { contract, target: kind, textOnly: true });
    const warning = 'The Python module checks text only, and this contract has fields.';
    return (await window.showWarningMessage(warning, 'Export Without Fields')) && textOnly;
  });
  if (prepared) await writer.confirmAndWrite(prepared);
}

/** Writes a fixture's files, and warns about private data. Returns false if the user declines. */
async function addFixture(context: CommandContext, prepared: PendingWrite): Promise<boolean> {
  if (!(await context.writer.confirmAndWrite(prepared))) return false;
  if (!prepared.privacy) return true;
  const { warning, uri, contract } = prepared.privacy;
  // Not awaited: the command is done whether or not the user answers.
  void window
    .showWarningMessage(escapeMarkup(warning), 'Sanitize Fixture')
    .then(withErrorNotification((answer) => answer && generateTest(context, uri, contract, true)));
  return true;
}
