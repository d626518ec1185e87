// The workspace's jobs: their status from the state folders, and the results of later checks in the editor.
import { type Disposable, EventEmitter, RelativePattern, Uri, workspace, type WorkspaceFolder } from 'vscode';
import { isAbsolute } from 'node:path';
import { type JobFolder, type JobId, type JobOutcome, type ListedJob, SECTION } from '../../server/protocol';
import { latest, Owner } from '../listeners';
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
  /** An error message for each state folder that cannot be read. */
  errors: string[] = [];
  private listed: ListedJob[] = [];
  /**
   * The last check of each job. `after` identifies the job's last run at that time, so that a newer run invalidates the
   * check.
   */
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

  recordCheck(id: JobId, check: JobOutcome): void {
    const job = this.listed.find((each) => keyOf(each.id) === keyOf(id));
    if (job) this.checks.set(keyOf(id), { check, after: lastRunOf(job) });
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
    this.listed = responses.flatMap((response) => (response.status === 'fulfilled' ? response.value : []));
    this.errors = responses.flatMap((response) =>
      response.status === 'rejected' ? (response.reason as Error).message : [],
    );
    this.changes.fire();
  }
}

function lastRunOf({ id, lastRun, since }: ListedJob): string {
  return [id.stateFolder, lastRun, since].join();
}
