// Apart from contract.ts, so that the checks which it calls can take a contract.
import type { Fields, Finding } from '../result';
import type { ContractSources } from './bases';
import type { Config } from './schema';

/** A valid contract. Plain data, so it can be sent to a worker. */
export interface Contract extends ContractSources {
  /** Of the sources with LF line ends and no byte order mark, so that a checkout on Windows has the same one. */
  readonly sha256: string;
  readonly config: Config;
  /** The doubts about the contract itself. Every result has them. */
  readonly warnings: readonly Finding[];
  /** The contracts that `follow` names, by their paths as it writes them. Only one from a file has them. */
  readonly followed?: ReadonlyMap<string, ContractFile>;
  /** The contracts that `request.before` names, in order. Only one from a file has them. */
  readonly before?: readonly ContractFile[];
  /** The entry of `jobs` whose variables are in force. */
  readonly job?: string;
  /** The variables of that job and of the caller, which a fixture has to remember. */
  readonly chosenVars?: Fields;
}

export interface ContractFile {
  /** Absolute. */
  path: string;
  name: string;
  folder: string;
  contract: Contract;
}
