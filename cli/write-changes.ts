import { UserError } from '../core/user-error';
import { plural } from '../core/wording';
import { applyChanges, type FileChange } from '../project/changes';
import { withRecordingsAsOne } from '../project/recording';
import { confirm, note, print, shown } from './terminal';

/** Writes all of the changes or, if the user does not agree to what they replace, none. */
export async function writeChanges(changes: readonly FileChange[], force: boolean | undefined): Promise<void> {
  const replaced = changes.filter(({ replaces }) => replaces);
  if (replaced.length > 0 && !force) {
    for (const { difference } of replaced) if (difference) note(difference);
    const names = withRecordingsAsOne(replaced)
      .map(({ path, count }) => nameOf(path, count))
      .join(' and ');
    if (!(await confirm(`Replace ${names}?`))) {
      throw new UserError(`Nothing was written: this would replace ${names}. Use --force to do so.`);
    }
  }
  applyChanges(changes);
  for (const { path, replaces, count } of withRecordingsAsOne(changes))
    print(`${replaces ? 'replaced' : 'wrote'} ${nameOf(path, count)}`);
}

function nameOf(path: string, count: number | undefined): string {
  return count === undefined ? shown(path) : `${shown(path)} (${plural(count, 'file')})`;
}
