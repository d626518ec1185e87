// The workspace's jobs: their status from the state folders, and the results of later checks in the editor.
import { type Disposable, EventEmitter, RelativePattern, Uri, workspace, type WorkspaceFolder } from 'vscode';
import { isAbsolute } from 'node:path';
import { type JobFolder, type JobId, type JobOutcome, type ListedJob, SETTINGS_SECTION } from '../../server/protocol';
import { coalesce, DisposableOwner } from '../listeners';
import type { Server } from '../server';

const DEFAULT_STATE_FOLDER = 'state';

export interface Job extends ListedJob {
  /** The result of the last check in the editor. Unset if the job has run since that check. */
  check?: JobOutcome;
}

/** Returns the job's latest outcome. A check in the editor takes precedence, because it is newer than the last run. */
export function outcomeOf(job: Job): JobOutcome {
  return job.check ?? job;
}

export function jobKeyOf({ folder, contract, job }: JobId): string {
  return JSON.stringify([folder, contract, job]);
}

export function jobFolderOf({ uri }: WorkspaceFolder): JobFolder {
  const stateFolder = workspace.getConfiguration(SETTINGS_SECTION, uri).get<string>('stateFolder')?.trim();
  return { folder: uri.toString(), stateFolder: stateFolder || DEFAULT_STATE_FOLDER };
}

export function foldersOnDisk(): WorkspaceFolder[] {
  return (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
}

export class JobModel extends DisposableOwner {
  /** An error message for each state folder that cannot be read. */
  errors: string[] = [];
  private listedJobs: ListedJob[] = [];
  /**
   * The last check of each job. `after` identifies the job's last run at that time, so that a newer run invalidates the
   * check.
   */
  private readonly checks = new Map<string, { check: JobOutcome; after: string }>();
  private watchers: Disposable[] = [];
  private readonly changes = new EventEmitter<void>();
  readonly onChanged = this.changes.event;
  readonly refresh = coalesce(() => this.load());

  constructor(private readonly server: Server) {
    super();
    this.register(
      this.changes,
      { dispose: () => this.watchers.forEach((watcher) => void watcher.dispose()) },
      server.onChanged(({ files }) => files.length > 0 && this.refresh()),
      workspace.onDidChangeWorkspaceFolders(() => this.watch()),
      workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration(`${SETTINGS_SECTION}.stateFolder`) && this.watch(),
      ),
    );
    this.watch();
  }

  get jobs(): Job[] {
    return this.listedJobs.map((job) => {
      const { check, after } = this.checks.get(jobKeyOf(job.id)) ?? {};
      return { ...job, check: after === lastRunKeyOf(job) ? check : undefined };
    });
  }

  recordCheck(id: JobId, check: JobOutcome): void {
    const job = this.listedJobs.find((each) => jobKeyOf(each.id) === jobKeyOf(id));
    if (job) this.checks.set(jobKeyOf(id), { check, after: lastRunKeyOf(job) });
    this.changes.fire();
  }

  /**
   * Watches the state folders that are outside the workspace. The server already reports changes inside the workspace.
   */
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
    const responses = await Promise.allSettled(
      foldersOnDisk().map((folder) => this.server.request('htmlContract/listJobs', jobFolderOf(folder))),
    );
    this.listedJobs = responses.flatMap((response) => (response.status === 'fulfilled' ? response.value : []));
    this.errors = responses.flatMap((response) =>
      response.status === 'rejected' ? (response.reason as Error).message : [],
    );
    this.changes.fire();
  }
}

function lastRunKeyOf({ id, lastRun, since }: ListedJob): string {
  return [id.stateFolder, lastRun, since].join();
}
