// The library's entry point: the functions that programs import from html-contract.
import { fileURLToPath } from 'node:url';
import { types } from 'node:util';
import type { Page } from '../assist/pages';
import { analyse, type AnalyseOptions, type Analysis, type Input as CoreInput, refusedAnalysis } from '../core/analyse';
import * as contracts from '../core/contract/contract';
import * as edit from '../core/contract/edit';
import { withJobChoice } from '../core/contract/variables';
import { Refusal, UserError } from '../core/errors';
import { finding } from '../core/findings/findings';
import { asError, type Fields, type Result as Verdict, withFindings, withJob } from '../core/result';
import { isUrl } from '../core/url';
import type { EarlierRun } from '../crawl/crawl';
import { compareWithBaseline, withBaseline } from '../job/baseline/compare';
import { baselineFieldsIn } from '../job/baseline/file';
import { rememberCheck } from '../job/baseline/last-check';
import { checkWithLinks } from '../job/check-run';
import { hasUrlToCheck, jobOfPage, jobsOf, jobChoiceAdvice } from '../job/choose';
import { PageReader } from '../job/read-page';
import { loadContractFile } from '../project/contracts';
import { outcomeDifference } from '../project/expectation';
import { portablePath } from '../project/files';
import { replay } from '../project/replay';
import { testFixture, fixturesToTest } from '../project/test-fixture';
import { checkComparable, checkedOptions, isPath, isPlainObject, markAsExtracted } from './arguments';
import type * as Assist from './assist';
import { escapeForTerminal, escapeAsOneLine } from './inert';
import { withMarkdown } from './markdown';
import { resolveOptions } from './options';
import type {
  ChangeOptions,
  Checker,
  CheckOptions,
  CheckUrlOptions,
  Contract,
  ExplainOptions,
  Explanation,
  ExtractOptions,
  Fixture,
  Input,
  LearnResult,
  LearningPage,
  LearnOptions,
  Options,
  ProgressOptions,
  Repair,
  Result,
} from './types';

export { ContractError } from '../core/contract/contract-error';
export type * from './types';

/** Parses a contract from its YAML source. Throws a `ContractError` if the contract is invalid. */
export function parseContract(source: string): Contract {
  return contracts.parseContract(sourceOf(source));
}

/** Loads a contract from a file. Throws a `ContractError` if the contract is invalid. */
export function loadContract(path: string | URL): Contract {
  return loadContractFile(filePathOf(path)).contract;
}

/**
 * Extracts the page's text without checking the contract's rules or fields. Of the contract's checks, only a missing
 * `text.root` and doubts about the text can fail the result.
 */
export function extract(input: Input, contract?: Contract, options?: ExtractOptions): Result {
  options = checkedOptions('extract()', options);
  const analysis = analyseInput(input, contractForJob(contract ?? contracts.defaultContract(), options), {
    ...resolveOptions(options),
    textOnly: true,
  });
  const result = options.format === 'markdown' ? withMarkdown(analysis) : analysis.result;
  markAsExtracted(result);
  return result as Result;
}

/** Checks a page against a contract. Any input yields a result; only an invalid contract, option or baseline throws. */
export function check<T = Fields>(input: Input, contract: Contract, options?: CheckOptions): Result<T> {
  options = checkedOptions('check()', options);
  const checkContext = resolveOptions(options);
  const jobContract = contractForJob(contract, options);
  const run = replay(
    jobContract,
    { analysis: analyseInput(input, jobContract, checkContext), checkContext },
    undefined,
    checkContext,
  );
  const result = withJob(run.result, jobContract.job);
  rememberCheck(result, toCoreInput(input), checkContext);
  if (options.baseline === undefined) return result as Result<T>;
  const comparison = compareWithBaseline(result, jobContract, filePathOf(options.baseline), options);
  comparison.save?.();
  return comparison.result as Result<T>;
}

/**
 * Downloads a page and the pages that it leads to, and checks them as the command does. A failed download is returned
 * as a failed result, not thrown.
 */
