// The problems that make a contract invalid, and the error that reports them.
import { lineAndColumnAt, type Range } from '../range';

/** A text edit that replaces a range of the contract's source. */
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
  /**
   * The problem's real location, if it is in a base contract. The outer `range` then points at `extends`, and the outer
   * `message` includes the location.
   */
  inBase?: { path: string; name: string; message: string; range: Range; line: number; column: number };
}

/** Thrown for an invalid contract. `message` has one line per problem. `line` and `column` locate the first problem. */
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
    const located = problems.map((problem) => ({ ...problem, ...lineAndColumnAt(source, problem.range.start) }));
    const fileName = file ?? 'contract';
    const lines = located.map(({ line, column, message, inBase }) =>
      inBase
        ? `${resolveFromFile(fileName, inBase.name)}:${inBase.line}:${inBase.column}: ${inBase.message} (Extended by ${fileName}.)`
        : `${fileName}:${line}:${column}: ${message}`,
    );
    super(lines.join('\n'));
    this.problems = located;
    this.line = located[0]?.line ?? 1;
    this.column = located[0]?.column ?? 1;
  }
}

/** Resolves `path` against the folder of `file`. The result stays relative if both are relative. */
export function resolveFromFile(file: string, path: string): string {
  return /^(?:[a-z]:)?[\\/]/i.test(path) ? path : file.replace(/[^\\/]*$/, '') + path;
}
