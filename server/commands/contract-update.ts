// Finds the contract that clicked or pasted values are added to, and prepares all the changes that such an edit needs.
import { basename, dirname, join } from 'node:path';
import type { Analysis } from '../../core/analyse';
import { type Contract, defaultContract, reparse } from '../../core/contract/contract';
import type { Edit } from '../../core/contract/contract-error';
import { applyEdits } from '../../core/contract/edit';
import { UserError } from '../../core/errors';
import { plural } from '../../core/wording';
import { type ContractFile, locationOfContract, readContractSource } from '../../project/contracts';
import { changesToWriteFile } from '../../project/file-changes';
import { newFixturePath } from '../../project/fixtures';
import { firstPageOf } from '../../project/recording';
import { verdictOf } from '../page/findings';
import type { ContractUpdate, PageParams, Renewal } from '../protocol';
import { keyOfUri, pathOfUri, uriOf } from '../uris';
import { ContractText } from '../workspace/contracts';
import { pageAsSaved } from '../workspace/input';
import type { WorkspacePage } from '../workspace/pages';
import type { Workspace } from '../workspace/workspace';
import { type PreparedChanges, starterFor } from './prepare-files';

export type PreparedUpdate = PreparedChanges & ContractUpdate;

/** A page, and the contract that will be edited for it. */
export interface EditTarget {
  page: WorkspacePage;
  contract: Contract;
  /** True if the contract is a starter that has not been written to disk yet. */
  isNew: boolean;
}

/** The contract for followed pages. It requires no text, because each page has its own title and wording. */
const DETAIL_CONTRACT = '# Reads each page that the list links to. Its fields tell the page.\nversion: 1\n';

/** Caches the starter contract by the page's analysis, because every click sends a new request. */
const starters = new WeakMap<Analysis, ContractFile>();

/**
 * A page without a contract is analysed with the starter contract that it would get, so that the preview matches what
 * is written.
 */
export function editTargetOf(workspace: Workspace, params: PageParams & { folder?: string }): EditTarget {
  const page = workspace.pages.withChosenContract(params);
  if (!page?.analysis.page) throw new UserError('The page cannot be read.');
  if (page.isUnchecked) throw new UserError(`The contract "${page.contract!.link.name}" is invalid. Correct it first.`);
  if (page.contract) return { page, contract: page.contract.contract!, isNew: false };
  if (params.folder !== undefined || !starters.has(page.analysis)) {
    const saved = pageAsSaved(workspace.documents, page.uri, defaultContract().config.input);
    const folder = params.folder === undefined ? dirname(saved.path ?? '') : keyOfUri(params.folder);
    starters.set(page.analysis, starterFor(saved, folder, saved.path !== undefined, { forFields: true }).file);
  }
  const { path, contract } = starters.get(page.analysis)!;
  const starter = new ContractText(uriOf(path), () => contract.source, readContractSource);
  return { page: workspace.pages.withContract(starter, page.uri)!, contract, isNew: true };
}

/** Prepares the edit and its files. `followed` lists the file names of the new contracts that the edits refer to. */
export function prepareUpdate(
  workspace: Workspace,
  { page, contract, isNew }: EditTarget,
  edits: readonly Edit[],
  followed: readonly string[] = [],
): PreparedUpdate {
  const text = page.contract!;
  const source = applyEdits(contract.source, edits);
  const details = followed.flatMap((name) => changesToWriteFile(join(text.file!.folder, name), DETAIL_CONTRACT));
  const hasNewNext = JSON.stringify(reparse(contract, source).config.next) !== JSON.stringify(contract.config.next);
  const renewal = text.file && renewalOf(workspace, page, isNew, hasNewNext || followed.length > 0);
  const update = {
    summary: '',
    renewal: renewal && { ...renewal, detail: followed[0] && locationOfContract(followed[0]).name },
  };
  if (!isNew) return { ...update, changes: details, change: { basis: text.basis, edit: text.editOf(edits) } };
  const { path, bytes, fileName } = pageAsSaved(workspace.documents, page.uri, contract.config.input);
  const copy = path ? [] : changesToWriteFile(newFixturePath(text.file!, fileName), bytes);
  return { ...update, changes: [...changesToWriteFile(text.file!.path, source), ...details, ...copy], show: text.uri };
}

/** Returns a sentence that tells the user what Apply will do. */
export function describeUpdate({ page, isNew }: EditTarget, { changes, renewal }: PreparedUpdate): string {
  const contractName = basename(keyOfUri(page.contract!.uri));
  const others = changes.map(({ path }) => basename(path)).filter((name) => name !== contractName);
  const steps = [
    `${isNew ? 'creates' : renewal ? 'saves these lines in' : 'adds these lines to'} ${contractName}`,
    others[0] && `creates ${others.join(' and ')}`,
    renewal?.toRecord && 'downloads the linked pages',
    renewal?.tests[0] && `renews ${plural(renewal.tests.length, 'test')}`,
    renewal?.detail && 'opens a linked page to click on',
  ];
  return `Apply ${new Intl.ListFormat('en').format(steps.filter((step): step is string => Boolean(step)))}:`;
}

/** Returns what to record and update after the edit, or undefined if there is no new link and no passing test. */
function renewalOf(
  workspace: Workspace,
  page: WorkspacePage,
  isNew: boolean,
  hasNewLinks: boolean,
): Renewal | undefined {
  const path = pathOfUri(page.uri);
  const first = path && firstPageOf(path);
  const start = first ? workspace.pages.withChosenContract({ uri: uriOf(first) }) : page;
  const root = start?.contract;
  if (!root) return undefined;
  const fixtures = isNew ? [] : [...workspace.pages.fixtures(root)];
  const tests = fixtures.filter((fixture) => verdictOf(fixture).expectation === 'met').map(({ uri }) => uri);
  const toRecord = hasNewLinks ? start.uri : undefined;
  return toRecord || tests[0] ? { contract: root.uri, tests, toRecord } : undefined;
}
