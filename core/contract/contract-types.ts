// The `Contract` type. It is separate from contract.ts so that the checks called from there can import it without a
// cycle.
import type { Fields, Finding } from '../result';
import type { ContractSources } from './bases';
import type { Config } from './schema';

/** A valid contract. It is plain data, so it can be sent to a worker. */
export interface Contract extends ContractSources {
  /** The hash of the sources, with LF line endings and no byte order mark, so that it is the same on Windows. */
  readonly sha256: string;
  readonly config: Config;
  /** Doubts about the contract's own text, such as missing quotes. They are added to every result. */
  readonly warnings: readonly Finding[];
  /**
   * The contracts that `follow` names, keyed by the path as written. Set only if the contract was loaded from a file.
   */
  readonly followed?: ReadonlyMap<string, ContractFile>;
  /** The contracts that `request.before` names, in order. Set only if the contract was loaded from a file. */
  readonly before?: readonly ContractFile[];
  /** The name of the entry in `jobs` whose variables apply. */
  readonly job?: string;
  /** The variables from that job and from the caller. A fixture's expectation records them. */
  readonly chosenVars?: Fields;
}

export interface ContractFile {
  /** The absolute path. */
  path: string;
  name: string;
  folder: string;
  contract: Contract;
}
