// The arguments and options that several commands share.
import { type Command, Option } from 'commander';
import type { Contract } from '../core/contract/contract';
import { requestExpressions } from '../core/contract/request-plan';
import { type JobChoice, variableNames } from '../core/contract/variables';
import { PARSER_CHOICES } from '../core/parse/parse';
import { Refusal, UserError } from '../core/errors';
import { baseAddress } from '../core/requests/address';
import { isUrl, withoutSecrets } from '../core/url';
import { quote } from '../core/wording';
import { readFirstPage, type RecordOptions, recordPage } from '../job/check-run';
import { type JobSelection, hasUrlToCheck, jobOfPage, jobsOf } from '../job/choose';
import { DEFAULT_MAX_PAGES, DEFAULT_RETRIES, DEFAULT_TIMEOUT_SECONDS } from '../job/download/options';
import type { PageBytes } from '../job/page-bytes';
import { localPathOf, PageReader } from '../job/read-page';
import { VARIABLE_NAME } from '../job/secrets/variables';
import { checkUrlOption, instantOf } from '../library/options';
import { type ContractFile, loadContractFile } from '../project/contracts';
import { PageRefusal } from '../project/page-refusal';
import type { Recording } from '../project/recording';
import { knownContextOf, type SavedPage } from '../project/replay';
import { expectationOf } from '../project/test-fixture';
import { clearProgress, showPageProgress } from './progress';
import { collect } from './repeated-options';
import { note, displayPath } from './terminal';

export const PAGE_HELP = 'a file, an http(s) URL, or - for standard input';
export const CONTRACT_HELP = 'a *.extract.yaml file';

export const jsonOption = (): Option => new Option('--json', 'print each result as one line of JSON');
export const nowOption = (): Option => new Option('--now <iso>', 'use this as the current time');
export const strictOption = (): Option => new Option('--strict', 'make every warning an error');
export const forceOption = (): Option => new Option('--force', 'replace existing files without asking');
export const parserOption = (): Option =>
  new Option('--parser <path>', "override the contract's parser").choices(PARSER_CHOICES);

export function wholeNumberOf(option: string, text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new UserError(`${option} takes a whole number from 1.`);
  return Number(text);
}

/** Loads the contract argument. If the user put the page first by mistake, says so instead of parsing it as YAML. */
export function loadContractArgument(path: string): ContractFile {
  if (!isUrl(path) && !/\.x?html?$/i.test(path)) return loadContractFile(path);
  throw new UserError(`Expected ${CONTRACT_HELP}, but got the page ${withoutSecrets(path)}. The contract comes first.`);
}

export interface JobFlags {
  job?: string;
  var?: string[];
}

export function withJobFlags(command: Command): Command {
  return command
    .option('--job <name>', 'use only this one of the contract\'s "jobs"')
    .option(
      '--var <name=value>',
      'give a variable of the contract this value; not for secrets; may be repeated',
      collect,
    );
}

export function callOf(flags: JobFlags): JobSelection {
  return { job: flags.job, vars: namedValuesOf('--var', 'VALUE', flags.var), isCommand: true };
}

/** Parses NAME=VALUE pairs. An invalid pair is not echoed, because it may be a secret that was passed by mistake. */
function namedValuesOf(option: string, what: string, pairs: string[] = []): Record<string, string> {
  const values = new Map<string, string>();
  for (const pair of pairs) {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined) throw new UserError(`${option} takes NAME=${what}.`);
    if ((values.get(name) ?? value) !== value)
      throw new UserError(`${option} gives ${quote(name)} two values. Keep one.`);
    values.set(name, value!);
  }
  return Object.fromEntries(values);
}

/** Returns the contract for a PAGE argument: configured for the page's job, and with the `--var` values. */
export function contractForPageArgument(file: ContractFile, page: string, flags: PageFlags): ContractFile {
  const path = localPathOf(page);
  const remembered =
    variableNames(file.contract).length > 0 || file.contract.config.jobs
      ? knownContextOf({ path }, expectationOf(file, { path }))
      : undefined;
  const url = flags.url ?? (isUrl(page) ? page : undefined);
  return { ...file, contract: jobOfPage(file.contract, callOf(flags), { url, remembered }) };
}

/** For a command without a PAGE argument: returns the contract once for each selected job. */
export function selectedJobsOf(file: ContractFile, flags: JobFlags): ContractFile[] {
  if (!hasUrlToCheck(file.contract))
    throw new UserError(`Name a page, or give ${displayPath(file.path)} a "url" that starts with http:// or https://.`);
  return jobsOf(file.contract, callOf(flags)).map((contract) => ({ ...file, contract }));
}

export interface PageFlags extends JobFlags {
  url?: string;
  contentType?: string;
  pageNumber?: string;
  header?: string[];
  timeout?: string;
  retries?: string;
  env?: string[];
  delay?: string;
  maxPages?: string;
  converter?: string[];
}

/** Adds the options of `PageFlags`. Call this last, because it starts a new group in the help. */
export function withPageFlags(command: Command): Command {
  return withDownloadFlags(
    withJobFlags(command)
      .optionsGroup('Reading the page:')
      .option('--url <url>', 'where a saved page came from: the base for its links')
      .option('--content-type <type>', 'the Content-Type that a saved page came with')
      .option('--page-number <number>', 'the number of a saved page among the pages that "next" joins')
      .option('-H, --header <header>', 'send "Name: value" with a download; may be repeated', collect),
  );
}