export function checkUrl<T = Fields>(
  url: string | URL,
  contract: Contract,
  options?: CheckUrlOptions<T>,
): Promise<Result<T>>;
/** Downloads and checks the page at the contract's own `url`. */
export function checkUrl<T = Fields>(contract: Contract, options?: CheckUrlOptions<T>): Promise<Result<T>>;
export async function checkUrl<T>(...args: unknown[]): Promise<Result<T>> {
  const page = 'config' in Object(args[0]) ? undefined : String(args.shift());
  if (page !== undefined && !isUrl(page)) throw new UserError('Expected an http or https URL.');
  const options = checkedOptions('checkUrl()', args[1] as CheckUrlOptions<T>);
  const checkContext = resolveOptions(options);
  const contract = args[0] as Contract;
  const jobContract =
    page === undefined
      ? onlyJobOf(toCoreContract(contract), options)
      : contractForJob(contract, { url: page, ...options });
  const reader = new PageReader({ ...options, url: checkContext.url, contentType: checkContext.contentType });
  const download = (known?: EarlierRun): Promise<{ result: Verdict }> =>
    checkWithLinks(reader, page, jobContract, { ...checkContext, known });
  return compareAndAnnounce(download, jobContract, options, page === undefined).finally(() => reader.clearDownloads());
}

/** Returns the names of the contract's `jobs`, which are the valid values of the `job` option. */
export function listJobs(contract: Contract): string[] {
  return Object.keys(toCoreContract(contract).config.jobs ?? {});
}

/**
 * Compares a result of `check` with a baseline. Use it if your program does its own downloading and needs `onChange`.
 */
export async function compare<T = Fields>(
  result: Result<T>,
  contract: Contract,
  options: ChangeOptions<T> & { baseline: string | URL },
): Promise<Result<T>> {
  options = checkedOptions('compare()', options);
  resolveOptions(options);
  checkComparable(result as Verdict, toCoreContract(contract));
  const { job = result.job, vars } = options;
  if (job !== result.job) throw new UserError('compare() was given the result of another job.');
  const jobContract = withJobChoice(toCoreContract(contract), { job, vars });
  const checked = result as Verdict;
  const hasStrictWarnings = options.strict === true && checked.findings.length > 0;
  const verdict = hasStrictWarnings
    ? withFindings({ ...checked, findings: [] }, checked.findings.map(asError))
    : checked;
  return compareAndAnnounce(async () => ({ result: verdict }), jobContract, options);
}

export function createChecker<T = Fields>(contract: Contract, options?: CheckOptions): Checker<T> {
  options = checkedOptions('createChecker()', options);
  // Validate the options now, instead of after the whole page has been read.
  resolveOptions(options);
  const { maxBytes } = contractForJob(contract, options).config.input;
  const strings: string[] = [];
  const buffers: Buffer[] = [];
  let size = 0;
  let result: Result<T> | undefined;
  return {
    write(chunk) {
      const input = toCoreInput(chunk);
      if (result) throw new UserError('write() was called after end().');
      if (input === undefined || (typeof input === 'string' ? buffers : strings).length > 0) {
        throw new UserError('The chunks of a page must be all bytes or all strings.');
      }
      // Once the page exceeds `maxBytes` the check is certain to fail, so further chunks are dropped.
      if (size > maxBytes || input.length === 0) return;
      size += input.length;
      // Bytes are copied, because the caller may reuse its buffer.
      if (typeof input === 'string') strings.push(input);
      else buffers.push(Buffer.from(input));
    },
    end: () => (result ??= check<T>(strings.length > 0 ? strings.join('') : Buffer.concat(buffers), contract, options)),
  };
}

/** Lists a contract's fixtures for a test runner. Throws if there are none, so that an empty suite cannot pass. */
export function listFixtures(contractPath: string | URL): Fixture[] {
  const file = loadContractFile(filePathOf(contractPath));
  const paths = fixturesToTest(file);
  if (paths.length === 0) throw new UserError(`${file.path} has no fixtures.`);
  return paths.map((path) => ({
    name: escapeAsOneLine(portablePath(file.folder, path)),
    run() {
      const test = testFixture(file, path);
      if ('message' in test) throw new UserError(escapeForTerminal(test.message));
      const { state, actual, expected } = test;
      return {
        actual,
        expected,
        difference: state === 'failed' ? escapeForTerminal(outcomeDifference(expected, actual)) : undefined,
      };
    },
  }));
}

/**
 * Learns a contract whose fields extract the given values from all the pages. Values that cannot be found are listed in
 * `problems` instead of being thrown.
 */
export function learn(examples: readonly LearningPage[], options?: LearnOptions): LearnResult {
  if (!Array.isArray(examples) || examples.some((example) => !isPlainObject(example)))
    throw new UserError('Expected a list of { page, values }.');
  options = checkedOptions('learn()', options);
  const pages = examples.map(({ page, values, ...own }: LearningPage, at) => ({
    ...pageOf(page, `page ${at + 1}`, { ...options, ...checkedOptions('an example of learn()', own) }),
    values,
  }));
  return loadAssist().learnFrom(
    pages,
    options.contract === undefined ? undefined : contractToEdit(options.contract, options),
    progressOf(options),
    options.partial,
  );
}

