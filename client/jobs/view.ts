// The Jobs view, its badge, and the entries in Problems. Labels, tooltips and messages are plain strings, never
// Markdown.
import {
  Diagnostic,
  env,
  languages,
  ThemeColor,
  ThemeIcon,
  type TreeDataProvider,
  type TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
  workspace,
} from 'vscode';
import { type JobOutcome, SETTINGS_SECTION } from '../../server/protocol';
import { editorRange } from '../editors';
import { escapeMarkup } from '../feedback';
import { DisposableOwner } from '../listeners';
import { foldersOnDisk, type Job, type JobModel, jobKeyOf, outcomeOf } from './model';

const MAX_REASONS = 5;

const ICONS: Record<JobOutcome['state'], ThemeIcon> = {
  new: new ThemeIcon('circle-large-outline'),
  passing: new ThemeIcon('pass', new ThemeColor('testing.iconPassed')),
  changed: new ThemeIcon('diff-modified', new ThemeColor('charts.yellow')),
  failing: new ThemeIcon('error', new ThemeColor('testing.iconFailed')),
  accepted: new ThemeIcon('history', new ThemeColor('testing.iconPassed')),
};

/** A row of the tree: a job, a line of `text` under a job, or (without `job`) an error from a state folder. */
export interface Row {
  job?: Job;
  text?: string;
}

export class JobsView extends DisposableOwner implements TreeDataProvider<Row> {
  readonly onDidChangeTreeData;

  constructor(private readonly model: JobModel) {
    super();
    this.onDidChangeTreeData = model.onChanged;
    const view = window.createTreeView(`${SETTINGS_SECTION}.jobs`, { treeDataProvider: this });
    const problems = languages.createDiagnosticCollection('html-contract jobs');
    const show = (): void => {
      const failing = model.jobs.filter((job) => outcomeOf(job).failure);
      const value = failing.length;
      view.badge = value > 0 ? { value, tooltip: value === 1 ? '1 job fails' : `${value} jobs fail` } : undefined;
      problems.clear();
      problems.set(failing.map(diagnosticEntryOf));
    };
    this.register(view, problems, model.onChanged(show));
  }

  getChildren(row?: Row): Row[] {
    if (row) return row.text === undefined ? reasonsOf(row.job!).map((text) => ({ job: row.job, text })) : [];
    const rankOf = (job: Job): number => Number(outcomeOf(job).state !== 'failing');
    const jobs = this.model.jobs.toSorted((a, b) => rankOf(a) - rankOf(b));
    return [...this.model.errors.map((text) => ({ text })), ...jobs.map((job) => ({ job }))];
  }

  getTreeItem({ job, text }: Row): TreeItem {
    const command = job && { title: 'Open', command: `${SETTINGS_SECTION}.openJob`, arguments: [{ job }] };
    if (text !== undefined)
      return { label: labelOf(text), tooltip: text, command, iconPath: job ? undefined : ICONS.failing };
    const { state, lastRun } = outcomeOf(job!);
    const reasons = reasonsOf(job!);
    const folder = foldersOnDisk().length > 1 && workspace.getWorkspaceFolder(Uri.parse(job!.id.folder))?.name;
    const name = folder ? `${folder}/${job!.name}` : job!.name;
    const description = describeJob(job!);
    return {
      // The ID includes the state, so that VS Code treats a job that starts failing as a new row and expands it.
      id: `${jobKeyOf(job!.id)} ${state}`,
      label: labelOf(name),
      description,
      tooltip: [`${name}: ${description}`, !job!.check && lastRun && `Last run ${formatTime(lastRun)}`, ...reasons]
        .filter(Boolean)
        .join('\n'),
      iconPath: ICONS[state],
      collapsibleState: reasons.length > 0 ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.None,
      contextValue: 'job',
      command,
    };
  }
}

/** Describes the job's state and since when, such as "failing since Mar 3, 3:00 AM". */
export function describeJob(job: Job): string {
  const { check } = job;
  if (!check || (check.state === 'failing' && job.state === 'failing') || check.state === 'accepted')
    return describeRun({ ...job, state: check?.state ?? job.state });
  return `${check.state} when checked ${formatTime(check.lastRun!)}`;
}

function describeRun({ state, since }: JobOutcome): string {
  if (state === 'new') return 'not run yet';
  if (state === 'accepted') return 'accepted for the next run';
  const link = { passing: ', unchanged since', changed: '', failing: ' since' }[state];
  return since ? `${state}${link} ${formatTime(since)}` : state;
}

function reasonsOf(job: Job): string[] {
  const { failure, state } = outcomeOf(job);
  if (!failure) return job.state === 'failing' && state !== 'accepted' ? [`By its last run: ${describeRun(job)}`] : [];
  // Group the errors by code and rule, because one rule may fail on many pages.
  const causes = new Map<string, { message: string; count: number }>();
  for (const { code, location, message } of failure.errors) {
    const key = JSON.stringify([code, location]);
    const cause = causes.get(key) ?? { message, count: 0 };
    causes.set(key, { ...cause, count: cause.count + 1 });
  }
  const messages = Array.from(causes.values(), ({ message, count }) =>
    count > 1 ? `${message} (and ${count - 1} more)` : message,
  );
  const more = messages.length - MAX_REASONS;
  return [...messages.slice(0, MAX_REASONS), ...(more > 0 ? [`… and ${more} more`] : [])];
}

function diagnosticEntryOf(job: Job): [Uri, Diagnostic[]] {
  const { code, message, location } = outcomeOf(job).failure!.errors[0]!;
  const problem = new Diagnostic(editorRange(location.range), `The job ${job.name} is ${describeJob(job)}: ${message}`);
  return [Uri.parse(location.uri), [Object.assign(problem, { code, source: 'html-contract job' })]];
}

function labelOf(text: string): string {
  return escapeMarkup(text.replace(/[\s\p{Cc}]+/gu, ' '));
}

function formatTime(instant: string): string {
  const date = new Date(instant);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  return date.toLocaleString(env.language, {
    year,
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
}