/** Adds the download options that are not specific to one site, so that `run` can have them too. */
export function withDownloadFlags(command: Command): Command {
  return command
    .option('--env <name>', "let the contract's ${NAME} use this secret from the environment; may be repeated", collect)
    .option(
      '--converter <name=command>',
      'the shell command for the contract\'s "input.convert: NAME"; may be repeated',
      collect,
    )
    .option('--timeout <seconds>', `time limit for each download attempt (default: ${DEFAULT_TIMEOUT_SECONDS})`)
    .option(
      '--retries <count>',
      `retries after a timeout, a network error, 408, 429 or 5xx (default: ${DEFAULT_RETRIES})`,
    )
    .option('--delay <seconds>', "wait between two requests to a host (default: the contract's, or 0)")
    .option('--max-pages <count>', `page limit for one contract and its links (default: ${DEFAULT_MAX_PAGES})`);
}

export function readerOf(
  { url, contentType, header = [], env = [], ...limits }: PageFlags,
  onProgress = showPageProgress,
  onDataRequest?: (address: string) => void,
): PageReader {
  // The argument is not echoed, because in `--env TOKEN=abc` and `--env $TOKEN` it contains the secret itself.
  if (!env.every((name) => VARIABLE_NAME.test(name)))
    throw new UserError("--env takes a variable's name, as in --env TOKEN. Its value comes from the environment.");
  const numberOf = (text: string | undefined): number | undefined =>
    text === undefined ? text : Number(text || Number.NaN);
  const converters = namedValuesOf('--converter', 'COMMAND', limits.converter);
  // An empty command usually comes from an unset shell variable.
  if (Object.values(converters).some((command) => command.trim() === ''))
    throw new UserError('--converter takes NAME=COMMAND.');
  return new PageReader({
    converters,
    url: checkUrlOption(url),
    contentType,
    pageNumber: limits.pageNumber === undefined ? undefined : wholeNumberOf('--page-number', limits.pageNumber),
    headers: headersOf(header),
    env: Object.fromEntries(env.map((name) => [name, process.env[name]])),
    timeout: numberOf(limits.timeout),
    retries: numberOf(limits.retries),
    delay: numberOf(limits.delay),
    maxPages: numberOf(limits.maxPages),
    onRetry(reason, seconds) {
      clearProgress();
      note(`${reason} Trying again in ${Math.ceil(seconds)} s.`);
    },
    onProgress,
    onDataRequest,
  });
}

/**
 * Reads a page for a command that prints no result, so the download's warnings are printed here. With `recording`, a
 * URL's links are followed too.
 */
export async function readPageArgument(
  reader: PageReader,
  page: string | undefined,
  contract: Contract,
  recording?: RecordOptions,
  now?: string,
): Promise<PageBytes & { name: string; recording?: Recording }> {
  const read = await (
    recording ? recordPage(reader, page, contract, recording) : readFirstPage(reader, page, contract, now)
  ).finally(clearProgress);
  for (const { message } of read.warnings) note(`Warning: ${message}`);
  return read;
}

/**
 * Reads a page as it would be saved as a fixture. With `records`, a URL's other pages are recorded too. If `page` is
 * undefined, the contract's `url` is read.
 */
export async function readSavedPage(
  reader: PageReader,
  contract: Contract,
  page: string | undefined,
  options: { now?: string; records?: 'all' | 'until-failure' },
): Promise<SavedPage & { name: string }> {
  const path = page === undefined ? undefined : localPathOf(page);
  const clock = instantOf(options.now ?? new Date());
  const recordOptions = options.records && { now: clock, continuesOnFailure: options.records === 'all' };
  const read = await readPageArgument(reader, page, contract, recordOptions, clock).catch((error: unknown) => {
    // Name the page in the error, because `explain` and `learn` read several pages.
    const name = reader.redactAddress(page ?? baseAddress(contract.config, clock) ?? "The contract's url");
    throw error instanceof Refusal ? new PageRefusal(name, error.status, error.finding) : error;
  });
  // A request that contains the date can be replayed only with the same clock, so the clock is stored.
  const keepsClock =
    options.now !== undefined || (path === undefined && requestExpressions(contract.config).length > 0);
  // For a download, `read.given` also has the variables from the `before` contracts.
  const vars = { ...contract.chosenVars, ...(read.checkContext as JobChoice).vars };
  const choice: JobChoice = { job: contract.job, vars: Object.keys(vars).length > 0 ? vars : undefined };
  const checkContext = { ...read.checkContext, ...choice, now: keepsClock ? clock : undefined };
  const name = page === undefined ? read.name : reader.redactAddress(page);
  return { input: read.bytes, path, name, checkContext, recording: read.recording };
}

/** Parses `--header` values. An invalid header is reported by its position, because it may be a secret. */
function headersOf(lines: string[]): Record<string, string> {
  const headers = new Map<string, string>();
  lines.forEach((line, index) => {
    const colon = line.indexOf(':');
    if (colon < 1) throw new UserError(`Header ${index + 1} must have the form "Name: value".`);
    const name = line.slice(0, colon).trim().toLowerCase();
    const earlier = headers.has(name) ? headers.get(name) + (name === 'cookie' ? '; ' : ', ') : '';
    headers.set(name, earlier + line.slice(colon + 1).trim());
  });
  return Object.fromEntries(headers);
}
