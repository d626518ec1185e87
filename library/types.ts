// The library's public types. They import nothing from other packages, so they work with no dependency installed.
import type { Fields } from '../core/result';
import type { BaselineResult, Changes } from '../job/baseline/types';
import type { DownloadOptions, FetchOptions } from '../job/download/options';
import type { Outcome } from '../project/outcome';

export type { Repair } from '../assist/edits/repair';
export type { Candidate, Difference, Explanation, RuleRepair } from '../assist/explain/explanation';
export type { Learned, LearningProblem } from '../assist/learn/learned';
export type { Range } from '../core/range';
export type { Fields, FieldValue, Finding, Meta, ParserInfo } from '../core/result';
export type { Status } from '../core/status';
export type { Changes, RecordChanges } from '../job/baseline/types';
export type { Outcome };

type Common = Omit<BaselineResult, 'status' | 'text' | 'fields' | 'partial' | 'changes'>;

/** `T` is the type of its fields, as `export types` writes it. */
export interface PassedResult<T = Fields> extends Common {
  status: 'ok' | 'empty';
  text: string;
  fields: T;
  partial?: undefined;
  /** Only with a baseline. */
  changes?: Changes<T>;
}

export interface FailedResult<T = Fields> extends Common {
  status: Exclude<BaselineResult['status'], 'ok' | 'empty'>;
  text?: undefined;
  fields?: undefined;
  /** What was extracted. Never use it as the page's content. */
  partial?: { text: string; fields: Fields };
  /** Only with a baseline, and only if nothing but followed pages failed. */
  changes?: Changes<T>;
}

/** Testing `status` tells which of the two it is. */
export type Result<T = Fields> = PassedResult<T> | FailedResult<T>;

/** A valid contract, from `parseContract` or `loadContract`. */
export interface Contract {
  readonly source: string;
  readonly sha256: string;
}

/** Bytes are decoded by the contract's rules. A string counts as already decoded. */
export type Input = Uint8Array | ArrayBuffer | string;

export interface Options {
  /** The clock for `maxAgeDays` and `meta.checkedAt`. A string is ISO 8601, in UTC unless it has an offset. */
  now?: Date | string | number;
  /** Where the page came from: the base for its links, in place of the contract's `url`. */
  url?: string;
  /** The response's Content-Type. It is checked, and its charset is used. */
  contentType?: string | null;
  parser?: 'auto' | 'fast' | 'spec';
  /** Every warning is an error. `false` does not turn off a contract's own `strict`. */
  strict?: boolean;
  /** Which of the contract's `jobs` this is. The result gets `job`. */
  job?: string;
  /** Other values for the variables that the contract declares, of the same types. Not for secrets. */
  vars?: Fields;
}

export interface ExtractOptions extends Options {
  /** With `markdown`, the result's `text` is Markdown. */
  format?: 'text' | 'markdown';
}

export interface CheckOptions extends Options {
  /** The file that keeps the last good run. The result gets `changes`, and only a run that has them replaces the file. */
  baseline?: string | URL;
  /** Take a sudden loss, or another address or contract than the baseline has, as meant. */
  accept?: boolean;
}

export interface ChangeOptions<T = Fields> extends Pick<
  CheckOptions,
  'baseline' | 'accept' | 'strict' | 'url' | 'job' | 'vars'
> {
  /** Called if the result differs from the baseline, which is saved only after it has succeeded. What it throws is thrown. */
  onChange?: (result: Result<T> & { changes: Changes<T> }) => unknown;
}

export interface ConverterOptions {
  /**
   * What a contract's `input.convert` names: a shell command from standard input to standard output, or a function.
   * `signal` aborts when `timeout` is over.
   */
  converters?: Record<
    string,
    string | ((bytes: Uint8Array, signal: AbortSignal) => Uint8Array | string | Promise<Uint8Array | string>)
  >;
}

export type CheckUrlOptions<T = Fields> = CheckOptions &
  ChangeOptions<T> &
  DownloadOptions &
  FetchOptions &
  ConverterOptions;

export interface ProgressOptions {
  /** Called often while the work goes on. What it throws ends the work. */
  onProgress?: (done: number, total: number) => void;
  /** Looked at after each `onProgress`, which may abort it. */
  signal?: { throwIfAborted(): void };
}

export interface LearningPage extends Pick<Options, 'url' | 'contentType'> {
  page: Input;
  /** Shaped like a result's `fields`. A list that ends in `'...'` is not complete. */
  values: object;
}

export interface LearnOptions extends Pick<Options, 'now' | 'url' | 'contentType' | 'job' | 'vars'>, ProgressOptions {
  /** The contract to add the fields to. A path brings its fixtures, which have to go on passing. */
  contract?: Contract | string | URL;
  /** If some fields cannot be learned, `source` has the others, and `problems` names those that were left out. */
  partial?: boolean;
}

export interface ExplainOptions extends Pick<Options, 'now' | 'url' | 'contentType' | 'job' | 'vars'>, ProgressOptions {
  /** A baseline file, whose values are looked for too. It is only read. */
  baseline?: string | URL;
}

/** Checks a page that arrives in pieces. The result does not depend on where they split. */
export interface Checker<T = Fields> {
  /** Chunks are all bytes or all strings. */
  write(chunk: Input): void;
  end(): Result<T>;
}

export interface Fixture {
  /** The page's path, relative to the contract. */
  name: string;
  /** Throws if the page or its expectation is missing or damaged. `difference` is a unified diff, if they differ. */
  run(): { actual: Outcome; expected: Outcome; difference?: string };
}
