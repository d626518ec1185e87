import { Refusal } from '../refusal';

export const MAX_DEPTH = 20_000;
export const MAX_NODES = 3_000_000;
export const MIN_NODE_LIMIT = 100_000;
/** For each tag, the tree builder may search all open elements. This bounds the sum at a few seconds. */
const MAX_SEARCH_STEPS = 500_000_000;

/** Both parsing paths count through this, so a page is refused on both or on neither. */
export class Limits {
  private readonly maxNodes: number;
  private nodes = 0;
  private searchSteps = 0;

  constructor(sourceLength: number) {
    this.maxNodes = Math.min(MAX_NODES, Math.max(MIN_NODE_LIMIT, sourceLength));
  }

  countNode(offset: number): void {
    if (++this.nodes > this.maxNodes) refuse('too-many-nodes', `makes more than ${this.maxNodes} nodes`, offset);
  }

  checkDepth(depth: number, offset: number): void {
    if (depth > MAX_DEPTH) refuse('nesting-too-deep', `nests elements more than ${MAX_DEPTH} deep`, offset);
  }

  countSearch(steps: number, offset: number): void {
    this.searchSteps += steps;
    if (this.searchSteps > MAX_SEARCH_STEPS) {
      refuse('too-complex', 'has too many tags inside thousands of open elements', offset);
    }
  }
}

function refuse(code: string, problem: string, offset: number): never {
  throw new Refusal('parse-failed', {
    code,
    message: `The page ${problem}. Look for tags that are never closed.`,
    range: { start: offset, end: offset + 1 },
  });
}
