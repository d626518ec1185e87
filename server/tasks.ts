// All the tasks that a worker can run. A task takes the workspace and plain data, and returns plain data.
import { findContracts } from '../project/contracts';
import { learn } from './commands/learn';
import {
  contractUrl,
  jobs,
  prepareAgain,
  prepareAssets,
  prepareContract,
  prepareDownload,
  prepareExport,
  prepareTest,
  contractVariables,
} from './commands/prepare-files';
import { prepareRenewal } from './commands/renewal';
import { followRenames } from './commands/renames';
import { auditReport, explainReport, shrinkReport } from './commands/reports';
import { acceptTest, runTest, tests } from './commands/tests';
import { completion } from './contract/completion';
import { contractActions, contractDiagnostics } from './contract/diagnostics';
import { contractHover } from './contract/hover';
import { codeLenses } from './contract/lenses';
import { definition, matches } from './contract/matches';
import { outline } from './contract/outline';
import { JOB_TASKS } from './jobs/tasks';
import { pageActions, proposals } from './page/actions';
import { pageDiagnostics } from './page/diagnostics';
import { pageHover } from './page/hover';
import { claimingContracts, fieldsJson, preview, verdicts } from './page/preview';
import { pickMatches, prepareLesson, teach } from './page/teach';
import type { Workspace } from './workspace/workspace';

export const TASKS = {
  findContracts: (_: Workspace, folders: string[]): string[] => folders.flatMap(findContracts),
  isNamed: ({ contracts }: Workspace, { uri }: { uri: string }): boolean => contracts.referringTo(uri).length > 0,
  pageDiagnostics,
  pageHover,
  pageActions,
  proposals,
  preview,
  alike: pickMatches,
  teach,
  prepareLesson,
  prepareRenewal,
  learn,
  verdicts,
  claimingContracts,
  fieldsJson,
  contractDiagnostics,
  contractHover,
  contractActions,
  completion,
  definition,
  matches,
  outline,
  codeLenses,
  tests,
  runTest,
  acceptTest,
  prepareContract,
  prepareTest,
  variables: contractVariables,
  address: contractUrl,
  jobs,
  prepareDownload,
  prepareAssets,
  prepareExport,
  prepareAgain,
  followRenames,
  explainReport,
  shrinkReport,
  auditReport,
  ...JOB_TASKS,
};

export type TaskName = keyof typeof TASKS;
export type TaskParams<Name extends TaskName> =
  Parameters<(typeof TASKS)[Name]> extends [Workspace, infer Params] ? Params : object;
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
