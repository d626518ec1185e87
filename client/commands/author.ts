// The commands that write contracts, fixtures and exports.
import { window, workspace } from 'vscode';
import type { ExportTarget, FilePlan } from '../../server/protocol';
import { ensureSaved, fileNameOf, isContract } from '../editors';
import { escapeMarkup, showingErrors, tickWalkthrough } from '../feedback';
import { showFile } from '../reveal';
import { type CommandContext, folderFor, type Target } from './targets';

/** Gives the new contract, if one was made. */
export async function createContract(
  { server, targets, plans }: CommandContext,
  target: Target,
  forFields = false,
): Promise<string | undefined> {
  const uri = await targets.page(target);
  if (!uri) return undefined;
  const [claiming] = await server.ask('htmlContract/claims', { uri });
  if (claiming) {
    const question = escapeMarkup(`${fileNameOf(uri)} already has the contract ${claiming.name}.`);
    const answer = await window.showInformationMessage(question, 'Open Contract', 'Create Another');
    if (answer === 'Open Contract') await showFile(claiming.uri);
    if (answer !== 'Create Another') return undefined;
  }
  const folder = await folderFor(uri);
  if (!folder || !(await ensureSaved(uri))) return undefined;
  const plan = await server.ask('htmlContract/planContract', { uri, folder, forFields });
  if (!(await plans.carryOut(plan))) return undefined;
  tickWalkthrough('contract');
  return plan.show;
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
  await addFixture(context, await server.ask('htmlContract/planTest', { uri, ...destination, sanitize }));
}

export async function saveUrl(context: CommandContext): Promise<void> {
  if (!workspace.isTrusted) throw new Error('Pages are downloaded only in a trusted workspace.');
  const active = window.activeTextEditor?.document;
  const url = await window.showInputBox({
    prompt: "The address of the page to save as a fixture, or nothing for the contract's own",
    placeHolder: 'https://example.org/releases',
    ignoreFocusOut: true,
    validateInput: (text) => (/^\s*(?:https?:\/\/\S|$)/i.test(text) ? undefined : 'Enter an http or https address.'),
  });
  const destination =
    url !== undefined
      ? await context.targets.destination(undefined, active && isContract(active) ? active.uri.toString() : undefined)
      : undefined;
  if (!destination || !(await ensureSaved(destination.contract))) return;
  const { contract } = destination;
  const jobs = contract ? await context.server.ask('htmlContract/jobs', { contract }) : [];
  const choices = jobs.map((name) => ({ label: escapeMarkup(name), name }));
  const job =
    jobs.length > 1 ? (await window.showQuickPick(choices, { placeHolder: 'For which job?' }))?.name : jobs[0];
  if (jobs.length > 0 && job === undefined) return;
  const env: Record<string, string> = {};
  for (const name of contract ? await context.server.ask('htmlContract/variables', { contract }) : []) {
    const prompt = escapeMarkup(`The value of ${name}, for this download only`);
    const value = await window.showInputBox({ prompt, password: true, ignoreFocusOut: true });
    if (value === undefined) return;
    env[name] = value;
  }
  const params = { url: url!.trim() || undefined, job, env, ...destination };
  const download = (title: string, browser?: boolean): Promise<FilePlan | undefined> =>
    context.server.askWithProgress(title, 'htmlContract/planDownload', { ...params, browser });
  let plan = await download('Downloading the page');
  if (plan?.isShell) {
    const ways = [
      {
        label: 'Draw It in a Browser',
        detail: 'Runs its scripts in Chrome or Edge, and sets request.browser.',
        browser: true,
      },
      { label: 'Save It as It Is', detail: 'For reading the data that it embeds.', browser: false },
    ];
    const placeHolder = 'Scripts would add the content of this page.';
    const way = await window.showQuickPick(ways, { placeHolder, ignoreFocusOut: true });
    plan = way && (await download(way.browser ? 'Drawing the page' : 'Downloading the page', way.browser));
  }
  if (plan) await addFixture(context, plan);
}

export async function downloadAssets(
  { server, targets, plans }: CommandContext,
  target: Target,
  contract?: unknown,
): Promise<void> {
  if (!workspace.isTrusted) throw new Error('Styles and images are downloaded only in a trusted workspace.');
  const uri = await targets.page(target);
  if (!uri) return;
  const params = { uri, contract: typeof contract === 'string' ? contract : undefined };
  const plan = await server.askWithProgress('Downloading styles and images', 'htmlContract/planAssets', params);
  if (plan) await plans.carryOut(plan);
}

export async function exportFiles(context: CommandContext, target: Target, kind: ExportTarget): Promise<void> {
  const { server, targets, plans } = context;
  const contract = await targets.contract(target);
  if (!contract || !(await ensureSaved(contract))) return;
  const plan = await server.ask('htmlContract/planExport', { contract, target: kind }).catch(async () => {
    // Worth offering only if the fields are all that stands in the way.
    const textOnly = await server.ask('htmlContract/planExport', { contract, target: kind, textOnly: true });
    const warning = 'The Python module checks text only, and this contract has fields.';
    return (await window.showWarningMessage(warning, 'Export Without Fields')) && textOnly;
  });
  if (plan && (await plans.carryOut(plan))) tickWalkthrough('job');
}

async function addFixture(context: CommandContext, plan: FilePlan): Promise<void> {
  if (!(await context.plans.carryOut(plan))) return;
  tickWalkthrough('test');
  if (!plan.privacy) return;
  const { warning, uri, contract } = plan.privacy;
  // Not awaited: the command is done whether or not the user answers.
  void window
    .showWarningMessage(escapeMarkup(warning), 'Sanitize Fixture')
    .then(showingErrors((answer) => answer && generateTest(context, uri, contract, true)));
}
