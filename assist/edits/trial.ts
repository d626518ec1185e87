// Trying a change to the contract on the page and the good fixtures before it is offered.

import { type Contract, parseContract } from '../../core/contract/contract';
import { ContractError, type Edit } from '../../core/contract/contract-error';
import { applyEdits, editInTurn, setValue } from '../../core/contract/edit';
import type { RulePath } from '../../core/contract/rule-path';
import type { YamlValue } from '../../core/contract/yaml-text';
import { errorsOf, type Finding, passes } from '../../core/result';
import { type Outcome, outcomeOf } from './outcome';
import type { Sample } from './proposal';

/** One change, as edits of whatever the contract's source is by then. */
export type Change = (source: string) => Edit[];

export function setting(path: RulePath, value: YamlValue): Change {
  return (source) => setValue(source, path, value);
}

/** A fix that has yet to be tried. */
export interface Remedy {
  title: string;
  changes: Change[];
}

export interface Bench {
  contract: Contract;
  page: Sample;
  goodFixtures: Sample[];
}

/** A changed contract that is valid. The fixtures are only analysed when asked about. */
export class Trial {
  private readonly outcomes = new Map<Sample, Outcome>();

  private constructor(
    private readonly bench: Bench,
    readonly edits: Edit[],
    readonly contract: Contract,
  ) {}

  static of(bench: Bench, changes: readonly Change[]): Trial | undefined {
    const { source } = bench.contract;
    const edits = editInTurn(source, changes);
    if (edits.length === 0) return undefined;
    try {
      return new Trial(bench, edits, parseContract(applyEdits(source, edits)));
    } catch (error) {
      if (error instanceof ContractError) return undefined;
      throw error;
    }
  }

  on(sample: Sample = this.bench.page): Outcome {
    if (!this.outcomes.has(sample)) this.outcomes.set(sample, outcomeOf(sample, this.bench.contract, this.contract));
    return this.outcomes.get(sample)!;
  }

  /** The errors that the change brings to a page. */
  newErrors(sample: Sample = this.bench.page): Finding[] {
    // Without indexes, since removing one rule renumbers the next.
    const keyOf = ({ code, rule }: Finding): string => `${code} ${rule?.replace(/\[\d+\]/g, '')}`;
    const known = errorsOf(sample.analysis.result).map(keyOf);
    return errorsOf(this.on(sample).result).filter((finding) => {
      const index = known.indexOf(keyOf(finding));
      return index < 0 || !known.splice(index, 1);
    });
  }

  keepsFixtures(): boolean {
    return this.bench.goodFixtures.every((fixture) => {
      const { status } = fixture.analysis.result;
      return passes(status) ? this.on(fixture).result.status === status : this.newErrors(fixture).length === 0;
    });
  }

  isHarmless(): boolean {
    return this.newErrors().length === 0 && this.keepsFixtures();
  }
}

/** The first result among the first few candidates: each costs a trial on every fixture. */
export function firstOf<T, R>(
  candidates: Iterable<T>,
  attempt: (candidate: T) => R | undefined,
  limit = 4,
): R | undefined {
  let tried = 0;
  for (const candidate of candidates) {
    const result = attempt(candidate);
    if (result !== undefined || ++tried >= limit) return result;
  }
  return undefined;
}
