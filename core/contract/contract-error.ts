import { placeOf, type Range } from '../range';

/** Replaces a range of the contract's source. */
export interface Edit {
  range: Range;
  text: string;
}

export interface Problem {
  code: string;
  message: string;
  /** Offsets into the contract's source. */
  range: Range;
  fix?: Edit & { title: string };
}

/** An invalid contract. `message` has a line for each problem; `line` and `column` are those of the first. */
export class ContractError extends Error {
  override readonly name = 'ContractError';
  readonly problems: (Problem & { line: number; column: number })[];
  readonly line: number;
  readonly column: number;

  constructor(
    problems: Problem[],
    source: string,
    readonly file?: string,
  ) {
    const placed = problems.map((problem) => ({ ...problem, ...placeOf(source, problem.range.start) }));
    super(placed.map(({ line, column, message }) => `${file ?? 'contract'}:${line}:${column}: ${message}`).join('\n'));
    this.problems = placed;
    this.line = placed[0]?.line ?? 1;
    this.column = placed[0]?.column ?? 1;
  }
}
