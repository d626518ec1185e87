import { statSync } from 'node:fs';
import { sep } from 'node:path';
import { FileChangeType, type FileEvent } from 'vscode-languageserver';
import { formatOfFileName } from '../../core/parse/input-formats';
import { isAsset } from '../../project/assets';
import { isContractPath } from '../../project/contracts';
import { isInside, isYamlPath, pathOfUri } from '../uris';
import type { Editor } from './editor';
import type { Lanes } from './lanes';

/** Keeps the list of the workspace's contracts current. */
export class ContractIndex {
  /** Resolves when all changes so far have been applied to the list. */
  ready: Promise<void> = Promise.resolve();

  constructor(
    private readonly editor: Editor,
    private readonly lanes: Lanes,
  ) {}

  /** Drops the contracts in `removed`, and searches `added` for contracts. Both lists may contain files and folders. */
  update(added: string[], removed: string[]): void {
    const { state } = this.editor;
    this.ready = this.ready.then(async () => {
      const folders = added.filter((path) => !isContractPath(path));
      const found = folders.length > 0 ? await this.lanes.bulk.run('findContracts', folders).catch(() => []) : [];
      const kept = state.contractPaths.filter((path) => !removed.some((gone) => isInside(path, gone)));
      state.contractPaths = [...new Set([...kept, ...found, ...added.filter(isContractPath)])].toSorted();
    });
  }

  /** Applies a file watcher's events, and returns the URIs of the files that may affect a result. */
  applyFileEvents(events: FileEvent[]): string[] {
    const [added, removed, relevant]: [string[], string[], string[]] = [[], [], []];
    for (const { uri, type } of events) {
      const path = pathOfUri(uri);
      if (!path || path.split(sep).some((part) => part === 'node_modules' || part === '.git')) continue;
      // Check the disk instead of the event type, because one batch can contain both a deletion and a creation.
      const kind = kindOf(path);
      const isNew = isContractPath(path) ? kind === 'file' : kind === 'folder' && type === FileChangeType.Created;
      if (!kind) removed.push(path);
      else if (isNew) added.push(path);
      // `formatOfFileName` also matches expectations, because they are JSON files.
      if (!kind || isNew || isYamlPath(path) || formatOfFileName(path) || isAsset(path)) relevant.push(uri);
    }
    this.update(added, removed);
    return relevant;
  }
}

function kindOf(path: string): 'file' | 'folder' | undefined {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file';
  } catch {
    return undefined;
  }
}
