import { UserError } from '../core/user-error';
import { applyChanges, type FileChange } from '../project/changes';
import { confirm, note, print, shown } from './terminal';

/** Writes all of the changes or, if the user does not agree to what they replace, none. */
export async function writeChanges(changes: readonly FileChange[], force: boolean | undefined): Promise<void> {
  const replaced = changes.filter(({ replaces }) => replaces);
  if (replaced.length > 0 && !force) {
    for (const { difference } of replaced) if (difference) note(difference);
    const names = replaced.map(({ path }) => shown(path)).join(' and ');
    if (!(await confirm(`Replace ${names}?`))) {
      throw new UserError(`Nothing was written: this would replace ${names}. Use --force to do so.`);
    }
  }
  applyChanges(changes);
  for (const { path, replaces } of changes) print(`${replaces ? 'replaced' : 'wrote'} ${shown(path)}`);
}
