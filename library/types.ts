// The library's public types. They import no other package, so they work without any dependency installed.
import type { Fields } from '../core/result';
import type { BaselineResult, Changes } from '../job/baseline/types';
import type { DownloadOptions, FetchOptions } from '../job/download/options';
import type { Outcome } from '../project/outcome';

export type { Repair } from '../assist/edits/repair';
export type { Candidate, Difference, Explanation, RuleRepair } from '../assist/explain/explanation';
export type { LearnResult, LearningProblem } from '../assist/learn/learned';
export type { Range } from '../core/range';
export type { Fields, FieldValue, Finding, Meta, ParserInfo } from '../core/result';
export type { Status } from '../core/status';
export type { Changes, RecordChanges } from '../job/baseline/types';
export type { Outcome };

type Common = Omit<BaselineResult, 'status' | 'text' | 'fields' | 'partial' | 'changes'>;

/** The result of a check that passed. `T` is the type of the fields, which `export types` can generate. */
export interface PassedResult<T = Fields> extends Common {
  status: 'ok' | 'empty';
  text: string;
  fields: T;
  partial?: undefined;
  /** What differs from the baseline. Present only if a `baseline` was given. */
  changes?: Changes<T>;
}

export interface FailedResult<T = Fields> extends Common {
  status: Exclude<BaselineResult['status'], 'ok' | 'empty'>;
  text?: undefined;
  fields?: undefined;
  /** What was extracted despite the failure, for diagnosis. Never use it as the page's content. */
  partial?: { text: string; fields: Fields };
  /** What differs from the baseline. Present only if a `baseline` was given and nothing but followed pages failed. */
  changes?: Changes<T>;
}

/** The result of a check. Testing `status` narrows the type. */
export type Result<T = Fields> = PassedResult<T> | FailedResult<T>;

/** A valid contract, from `parseContract` or `loadContract`. */
export interface Contract {
  readonly source: string;
  readonly sha256: string;
}

/** A page. Bytes are decoded according to the contract's `input` settings; a string is used as it is. */
export type Input = Uint8Array | ArrayBuffer | string;

export interface Options {
  /** The current time, for `maxAgeDays` and `meta.checkedAt`. A string is ISO 8601, in UTC unless it has an offset. */
  now?: Date | string | number;
  /** The URL that the page came from. Links are resolved against it instead of the contract's `url`. */
  url?: string;
  /** The response's Content-Type. It is checked, and its charset is used. */
  contentType?: string | null;
  parser?: 'auto' | 'fast' | 'spec';
  /** If true, every warning is an error. `false` does not turn off a contract's own `strict`. */
  strict?: boolean;
  /** The name of the entry of the contract's `jobs` to use. The result then has a `job` key. */
  job?: string;
  /**
   * Overrides variables that the contract declares. Each value must have the declared type. Do not use it for secrets.
   */
  vars?: Fields;
}

export interface ExtractOptions extends Options {
  /** With `markdown`, the result's `text` is Markdown. */
  format?: 'text' | 'markdown';
}

export interface CheckOptions extends Options {
  /**
   * The file that stores the last good run. The result then has `changes`. Only a run with `changes` replaces the file.
   */
  baseline?: string | URL;
  /** If true, a sudden loss, or a URL or contract that differs from the baseline's, is accepted as intended. */
  accept?: boolean;
}

export interface ChangeOptions<T = Fields> extends Pick<
  CheckOptions,
  'baseline' | 'accept' | 'strict' | 'url' | 'job' | 'vars'
> {
  /**
   * Called if the result differs from the baseline. The baseline is saved only after this callback succeeds. An error
   * that it throws is passed on to the caller.
   */
  onChange?: (result: Result<T> & { changes: Changes<T> }) => unknown;
}

export interface ConverterOptions {
  /**
   * The converters that a contract's `input.convert` can name. Each is a function, or a shell command that reads
   * standard input and writes standard output. A function's `signal` is aborted when `timeout` expires.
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
  /** Called often during the work. If it throws, the work stops. */
  onProgress?: (done: number, total: number) => void;
  /** Cancels the work. It is checked after each call of `onProgress`, so that callback can abort it. */
  signal?: { throwIfAborted(): void };
}

export interface LearningPage extends Pick<Options, 'url' | 'contentType'> {
  page: Input;
  /** The values to find, shaped like a result's `fields`. End a list with `'...'` if it has only some of the items. */
  values: object;
}

export interface LearnOptions extends Pick<Options, 'now' | 'url' | 'contentType' | 'job' | 'vars'>, ProgressOptions {
  /** The contract to add the fields to. If it is given as a path, its fixtures must still pass afterwards. */
  contract?: Contract | string | URL;
  /** If true, fields that cannot be learned are left out of `source` and named in `problems`. */
  partial?: boolean;
}

export interface ExplainOptions extends Pick<Options, 'now' | 'url' | 'contentType' | 'job' | 'vars'>, ProgressOptions {
  /** A baseline file whose values are also searched for. The file is not modified. */
  baseline?: string | URL;
}

/** Checks a page that arrives in chunks. The result does not depend on where the chunks are split. */
export interface Checker<T = Fields> {
  /** Adds a chunk. The chunks of a page must be all bytes or all strings. */
  write(chunk: Input): void;
  end(): Result<T>;
}

export interface Fixture {
  /** The page's path, relative to the contract. */
  name: string;
  /**
   * Checks the fixture. `difference` is a unified diff, present if the outcome differs from the expectation. Throws if
   * the page or its expectation is missing or damaged.
   */
  run(): { actual: Outcome; expected: Outcome; difference?: string };
}
