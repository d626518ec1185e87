// What is valid in a contract, but probably not what was meant.
import { allEntries, type Entry, entryTree, stringOf } from '../../core/contract/entries';
import type { Problem } from '../../core/contract/contract-error';
import { rangeOfNode } from '../../core/contract/locate';
import { formatPath } from '../../core/contract/rule-path';
import { quotingTraps } from '../../core/contract/traps';
import { Refusal } from '../../core/refusal';
import { selectAll } from '../../core/select/select';
import { quote } from '../../core/wording';
import { pagesOfGlob } from '../../project/fixtures';
import type { ContractText } from '../workspace/contracts';
import type { Workspace } from '../workspace/workspace';

export function lint(workspace: Workspace, contract: ContractText): Problem[] {
  const entries = allEntries(entryTree(contract.yaml()));
  const strings = entries.filter((entry) => stringOf(entry) !== undefined);
  const traps = quotingTraps(contract.yaml(), contract.source);
  const isTrapped = ({ range }: Entry): boolean =>
    traps.some((trap) => trap.range.start < range.end && range.start < trap.range.end);
  const skips = strings.filter((entry) => entry.path[0] === 'text' && entry.path[1] === 'skip' && !isTrapped(entry));
  const globs = strings.filter(({ path }) => path[0] === 'fixtures');
  return [...traps, ...unusedSkips(workspace, contract, skips), ...emptyGlobs(contract, globs)];
}

function unusedSkips(workspace: Workspace, contract: ContractText, skips: Entry[]): Problem[] {
  let unused = skips;
  let isTried = false;
  for (const { analysis } of skips.length > 0 ? workspace.checks.fixtures(contract) : []) {
    if (!analysis.page) continue;
    const { document } = analysis.page;
    isTried = true;
    unused = unused.filter((entry) => {
      try {
        return selectAll(document, stringOf(entry)!, formatPath(entry.path)).length === 0;
      } catch (error) {
        // The page itself reports a runaway selector.
        if (error instanceof Refusal) return false;
        throw error;
      }
    });
    if (unused.length === 0) break;
  }
  return (isTried ? unused : []).map((entry) => ({
    code: 'unused-skip',
    message: `${quote(stringOf(entry)!)} matches nothing in any fixture.`,
    range: rangeOfNode(entry.node)!,
  }));
}

function emptyGlobs(contract: ContractText, globs: Entry[]): Problem[] {
  const owner = contract.owner();
  // Beside another glob, the contract's own folder is only where new fixtures will go.
  const isAwaited = (glob: string): boolean => globs.length > 1 && glob === `${owner!.name}/*.html`;
  return globs.flatMap((entry) => {
    const glob = stringOf(entry)!;
    if (!owner || glob.startsWith('!') || isAwaited(glob) || pagesOfGlob(owner, glob).length > 0) return [];
    const message = `${quote(glob)} matches no file. Globs are relative to the contract.`;
    return { code: 'empty-glob', message, range: rangeOfNode(entry.node)! };
  });
}
