import { existsSync } from 'node:fs';
import { LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import { messageOf } from '../../core/wording';
import { applyFileChanges } from '../../project/file-changes';
import type { PageToAdd, PreparedChanges } from '../commands/prepare-files';
import type { PendingWrite } from '../protocol';
import { uriOf } from '../uris';

const MAX_WAITING = 8;
const EXPIRED_MESSAGE = 'These files are written already, or were prepared too long ago. Run the command again.';

/**
 * Holds prepared files while the client asks the user for confirmation, so that their bytes need not be sent to the
 * client.
 */
export class PendingWrites {
  private readonly waiting = new Map<number, Pick<PreparedChanges, 'changes' | 'source'>>();
  private lastId = 0;

  hold<Held extends PreparedChanges>({
    changes,
    source,
    ...rest
  }: Held): PendingWrite & Omit<Held, 'changes' | 'source'> {
    const id = ++this.lastId;
    this.waiting.set(id, { changes, source });
    this.waiting.delete(id - MAX_WAITING);
    const files = changes.map(({ path, content, replaces }) => ({
      uri: uriOf(path),
      replaces,
      text: replaces && typeof content === 'string' ? content : undefined,
    }));
    return { ...rest, id, files };
  }

  sourceOf(id: number): PageToAdd {
    return this.waiting.get(id)?.source ?? failRequest(EXPIRED_MESSAGE);
  }

  /** Writes the files with this id, and returns their URIs. */
  apply(id: number): string[] {
    const { changes } = this.waiting.get(id) ?? failRequest(EXPIRED_MESSAGE);
    this.waiting.delete(id);
    const conflict = changes.find(({ path, replaces }) => !replaces && existsSync(path));
    if (conflict) failRequest(`${conflict.path} has appeared in the meantime, so nothing was written.`);
    try {
      applyFileChanges(changes);
    } catch (error) {
      failRequest(messageOf(error));
    }
    return changes.map(({ path }) => uriOf(path));
  }
}

function failRequest(message: string): never {
  throw new ResponseError(LSPErrorCodes.RequestFailed, message);
}
