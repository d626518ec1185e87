// The Jobs view and its commands.
import { commands, type Disposable, window } from 'vscode';
import { type Scheduler, SETTINGS_SECTION } from '../../server/protocol';
import { FileWriter } from '../edits';
import { escapeMarkup, withErrorNotification, completeWalkthroughStep } from '../feedback';
import { JobActions, type JobContext } from './actions';
import { foldersOnDisk, type Job, jobFolderOf, JobModel } from './model';
import { describeJob, JobsView, type Row } from './view';

const SCHEDULERS: { label: string; detail: string; scheduler: Scheduler }[] = [
  {
    label: 'GitHub Actions',
    detail: 'A workflow that commits the state, and opens an issue for news.',
    scheduler: 'github',
  },
  { label: 'cron', detail: 'A line for the crontab of this machine, which mails the news.', scheduler: 'cron' },
];

const FREQUENCIES = [
  { label: 'Every night', description: '0 3 * * *' },
  { label: 'Every hour', description: '17 * * * *' },
  { label: 'Every Monday', description: '0 3 * * 1' },
];

export function registerJobs(parts: Omit<JobContext, 'model' | 'writer'>): Disposable[] {
  const model = new JobModel(parts.server);
  const context: JobContext = { ...parts, model, writer: new FileWriter(parts.server) };
  const jobCommand = (act: (actions: JobActions) => Promise<void>) => async (row?: Row) => {
    const job = row?.job ?? (await pickJob(model));
    if (job) await act(new JobActions(context, job));
  };
  const handlers: Record<string, (row?: Row) => Promise<void>> = {
    openJob: jobCommand((job) => job.open()),
    checkNow: jobCommand((job) => job.check()),
    refreshJobs: model.refresh,
    schedule: () => schedule(context),
  };
  const registered = Object.entries(handlers).map(([name, handler]) =>
    commands.registerCommand(`${SETTINGS_SECTION}.${name}`, withErrorNotification(handler)),
  );
  return [model, new JobsView(model), ...registered];
}

async function pickJob(model: JobModel): Promise<Job | undefined> {
  await model.refresh();
  const { jobs, errors } = model;
  if (jobs.length === 0) throw new Error(errors[0] ?? 'No contract here has a "url", so there is no job yet.');
  if (jobs.length === 1) return jobs[0];
  const items = jobs.map((job) => ({ label: escapeMarkup(job.name), description: describeJob(job), job }));
  return (await window.showQuickPick(items, { placeHolder: 'Which job?' }))?.job;
}

async function schedule({ server, writer }: JobContext): Promise<void> {
  const folders = foldersOnDisk();
  if (folders.length === 0) throw new Error('Open the folder that holds the contracts.');
  const folder = folders.length === 1 ? folders[0] : await window.showWorkspaceFolderPick();
  const offered = SCHEDULERS.filter(({ scheduler }) => scheduler !== 'cron' || process.platform !== 'win32');
  const where = folder && (await window.showQuickPick(offered, { placeHolder: 'What runs the jobs?' }));
  const when = where && (await window.showQuickPick(FREQUENCIES, { placeHolder: 'How often?' }));
  if (!when) return;
  const params = { ...jobFolderOf(folder), scheduler: where.scheduler, times: when.description };
  if (await writer.confirmAndWrite(await server.request('htmlContract/prepareSchedule', params)))
    completeWalkthroughStep('schedule');
}
