// Limits on the size and complexity of a page, which bound the parser's time and memory.
import type { Token } from 'parse5';
import { Refusal } from '../errors';
import { finding, type FindingLocation } from '../findings/findings';

export const MAX_DEPTH = 20_000;
export const MAX_NODES = 3_000_000;
export const MIN_NODE_LIMIT = 100_000;
/** For each tag, the tree builder may search all open elements. This limit keeps the total time to a few seconds. */
const MAX_SEARCH_STEPS = 500_000_000;
const STEPS_PER_ATTRIBUTE = 200;

/** The fast path and parse5's tokenizer share these counts, so both refuse exactly the same pages. */
export class Limits {
  private readonly maxNodes: number;
  private nodes = 0;
  private steps = 0;

  constructor(sourceLength: number) {
    this.maxNodes = Math.min(MAX_NODES, Math.max(MIN_NODE_LIMIT, sourceLength));
  }

  countNode(offset: number): void {
    if (++this.nodes > this.maxNodes)
      throw new Refusal(finding('too-many-nodes', { limit: this.maxNodes }, locationAt(offset)));
  }

  checkDepth(depth: number, offset: number): void {
    if (depth > MAX_DEPTH) throw new Refusal(finding('nesting-too-deep', { limit: MAX_DEPTH }, locationAt(offset)));
  }

  /** To repair misnested tags, the tree builder copies an element, and processes its attributes again for each copy. */
  countCopy(attributes: Token.Attribute[], offset: number): void {
    for (const { name, value } of attributes) this.steps += STEPS_PER_ATTRIBUTE + name.length + value.length;
    this.checkSteps('copies', offset);
  }

  countSearch(steps: number, offset: number): void {
    this.steps += steps;
    this.checkSteps('searches', offset);
  }

  private checkSteps(cause: 'copies' | 'searches', offset: number): void {
    if (this.steps > MAX_SEARCH_STEPS) throw new Refusal(finding('too-complex', { cause }, locationAt(offset)));
  }
}

function locationAt(offset: number): FindingLocation {
  return { range: { start: offset, end: offset + 1 } };
}
