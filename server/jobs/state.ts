// Access to a workspace folder's state folder. Its files may come from an untrusted repository, so the paths in them
// are validated.
import { basename, dirname, join, resolve } from 'node:path';
import { attempt, UserError } from '../../core/errors';
import { isStatusFileName, type JobFiles, statePathsOf } from '../../job/state-folder';
import { targetOf } from '../../project/file-changes';
import { isBelow } from '../../project/files';
import { filesBelow } from '../../project/walk';
import type { JobFolder, JobId } from '../protocol';
import { keyOfUri } from '../uris';

export class StateFolder {
  /** The workspace folder. */
  readonly root: string;
  readonly path: string;
  private readonly realRoots: string[];

  /**
   * Throws a `UserError` if a symbolic link points outside the workspace, before anything is read through that link.
   */
  constructor({ folder, stateFolder }: JobFolder) {
    this.root = keyOfUri(folder);
    this.path = resolve(this.root, stateFolder);
    // The setting may name a folder outside the workspace, but a symbolic link in the workspace may not point outside.
    this.realRoots = (isBelow(this.root, this.path) ? [this.root] : [this.root, this.path]).map(realPathOf);
    for (const path of [this.path, ...filesBelow(this.path, isStatusFileName).files]) this.assertContains(path);
  }

  /** True if the path, after resolving symbolic links, is inside the workspace folder or the state folder. */
  contains(path: string): boolean {
    const real = realPathOf(path);
    return this.realRoots.some((root) => isBelow(root, real));
  }

  filesOf({ contract, job }: JobId): JobFiles {
    const files = statePathsOf(this.path, keyOfUri(contract), job);
    for (const path of [files.baseline, files.outage, files.failed]) this.assertContains(path);
    return files;
  }

  private assertContains(path: string): void {
    if (!this.contains(path))
      throw new UserError(
        `${path} is a link that leads out of the workspace. To use a state folder elsewhere, name it in the setting htmlContract.stateFolder.`,
      );
  }
}

/** Resolves the symbolic links in a path, even if the path does not exist yet. */
function realPathOf(path: string): string {
  const target = attempt(() => targetOf(path)) ?? path;
  return dirname(target) === target ? target : join(realPathOf(dirname(target)), basename(target));
}
