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
  /** For a problem in a base: where it is. `range` is then that of `extends`, and `message` names the place. */
  inBase?: { path: string; name: string; message: string; range: Range; line: number; column: number };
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
    const own = file ?? 'contract';
    const lines = placed.map(({ line, column, message, inBase }) =>
      inBase
        ? `${besideFile(own, inBase.name)}:${inBase.line}:${inBase.column}: ${inBase.message} (Extended by ${own}.)`
        : `${own}:${line}:${column}: ${message}`,
    );
    super(lines.join('\n'));
    this.problems = placed;
    this.line = placed[0]?.line ?? 1;
    this.column = placed[0]?.column ?? 1;
  }
}

/** A path that is relative to a file's folder, from where that file's own path starts. */
export function besideFile(file: string, path: string): string {
  return /^(?:[a-z]:)?[\\/]/i.test(path) ? path : file.replace(/[^\\/]*$/, '') + path;
}
