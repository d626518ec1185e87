// Trying a change to the contract before it is offered: what it does to the page, and to every fixture.
import { isDeepStrictEqual } from 'node:util';
import { type Contract, parseContract } from '../../core/contract/contract';
import { ContractError, type Edit } from '../../core/contract/contract-error';
import { appendValue, applyEdits, editInTurn, removeValue, setValue } from '../../core/contract/edit';
import type { RulePath } from '../../core/contract/rule-path';
import type { YamlValue } from '../../core/contract/yaml-text';
import { fieldsOf } from '../../core/fields/trace';
import { errorsOf, type Finding, passes } from '../../core/result';
import { takeOut } from '../collections';
import type { CheckedPage, Fixture } from '../pages';
import { type Outcome, reanalyse } from './outcome';

/** One change, as edits of whatever the contract's source is by then. */
export type Change = (source: string) => Edit[];

export function setting(path: RulePath, value: YamlValue): Change {
  return (source) => setValue(source, path, value);
}

export function appending(path: RulePath, value: YamlValue): Change {
  return (source) => appendValue(source, path, value);
}

export function removing(path: RulePath): Change {
  return (source) => removeValue(source, path);
}

/** A fix that has yet to be tried. */
export interface Remedy {
  title: string;
  changes: Change[];
}

/** A contract as it is, the page that is worked on, and the contract's other fixtures. */
export interface Context {
  contract: Contract;
  page: CheckedPage;
  fixtures: readonly Fixture[];
}

export function goodFixturesOf({ fixtures }: Context): Fixture[] {
  return fixtures.filter(({ shouldPass }) => shouldPass);
}

export interface Effect {
  fixture: Fixture;
  kind:
    | /** It should pass, and gains an error. */ 'breaks'
    | /** It passes, with other text or fields. */ 'changes-output'
    | /** It should pass, and does again. */ 'mends'
    | /** It stands for a failure, and passes. */ 'lets-pass'
    | /** It fails with another status, other codes or other partial output. */ 'fails-otherwise';
}

/** The names of the fixtures whose expectations would have to be updated. */
export function outdatedBy(effects: readonly Effect[]): string[] {
  return effects
    .filter(({ fixture, kind }) => fixture.isRecorded && kind !== 'mends')
    .map(({ fixture }) => fixture.name);
}

/** A changed contract that is valid. A page is only analysed when it is asked about. */
export class Trial {
  private readonly analyses = new Map<CheckedPage, Outcome>();

  private constructor(
    private readonly context: Context,
    readonly edits: Edit[],
    readonly contract: Contract,
  ) {}

  static of(context: Context, changes: readonly Change[]): Trial | undefined {
    const { source } = context.contract;
    const edits = editInTurn(source, changes);
    if (edits.length === 0) return undefined;
    try {
      return new Trial(context, edits, parseContract(applyEdits(source, edits)));
    } catch (error) {
      if (error instanceof ContractError) return undefined;
      throw error;
    }
  }

  on(page: CheckedPage = this.context.page): Outcome {
    if (!this.analyses.has(page)) this.analyses.set(page, reanalyse(page, this.context.contract, this.contract));
    return this.analyses.get(page)!;
  }

  /** The errors that the change brings to a page. */
  newErrors(page: CheckedPage = this.context.page): Finding[] {
    // Without indexes, since removing one rule renumbers the next.
    const keyOf = ({ code, rule }: Finding): string => `${code} ${rule?.replace(/\[\d+\]/g, '')}`;
    const known = errorsOf(page.analysis.result).map(keyOf);
    return errorsOf(this.on(page).result).filter((finding) => !takeOut(known, keyOf(finding)));
  }

  /** What the change does to each fixture, failing ones included. One that stays the same is left out. */
  effects(): Effect[] {
    return this.context.fixtures.flatMap((fixture) => {
      const kind = this.effectOn(fixture);
      return kind ? { fixture, kind } : [];
    });
  }

  keepsFixtures(): boolean {
    return this.effects().every(({ kind }) => kind !== 'breaks');
  }

  isHarmless(): boolean {
    return this.newErrors().length === 0 && this.keepsFixtures();
  }

  private effectOn(fixture: Fixture): Effect['kind'] | undefined {
    const [before, after] = [fixture.analysis, this.on(fixture)];
    const [was, is] = [before.result.status, after.result.status];
    const isSame = isDeepStrictEqual(expectationOf(before), expectationOf(after));
    if (passes(was)) return is !== was ? 'breaks' : isSame ? undefined : 'changes-output';
    if (passes(is)) return fixture.shouldPass ? 'mends' : 'lets-pass';
    if (fixture.shouldPass) return this.newErrors(fixture).length > 0 ? 'breaks' : undefined;
    return isSame ? undefined : 'fails-otherwise';
  }
}

/** What an expectation would record, or depend on. */
function expectationOf({ result, page, trace = [], links }: Outcome): unknown {
  return [
    result.status,
    new Set(errorsOf(result).map(({ code }) => code)),
    page?.isRootMissing || page?.text,
    fieldsOf(trace),
    links?.next?.address,
  ];
}
