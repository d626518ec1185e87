import { fileURLToPath } from 'node:url';
import { types } from 'node:util';
import { analyse, type AnalyseOptions, type Input as CoreInput, refusedResult } from '../core/analyse';
import * as contracts from '../core/contract/contract';
import { Refusal } from '../core/refusal';
import { UserError } from '../core/user-error';
import { loadContractFile } from '../project/contracts';
import { outcomeDifference } from '../project/expectation';
import { portablePath } from '../project/files';
import { runFixture, testedFixturesOf } from '../project/run-fixture';
import { resolveOptions } from './options';
import type { Checker, Contract, Fixture, Input, Options, Result } from './types';

export { ContractError } from '../core/contract/contract-error';
export type * from './types';

/** Throws `ContractError`. */
export function parseContract(source: string): Contract {
  return contracts.parseContract(source);
}

/** Throws `ContractError`. */
export function loadContract(path: string | URL): Contract {
  return loadContractFile(pathOf(path)).contract;
}

/** The page's text. Of the contract's checks, only a missing root fails it. */
export function extract(input: Input, contract: Contract = contracts.defaultContract(), options?: Options): Result {
  return run(input, whole(contract), { ...resolveOptions(options), textOnly: true });
}

/** The verdict. Any input gives a result; only a wrong contract or option throws. */
export function check(input: Input, contract: Contract, options?: Options): Result {
  return run(input, whole(contract), resolveOptions(options));
}

export function createChecker(contract: Contract, options?: Options): Checker {
  const { maxBytes } = whole(contract).config.input;
  const strings: string[] = [];
  const buffers: Buffer[] = [];
  let size = 0;
  let result: Result | undefined;
  return {
    write(chunk) {
      const input = coreInput(chunk);
      if (result) throw new UserError('write() was called after end().');
      if (input === undefined || (typeof input === 'string' ? buffers : strings).length > 0) {
        throw new UserError('The chunks of a page must be all bytes or all strings.');
      }
      // Past the limit the verdict is settled, so nothing more is kept.
      if (size > maxBytes || input.length === 0) return;
      size += input.length;
      // Copied, as a reader may reuse its buffer.
      if (typeof input === 'string') strings.push(input);
      else buffers.push(Buffer.from(input));
    },
    end: () => (result ??= check(strings.length > 0 ? strings.join('') : Buffer.concat(buffers), contract, options)),
  };
}

/** A contract's fixtures, for a test runner. Throws if there is none, so that an empty suite cannot pass. */
export function listFixtures(contractPath: string | URL): Fixture[] {
  const file = loadContractFile(pathOf(contractPath));
  const paths = testedFixturesOf(file);
  if (paths.length === 0) throw new UserError(`${file.path} has no fixtures.`);
  return paths.map((path) => ({
    name: portablePath(file.folder, path),
    run() {
      const outcome = runFixture(file, path);
      if ('message' in outcome) throw new UserError(outcome.message);
      const { state, actual, expected } = outcome;
      return { actual, expected, difference: state === 'failed' ? outcomeDifference(expected, actual) : undefined };
    },
  }));
}

function run(input: Input, contract: contracts.Contract, options: AnalyseOptions): Result {
  const page = coreInput(input);
  if (page !== undefined) return analyse(page, contract, options).result;
  const message = `Expected bytes or a string, but got ${input === null ? 'null' : typeof input}.`;
  return refusedResult(new Refusal('invalid-input', { code: 'not-a-page', message }), contract, options.now);
}

/** Without `instanceof`, which fails across a test runner's sandbox. */
function coreInput(input: Input): CoreInput | undefined {
  if (typeof input === 'string' || types.isUint8Array(input)) return input;
  return types.isAnyArrayBuffer(input) ? new Uint8Array(input) : undefined;
}

function whole(contract: Contract): contracts.Contract {
  if (typeof contract === 'object' && contract && 'config' in contract) return contract as contracts.Contract;
  throw new UserError('Expected a contract from parseContract() or loadContract().');
}

function pathOf(path: string | URL): string {
  return typeof path === 'string' ? path : fileURLToPath(path.href);
}
