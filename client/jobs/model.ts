// The workspace's jobs: what the state folders say, and what checks in the editor have found since.
import { type Disposable, EventEmitter, RelativePattern, Uri, workspace, type WorkspaceFolder } from 'vscode';
import { isAbsolute } from 'node:path';
import { type JobFolder, type JobId, type JobOutcome, type ListedJob, SECTION } from '../../server/protocol';
import { latest, Owner } from '../listeners';
import type { Server } from '../server';

const DEFAULT_STATE_FOLDER = 'state';

export interface Job extends ListedJob {
  /** The last check in the editor, unless the job has run since. */
  check?: JobOutcome;
}

/** A check in the editor is newer than the job's last run, so it counts. */
export function outcomeOf(job: Job): JobOutcome {
  return job.check ?? job;
}

export function keyOf({ folder, contract, job }: JobId): string {
  return JSON.stringify([folder, contract, job]);
}

export function jobFolderOf({ uri }: WorkspaceFolder): JobFolder {
  const stateFolder = workspace.getConfiguration(SECTION, uri).get<string>('stateFolder')?.trim();
  return { folder: uri.toString(), stateFolder: stateFolder || DEFAULT_STATE_FOLDER };
}

export function foldersOnDisk(): WorkspaceFolder[] {
  return (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
}

export class JobModel extends Owner {
  /** Why a state folder cannot be read. */
  errors: string[] = [];
  private listed: ListedJob[] = [];
  /** Each check, with the job's run that it came after. */
  private readonly checks = new Map<string, { check: JobOutcome; after: string }>();
  private watchers: Disposable[] = [];
  private readonly changes = new EventEmitter<void>();
  readonly onChanged = this.changes.event;
  readonly refresh = latest(() => this.load());

  constructor(private readonly server: Server) {
    super();
    this.own(
      this.changes,
      { dispose: () => this.watchers.forEach((watcher) => void watcher.dispose()) },
      server.onChanged(({ files }) => files.length > 0 && this.refresh()),
      workspace.onDidChangeWorkspaceFolders(() => this.watch()),
      workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration(`${SECTION}.stateFolder`) && this.watch(),
      ),
    );
    this.watch();
  }

  get jobs(): Job[] {
    return this.listed.map((job) => {
      const { check, after } = this.checks.get(keyOf(job.id)) ?? {};
      return { ...job, check: after === lastRunOf(job) ? check : undefined };
    });
  }

  noteCheck(id: JobId, check: JobOutcome): void {
    const job = this.listed.find((each) => keyOf(each.id) === keyOf(id));
    if (job) this.checks.set(keyOf(id), { check, after: lastRunOf(job) });
    this.changes.fire();
  }

  /** The server hears of the workspace's files. A state folder outside the workspace needs a watcher of its own. */
  private watch(): void {
    for (const watcher of this.watchers) watcher.dispose();
    this.watchers = foldersOnDisk().flatMap((folder) => {
      const { stateFolder } = jobFolderOf(folder);
      const uri = isAbsolute(stateFolder) ? Uri.file(stateFolder) : Uri.joinPath(folder.uri, stateFolder);
      if (workspace.getWorkspaceFolder(uri)) return [];
      const watcher = workspace.createFileSystemWatcher(new RelativePattern(uri, '**/*.json'));
      return [
        watcher,
        ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((on) => on(this.refresh)),
      ];
    });
    void this.refresh();
  }

  private async load(): Promise<void> {
    const answers = await Promise.allSettled(
      foldersOnDisk().map((folder) => this.server.ask('htmlContract/listJobs', jobFolderOf(folder))),
    );
    this.listed = answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
    this.errors = answers.flatMap((answer) => (answer.status === 'rejected' ? (answer.reason as Error).message : []));
    this.changes.fire();
  }
}

function lastRunOf({ id, lastRun, since }: ListedJob): string {
  return [id.stateFolder, lastRun, since].join();
}
