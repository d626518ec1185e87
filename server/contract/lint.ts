// What is valid in a contract, but probably not what was meant.
import { isScalar, isSeq, Scalar } from 'yaml';
import type { Problem } from '../../core/contract/contract-error';
import { holdsAt } from '../../core/contract/json-schema';
import { rangeOfNode } from '../../core/contract/locate';
import { formatPath } from '../../core/contract/rule-path';
import { singleQuoted } from '../../core/contract/yaml-text';
import { Refusal } from '../../core/refusal';
import { selectorProblem } from '../../core/select/compile';
import { selectAll } from '../../core/select/select';
import { quote } from '../../core/wording';
import { pagesOfGlob } from '../../project/fixtures';
import type { ContractText } from '../workspace/contracts';
import type { Workspace } from '../workspace/workspace';
import { allEntries, type Entry, entryTree, stringOf } from './entries';

/** Names in brackets that are far more often attributes than tags. */
const ATTRIBUTE = /^(hidden|role|itemprop|itemscope|href|lang|(aria|data)-[\w-]+)$/;

export function lint(workspace: Workspace, contract: ContractText): Problem[] {
  const entries = allEntries(entryTree(contract.yaml()));
  const strings = entries.filter((entry) => stringOf(entry) !== undefined);
  const traps = entries.flatMap(
    (entry) => listTrap(entry, contract.source) ?? commentTrap(entry, contract.source) ?? [],
  );
  const isTrapped = ({ range }: Entry): boolean =>
    traps.some((trap) => trap.range.start < range.end && range.start < trap.range.end);
  const skips = strings.filter((entry) => entry.path[0] === 'text' && entry.path[1] === 'skip' && !isTrapped(entry));
  const globs = strings.filter(({ path }) => path[0] === 'fixtures');
  return [...traps, ...unusedSkips(workspace, contract, skips), ...emptyGlobs(contract, globs)];
}

function needsQuotes(source: string, range: Problem['range'], reading: string): Problem {
  const text = singleQuoted(source.slice(range.start, range.end));
  const message = `YAML reads ${reading}. If that is not meant, write ${text}.`;
  return { code: 'needs-quotes', message, range, fix: { title: 'Put it in quotes', range, text } };
}

/** `skip: [hidden]` is a list of one tag. */
function listTrap({ node, children: [item, second], path }: Entry, source: string): Problem | undefined {
  const name = item && !second && isSeq(node) && node.flow ? stringOf(item) : undefined;
  if (!name || !ATTRIBUTE.test(name) || holdsAt(path) !== 'selector') return undefined;
  return needsQuotes(source, rangeOfNode(node)!, `[${name}] as a list with the tag <${name}>, not as an attribute`);
}

/** In `select: main #prices`, the selector is `main`. */
function commentTrap({ node, path }: Entry, source: string): Problem | undefined {
  if (!isScalar(node) || node.type !== Scalar.PLAIN || typeof node.value !== 'string') return undefined;
  const { start, end } = rangeOfNode(node)!;
  const [written, comment] = /^[ \t]+(#\S.*?)(?=[ \t]*(?:\s#\s.*)?$)/.exec(/^.*/.exec(source.slice(end))![0]) ?? [];
  if (!written) return undefined;
  const holds = holdsAt(path);
  const isText = holds !== undefined || ['heading', 'text', 'title'].includes(String(path.at(-1)));
  if (!isText || (holds === 'selector' && selectorProblem(node.value + written))) return undefined;
  return needsQuotes(source, { start, end: end + written.length }, `${comment} as a comment`);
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
