// Implements the Schedule command, which generates a GitHub workflow or a cron line for a workspace folder's jobs, and
// exports the runtime that runs them.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import which from 'which';
import { UserError } from '../../core/errors';
import { runtimeExportChanges, RUNTIME_NAME } from '../../export/runtime';
import { crontabOf, workflowOf } from '../../export/schedule';
import { findContracts } from '../../project/contracts';
import { changesToWriteFile } from '../../project/file-changes';
import { isBelow, portablePath } from '../../project/files';
import { fixturesOf } from '../../project/fixtures';
import { loadWithRoles } from '../../project/roles';
import { type PreparedChanges, contractVariables } from '../commands/prepare-files';
import type { ParamsOf } from '../protocol';
import { uriOf } from '../uris';
import type { Workspace } from '../workspace/workspace';
import { declaredJobs } from './list';
import { StateFolder } from './state';

const WORKFLOW = '.github/workflows/watch.yml';
const CRONTAB = 'html-contract.crontab';

export function prepareSchedule(
  workspace: Workspace,
  params: ParamsOf<'htmlContract/prepareSchedule'>,
): PreparedChanges {
  const state = new StateFolder(params);
  const { root } = state;
  const contracts = new Set(declaredJobs(workspace, state).map(({ contract }) => uriOf(contract)));
  if (contracts.size === 0) throw new UserError('No contract here has a "url", so there is no job to schedule.');
  const names = [...new Set([...contracts].flatMap((contract) => contractVariables(workspace, { contract })))];
  const schedule = { times: params.times, state: portablePath(root, state.path) || '.', variables: names };
  const changesFor = (path: string, text: string, advice: string): PreparedChanges => ({
    changes: [...changesToWriteFile(path, text), ...runtimeExportChanges(root)],
    show: uriOf(path),
    summary: `${portablePath(root, path)} runs the jobs with ${RUNTIME_NAME}. ${advice}`,
  });

  if (params.scheduler === 'cron') {
    // Use Node's absolute path, because cron's minimal PATH seldom includes it.
    const text = crontabOf({ ...schedule, folder: root }, which.sync('node', { nothrow: true }) ?? undefined);
    return changesFor(join(root, CRONTAB), text, 'Add its lines to your crontab with "crontab -e".');
  }
  const repository = repositoryOf(root) ?? root;
  if (!isBelow(repository, state.path))
    throw new UserError(
      'The workflow commits the state folder, so htmlContract.stateFolder has to be in the repository.',
    );
  // `test` fails for a contract without fixtures, and that failure would stop the workflow before any job runs.
  const untested = loadWithRoles(findContracts(root)).find(
    ({ file, role }) => file && !role && fixturesOf(file).length === 0,
  );
  const text = workflowOf({ ...schedule, folder: portablePath(repository, root) || '.' }, !untested);
  const tests = untested ? ` It runs no tests, as ${basename(untested.path)} has no fixtures.` : '';
  const secrets = names.length > 0 ? ` Give the repository a secret for each of: ${names.join(', ')}.` : '';
  return changesFor(join(repository, WORKFLOW), text, `Commit and push both.${secrets}${tests}`);
}

/** Returns the root of the Git repository that contains the folder. GitHub reads workflows only from there. */
function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}
