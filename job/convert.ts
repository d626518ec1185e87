// Runs the converter of `input.convert`. A contract only names a converter. The command line or the library's caller
// defines it.
import { Refusal, UserError } from '../core/errors';
import { finding } from '../core/findings/findings';
import type { ConverterProblem } from '../core/findings/input';
import { checkSize, type InputConfig } from '../core/parse/input/accept';
import { messageOf, quote } from '../core/wording';
import { IS_WINDOWS, reasonOf } from '../project/files';
import { startProcessGroup } from './process-group';

/** A shell command that filters standard input to standard output, or a function. `signal` aborts at the timeout. */
export type Converter =
  string | ((bytes: Uint8Array, signal: AbortSignal) => Uint8Array | string | Promise<Uint8Array | string>);

export interface ConvertOptions {
  converters?: Record<string, Converter>;
  /** The converter's time limit in seconds. It is the same option as for a download. */
  timeout?: number;
}

const DEFAULT_TIMEOUT = 30;
/** How many characters from the end of a command's standard error are quoted in the finding. */
const MAX_ERROR_OUTPUT = 300;

/** Throws a `UserError` if the contract names a converter that was not given. Call it before anything is fetched. */
export function converterFor(
  { convert: name }: InputConfig,
  { converters = {} }: ConvertOptions,
): Converter | undefined {
  if (name === undefined) return undefined;
  if (Object.hasOwn(converters, name) && converters[name]) return converters[name];
  throw new UserError(
    `The contract needs the converter ${quote(name)} (input.convert). Give it with --converter '${name}=COMMAND', or in the library's "converters".`,
  );
}

/**
 * Returns the converted bytes, or the same bytes without `input.convert`. Throws a `Refusal` if the converter fails.
 */
export async function convert(bytes: Uint8Array, input: InputConfig, options: ConvertOptions): Promise<Uint8Array> {
  const converter = converterFor(input, options);
  if (converter === undefined) return bytes;
  checkSize(bytes.length, input);
  const { maxBytes } = input;
  const seconds = options.timeout ?? DEFAULT_TIMEOUT;
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const timeUp = new Promise<ConverterProblem>((resolve) => {
    timer = setTimeout(() => resolve({ cause: 'timeout', seconds }), seconds * 1000);
  });
  const running =
    typeof converter === 'string'
      ? runCommand(converter, bytes, maxBytes, controller.signal)
      : callFunction(converter, bytes, controller.signal);
  const output = await Promise.race([running, timeUp]).finally(() => {
    clearTimeout(timer);
    controller.abort();
  });
  const refusal = (problem: ConverterProblem): Refusal =>
    new Refusal(finding('convert-failed', { name: input.convert!, ...problem }, { rule: 'input.convert' }));
  if ('cause' in output) throw refusal(output);
  if (output.length > maxBytes) throw refusal({ cause: 'too-large', maxBytes });
  if (output.length === 0) throw refusal({ cause: 'no-output' });
  return output;
}

async function callFunction(
  converter: Exclude<Converter, string>,
  bytes: Uint8Array,
  signal: AbortSignal,
): Promise<Uint8Array | ConverterProblem> {
  try {
    // The converter gets a copy, because it may modify the bytes and other contracts may read the same download.
    const output: unknown = await converter(Buffer.from(bytes), signal);
    // Add a byte order mark, so that the string is decoded as UTF-8 whatever encoding it declares.
    if (typeof output === 'string') return Buffer.from(output.replace(/^(?=[^\uFEFF])/, '\uFEFF'));
    return output instanceof Uint8Array ? output : { cause: 'failed', how: 'returned neither bytes nor a string' };
  } catch (error) {
    return { cause: 'failed', how: 'threw an error', said: messageOf(error).slice(0, MAX_ERROR_OUTPUT) };
  }
}

/** Runs a converter command. The command and its child processes are killed when `signal` aborts. */
function runCommand(
  command: string,
  bytes: Uint8Array,
  maxBytes: number,
  signal: AbortSignal,
): Promise<Uint8Array | ConverterProblem> {
  // Node's "pipes" are sockets, which /dev/stdin cannot open, so the shell supplies a real one.
  const script = IS_WINDOWS ? command : `cat | (\n${command}\n)`;
  const { child, kill, release } = startProcessGroup(script, 'pipe', 'SIGKILL');
  const end = (): void => {
    kill('SIGKILL');
    release();
    for (const stream of child.stdio) stream?.destroy();
  };
  signal.addEventListener('abort', end);
  if (signal.aborted) end();

  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let errorOutput = '';
    child.stdout!.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      if ((size += chunk.length) > maxBytes) resolve({ cause: 'too-large', maxBytes });
    });
    child
      .stderr!.setEncoding('utf8')
      .on('data', (text: string) => (errorOutput = (errorOutput + text).slice(-MAX_ERROR_OUTPUT)));
    // Write errors are ignored, because a converter need not read all of its input.
    child.stdin!.on('error', () => {}).end(bytes);
    child.on('error', (error) => resolve({ cause: 'failed', how: `could not be started: ${reasonOf(error)}` }));
    child.on('close', (code, exitSignal) => {
      const how = exitSignal ? `was ended by ${exitSignal}` : `exited with ${code}`;
      resolve(code === 0 ? Buffer.concat(chunks) : { cause: 'failed', how, said: errorOutput.trim() });
    });
  });
}