/** Explains what changed between a page that passes the contract and a new page, and proposes repairs. */
export function explain(
  contract: Contract | string | URL,
  good: Input,
  bad: Input,
  options?: ExplainOptions,
): Explanation {
  options = checkedOptions('explain()', options);
  const baseline = options.baseline === undefined ? undefined : baselineFieldsIn(filePathOf(options.baseline));
  const [before, after] = [pageOf(good, 'the good page', options), pageOf(bad, 'the new page', options)];
  return loadAssist().explainPages(contractToEdit(contract, options), before, after, baseline, progressOf(options));
}

/** Returns a contract's source with the edits of a repair applied. */
export function applyEdits(source: string, edits: Repair['edits']): string {
  if (!Array.isArray(edits)) throw new UserError('Expected the "edits" of a candidate or a repair.');
  return edit.applyEdits(sourceOf(source), edits);
}

/** Loaded on first use, because a program that only checks pages does not need it. */
function loadAssist(): typeof Assist {
  return require('./assist') as typeof Assist;
}

function contractToEdit(contract: Contract | string | URL, options: Options): Assist.ContractToEdit {
  const file =
    typeof contract === 'string' || 'href' in Object(contract)
      ? loadContractFile(filePathOf(contract as string | URL))
      : undefined;
  const jobContract = contractForJob(file?.contract ?? (contract as Contract), options);
  return { contract: jobContract, file: file && { ...file, contract: jobContract } };
}

function pageOf(page: Input, name: string, options: Options): Page {
  const input = toCoreInput(page);
  if (input === undefined) throw new UserError(`Expected bytes or a string as ${name}.`);
  return { name, input, checkContext: resolveOptions(options) };
}

function progressOf({ onProgress, signal }: ProgressOptions): (done: number, total: number) => void {
  return (done, total) => {
    onProgress?.(done, total);
    signal?.throwIfAborted();
  };
}

function analyseInput(input: Input, contract: contracts.Contract, options: AnalyseOptions): Analysis {
  const page = toCoreInput(input);
  if (page !== undefined) return analyse(page, contract, options);
  const refusal = new Refusal(finding('not-a-page', { type: input === null ? 'null' : typeof input }));
  return refusedAnalysis(refusal, contract, options.now);
}

async function compareAndAnnounce<T>(
  getResult: (known?: EarlierRun) => Promise<{ result: Verdict }>,
  contract: Contract,
  { baseline, accept, strict, url, onChange }: ChangeOptions<T>,
  isOwnUrl = false,
): Promise<Result<T>> {
  const options = {
    baseline: baseline === undefined ? undefined : filePathOf(baseline),
    accept,
    strict,
    url,
    isOwnUrl,
  };
  const result = await withBaseline(getResult, toCoreContract(contract), options, async (compared) => {
    // Pass a copy, so that a callback that modifies the result cannot affect the baseline.
    if (compared.changes?.state === 'changed')
      await onChange?.(structuredClone(compared) as Parameters<typeof onChange>[0]);
    return true;
  });
  return result as Result<T>;
}

/** Avoids `instanceof`, which fails for objects from outside a test runner's sandbox. */
function toCoreInput(input: Input): CoreInput | undefined {
  if (typeof input === 'string' || types.isUint8Array(input)) return input;
  return types.isAnyArrayBuffer(input) ? new Uint8Array(input) : undefined;
}

function toCoreContract(contract: Contract): contracts.Contract {
  if (typeof contract === 'object' && contract && 'config' in contract) return contract as contracts.Contract;
  throw new UserError('Expected a contract from parseContract() or loadContract().');
}

function contractForJob(contract: Contract, { job, vars, url }: Options): contracts.Contract {
  return jobOfPage(toCoreContract(contract), { job, vars }, { url });
}

function onlyJobOf(contract: contracts.Contract, { job, vars }: Options): contracts.Contract {
  if (!hasUrlToCheck(contract)) throw new UserError('Give checkUrl() an http or https URL, or the contract a "url".');
  const [only, second] = jobsOf(contract, { job, vars });
  if (second) throw new UserError(`checkUrl() checks one job. ${jobChoiceAdvice(contract, {})}`);
  return only!;
}

function sourceOf(source: string): string {
  if (typeof source === 'string') return source;
  throw new UserError("Expected a contract's source as a string.");
}

function filePathOf(path: string | URL): string {
  if (!isPath(path)) throw new UserError("Expected a file's path or a file: URL.");
  return typeof path === 'string' ? path : fileURLToPath(path.href);
}
