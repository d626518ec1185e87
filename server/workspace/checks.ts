import { basename } from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Fixture } from '../../assist/pages';
import { analyse, type Analysis, type Given } from '../../core/analyse';
import { type Contract, defaultContract } from '../../core/contract/contract';
import { lazy } from '../../core/memo';
import { passes } from '../../core/result';
import { UserError } from '../../core/user-error';
import { type Expectation, readExpectation } from '../../project/expectation';
import { readUpTo } from '../../project/files';
import { expectationPath, fixturesOf } from '../../project/fixtures';
import { firstPageOf, recordingIndexOf } from '../../project/recording';
import { MAX_RECORDED_FIXTURES, recordedGiven, recordedPagesOf } from '../../project/replay';
import type { PageParams } from '../protocol';
import { keyOf, pathOf, uriOf } from '../uris';
import { Cache, stampOf } from './cache';
import type { Contracts, ContractText } from './contracts';
import type { Documents } from './documents';
import { type Reading, readingOf, SavedPage } from './input';
import { type Replayed, Replays } from './replays';

/** How many fixtures a feature reads while the user waits. */
export const MAX_FIXTURES_SHOWN = 20;
/** In characters of pages. A tree takes about ten times its source. */
const CACHE_CAPACITY = 8_000_000;
const ENTRY_WEIGHT = 40_000;

/** One page under one contract. */
export interface Check extends Omit<Reading, 'input'> {
  uri: string;
  name: string;
  /** Absent under the defaults. */
  contract?: ContractText;
  /** The contract is invalid, so `analysis` is under the defaults, and is no verdict. */
  isUnchecked: boolean;
  /** Of this page alone. */
  analysis: Analysis;
  /** With the pages that it leads to. Its result is the verdict. */
  run(this: void): Replayed;
  /** What the analysis's offsets count in. */
  text: TextDocument;
  given: Given;
  expectation?: Expectation;
  /** Why the expectation cannot be read. */
  damage?: string;
}

type Recorded = Pick<Check, 'expectation' | 'damage'> & { given?: Partial<Given> };

export class Checks {
  private readonly checks = new Cache<Omit<Check, 'contract' | 'run'>>(
    CACHE_CAPACITY,
    ({ text }) => text.getText().length + ENTRY_WEIGHT,
  );
  private readonly saved = new Cache<SavedPage | undefined>(
    CACHE_CAPACITY,
    (page) => (page?.bytes.length ?? 0) + ENTRY_WEIGHT,
  );
  private readonly recorded = new Cache<Recorded>(20);
  private readonly replays: Replays;

  constructor(
    private readonly documents: Documents,
    private readonly contracts: Contracts,
    private readonly stopIfCancelled: () => void,
  ) {
    this.replays = new Replays(documents, contracts, stopIfCancelled);
  }

  /** The page under each contract that claims it; else under the defaults if it is in the preview; else nothing. */
  all(uri: string): Check[] {
    const contracts = this.contractsOf(uri);
    const wanted = contracts.length === 0 && this.documents.isPreviewed(uri) ? [undefined] : contracts;
    return wanted.flatMap((contract) => this.under(contract, uri) ?? []);
  }

  /** The page under the chosen one of the contracts that claim it, or else the defaults. */
  chosen({ uri, contract }: PageParams): Check | undefined {
    const contracts = this.contractsOf(uri);
    return this.under(contracts.find((other) => contract && keyOf(other.uri) === keyOf(contract)) ?? contracts[0], uri);
  }

  /** Those that claim the page, or else the one that the preview tries on it. */
  contractsOf(uri: string): ContractText[] {
    const { contracts, documents } = this;
    const claiming = contracts.claiming(uri);
    const tried = documents.isPreviewed(uri) && documents.state.previewed!.contract;
    return claiming.length === 0 && tried ? [contracts.at(tried)] : claiming;
  }

  /** A contract's readable fixtures and some of the pages that were recorded for it, analysed one by one as they are asked for. */
  *fixtures(contract: ContractText, limit = Infinity): Generator<Check> {
    const owner = contract.owner();
    const recorded = contract.file ? recordedPagesOf(contract.file).slice(0, MAX_RECORDED_FIXTURES) : [];
    for (const path of owner ? [...fixturesOf(owner), ...recorded].slice(0, limit) : []) {
      this.stopIfCancelled();
      const check = this.under(contract, uriOf(path));
      if (check) yield check;
    }
  }

  /** The other fixtures of the page's contract, which an edit of it must not break. */
  fixturesBeside({ contract, uri }: Check): Fixture[] {
    return [...this.fixtures(contract!)]
      .filter((other) => keyOf(other.uri) !== keyOf(uri))
      .map(({ name, given, analysis, expectation }) => ({
        name,
        given,
        analysis,
        isRecorded: expectation !== undefined,
        shouldPass: passes((expectation?.outcome ?? analysis.result).status),
      }));
  }

  /** Undefined if the page is neither open nor readable. */
  under(contract: ContractText | undefined, uri: string): Check | undefined {
    const [path, open] = [pathOf(uri), this.documents.at(uri)];
    const owner = contract?.owner();
    const rules = contract?.contract ?? defaultContract();
    const recordPath = owner && path && expectationPath(owner, path);
    const recordStamp = recordPath ? [recordPath, recordingIndexOf(firstPageOf(path) ?? path)].map(stampOf).join() : '';
    const recorded = recordPath ? this.recorded.get(recordPath, recordStamp, () => readRecorded(recordPath, path)) : {};
    const given = { now: new Date().toISOString(), ...recorded.given };
    const key = `${keyOf(uri)}\n${contract?.uri}`;
    const saved = path ? this.savedPage(key, path, rules, given) : undefined;
    if (!open && !saved) return undefined;
    const isUnchecked = contract !== undefined && !contract.contract;
    const minute = given.now.slice(0, 16);
    const stamp = [open?.revision, path && stampOf(path), recordStamp, rules.sha256, isUnchecked, minute].join();
    const check = this.checks.get(key, stamp, () => {
      const { input, ...reading } =
        open && saved ? readingOf(open, saved) : { input: saved?.bytes ?? open!.text.getText() };
      const analysis = analyse(input, rules, { ...given, mapped: open !== undefined });
      const isOpenText = open && (analysis.source ?? open.text.getText()) === open.text.getText();
      const text = isOpenText ? open.text : TextDocument.create(uri, 'html', 0, analysis.source ?? '');
      return {
        ...reading,
        ...recorded,
        uri: open?.uri ?? uri,
        name: basename(keyOf(uri)),
        isUnchecked,
        analysis,
        text,
        given,
      };
    });
    return { ...check, contract, run: lazy(() => this.replays.of(rules, path, check)) };
  }

  forget(uri: string): void {
    for (const cache of [this.checks, this.saved]) cache.forget(`${keyOf(uri)}\n`);
  }

  private savedPage(key: string, path: string, { config }: Contract, { contentType }: Given): SavedPage | undefined {
    return this.saved.get(key, JSON.stringify([stampOf(path), config.input, contentType]), () => {
      try {
        return new SavedPage(readUpTo(path, config.input.maxBytes), config.input, contentType);
      } catch {
        return undefined;
      }
    });
  }
}

function readRecorded(path: string, page: string): Recorded {
  try {
    const expectation = readExpectation(path);
    return { expectation, given: expectation?.given ?? recordedGiven(page) };
  } catch (error) {
    if (error instanceof UserError) return { damage: error.message };
    throw error;
  }
}
