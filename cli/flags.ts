// The arguments and options that several commands share.
import { type Command, Option } from 'commander';
import type { InputConfig } from '../core/parse/input/accept';
import { PARSER_CHOICES } from '../core/parse/parse';
import { isUrl, withoutSecrets } from '../core/url';
import { UserError } from '../core/user-error';
import type { PageBytes } from '../job/page-bytes';
import { type PageOptions, readPage } from '../job/read-page';
import { type ContractFile, loadContractFile } from '../project/contracts';
import { DEFAULT_RETRIES, DEFAULT_TIMEOUT_SECONDS } from '../job/download/options';
import { checkUrlOption } from '../library/options';
import { note } from './terminal';

export const PAGE = 'a file, an http(s) URL, or - for standard input';
export const CONTRACT = 'a *.extract.yaml file';

export const jsonOption = (): Option => new Option('--json', 'print each result as one line of JSON');
export const nowOption = (): Option => new Option('--now <iso>', 'the clock to check against');
export const strictOption = (): Option => new Option('--strict', 'make every warning an error');
export const forceOption = (): Option => new Option('--force', 'replace existing files without asking');
export const parserOption = (): Option =>
  new Option('--parser <path>', "in place of the contract's parser").choices(PARSER_CHOICES);

/** Says what is wrong when the page was put first, instead of reading it as YAML. */
export function loadContractArgument(path: string): ContractFile {
  if (!isUrl(path) && !/\.x?html?$/i.test(path)) return loadContractFile(path);
  throw new UserError(`Expected ${CONTRACT}, but got the page ${withoutSecrets(path)}. The contract comes first.`);
}

export interface PageFlags {
  url?: string;
  contentType?: string;
  header?: string[];
  timeout?: string;
  retries?: string;
}

/** Adds the options of `PageFlags`, which are listed last. */
export function withPageFlags(command: Command): Command {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  return command
    .optionsGroup('Reading the page:')
    .option('--url <url>', 'where a saved page came from: the base for its links')
    .option('--content-type <type>', 'the Content-Type that a saved page came with')
    .option('-H, --header <header>', 'send "Name: value" with a download; may be repeated', collect)
    .option('--timeout <seconds>', `for each attempt at a download (default: ${DEFAULT_TIMEOUT_SECONDS})`)
    .option('--retries <count>', `after a timeout, a network error, 408, 429 or 5xx (default: ${DEFAULT_RETRIES})`);
}

export function pageOptionsOf({ url, contentType, header = [], timeout, retries }: PageFlags): PageOptions {
  return {
    url: checkUrlOption(url),
    contentType,
    headers: headersOf(header),
    timeout: timeout === undefined ? undefined : Number(timeout),
    retries: retries === undefined ? undefined : Number(retries),
    onRetry: (reason, seconds) => note(`${reason} Trying again in ${Math.ceil(seconds)} s.`),
  };
}

/** For a command that gives no result, in which a download's warnings could stand. */
export async function readPageArgument(page: string, input: InputConfig, flags: PageFlags): Promise<PageBytes> {
  const read = await readPage(page, input, pageOptionsOf(flags));
  for (const { message } of read.warnings) note(`Warning: ${message}`);
  return read;
}

/** A bad one is named by its place, as it may be a secret. */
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
