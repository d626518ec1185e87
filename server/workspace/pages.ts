// Analyses pages with their contracts, and caches the results. It sees unsaved edits of open pages.
import { basename } from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { type CheckedPage, defaultContractFor, type Fixture, formatOfPage } from '../../assist/pages';
import { analyse, type Analysis, type CheckContext, type Input } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import { jobChoiceOf, withFixtureChoice } from '../../core/contract/variables';
import { lazy } from '../../core/memo';
import { FORMAT_SAMPLE } from '../../core/parse/input/formats';
import { passes } from '../../core/status';
import { attempt, UserError } from '../../core/errors';
import { type Expectation, readExpectation } from '../../project/expectation';
import { readUpTo } from '../../project/files';
import { expectationPath, type FixtureOwner, fixturesOf } from '../../project/fixtures';
import { firstPageOf, recordingIndexOf } from '../../project/recording';
import { checkContextOf, knownContextOf, MAX_RECORDED_FIXTURES } from '../../project/replay';
import type { PageParams } from '../protocol';
import { isSameUri, keyOfUri, pathOfUri, uriOf } from '../uris';
import { Cache, isGone, stampOf } from './cache';
import type { Contracts, ContractText } from './contracts';
import type { Documents } from './documents';
import { chooseInput, type ChosenInput, SavedBytes } from './input';
import { contractsOfKeptPage } from './kept-pages';
import { type ReplayedRun, Replays } from './replays';

/** How many fixtures a feature reads while the user waits. */
export const MAX_FIXTURES_SHOWN = 20;
/** The capacity in characters of source. A parsed tree takes about ten times as much memory as its source. */
const CACHE_CAPACITY = 8_000_000;
/** The fixed cost of a cache entry, in characters, which also limits the number of small pages. */
const ENTRY_WEIGHT = 40_000;

/** One page, analysed with one contract. */
export interface WorkspacePage extends CheckedPage, Omit<ChosenInput, 'input'> {
  uri: string;
  /** Undefined if the page has no contract and is analysed with the defaults. */
  contract?: ContractText;
  /** True if the contract is invalid. `analysis` then uses the defaults, and says nothing about passing or failing. */
  isUnchecked: boolean;
  /** The analysis of this page alone, without the pages that it leads to. */
  analysis: Analysis;
  /**
   * Checks the page together with the recorded pages that it links to. This result, not `analysis`, decides whether the
   * page passes.
   */
  run(this: void): ReplayedRun;
  /** The text that the analysis's offsets refer to. */
  text: TextDocument;
  expectation?: Expectation;
  /** Why the expectation cannot be read. */
  damage?: string;
  /** True if the file has been deleted and is only still open in the editor, so its test fails. */
  isLost: boolean;
}

/** A page's expectation, and the context (URL, time and so on) to check the page with. */
type ExpectationState = Pick<WorkspacePage, 'expectation' | 'damage'> & { checkContext?: Partial<CheckContext> };

export class Pages {
  private readonly analysed = new Cache<Omit<WorkspacePage, 'contract' | 'run'>>(
    CACHE_CAPACITY,
    ({ text }) => text.getText().length + ENTRY_WEIGHT,
  );
  private readonly saved = new Cache<SavedBytes | undefined>(
    CACHE_CAPACITY,
    (page) => (page?.bytes.length ?? 0) + ENTRY_WEIGHT,
  );
  private readonly expectations = new Cache<ExpectationState>(20);
  private readonly replays: Replays;

  constructor(
    private readonly documents: Documents,
    private readonly contracts: Contracts,
    private readonly stopIfCancelled: () => void,
  ) {
    this.replays = new Replays(documents, contracts, stopIfCancelled);
  }

  /**
   * Analyses the page with each of its contracts. Without a contract, uses the defaults, but only if the page is
   * previewed.
   */
  withEachContract(uri: string): WorkspacePage[] {
    const contracts = this.contractsOf(uri);
    const wanted = contracts.length === 0 && this.documents.isPreviewed(uri) ? [undefined] : contracts;
    return wanted.flatMap((contract) => this.withContract(contract, uri) ?? []);
  }

  /** Analyses the page with the requested contract, or else with its first contract, or else with the defaults. */
  withChosenContract({ uri, contract }: PageParams): WorkspacePage | undefined {
    const contracts = this.contractsOf(uri);
    return this.withContract(
      contracts.find((other) => contract && isSameUri(other.uri, contract)) ?? contracts[0],
      uri,
    );
  }

  /**
   * Returns the contracts that have the page as a fixture. The fallbacks are the contract of the job that saved the
   * page, and then the contract chosen in the preview.
   */
  contractsOf(uri: string): ContractText[] {
    const { contracts, documents } = this;
    const owners = contracts.claiming(uri);
    const readers = owners.length > 0 ? owners : contractsOfKeptPage(contracts, documents.state.contractPaths, uri);
    const chosenInPreview = documents.isPreviewed(uri) && documents.state.previewed!.contract;
    // The preview remembers its choice even after that contract has been deleted.
    return readers.length === 0 && chosenInPreview && !isGone(chosenInPreview)
      ? [contracts.at(chosenInPreview)]
      : readers;
  }

  /**
   * Lazily analyses a contract's readable fixtures and some of its recorded pages. For a file that only serves other
   * contracts through `extends`, uses the fixtures of those contracts.
   */
  *fixtures(contract: ContractText, limit = Infinity): Generator<WorkspacePage> {
    let left = limit;
    for (const reader of this.contracts.effectiveContractsOf(contract)) {
      for (const page of this.ownFixtures(reader, left)) {
        left--;
        yield page;
      }
    }
  }

  private *ownFixtures(contract: ContractText, limit: number): Generator<WorkspacePage> {
    const owner = contract.owner();
    const recorded = this.contracts.recordedPagesOf(contract).slice(0, MAX_RECORDED_FIXTURES);
    for (const path of owner ? [...fixturesOf(owner), ...recorded].slice(0, limit) : []) {
      this.stopIfCancelled();
      const page = this.withContract(contract, uriOf(path));
      if (page) yield page;
    }
  }

  /** Returns the other fixtures of the page's contract, which an edit of the contract must not break. */
  otherFixturesOf({ contract, uri }: WorkspacePage): Fixture[] {
    return [...this.fixtures(contract!)]
      .filter((other) => !isSameUri(other.uri, uri))
      .map(({ name, checkContext, analysis, expectation }) => ({
        name,
        checkContext,
        analysis,
        isRecorded: expectation !== undefined,
        shouldPass: passes((expectation?.outcome ?? analysis.result).status),
      }));
  }

  /** Analyses the page with one contract. Returns undefined if the page is neither open nor readable. */
  withContract(contract: ContractText | undefined, uri: string): WorkspacePage | undefined {
    const [path, open] = [pathOfUri(uri), this.documents.at(uri)];
    const { expected, stamp: expectationStamp } = this.expectedOf(contract?.owner(), path);
    const known = checkContextOf({ checkContext: expected.checkContext });
    const readStart = (): Input => open?.text.getText() ?? attempt(() => readUpTo(path!, 2 * FORMAT_SAMPLE + 4)) ?? '';
    const contractOrDefault =
      contract?.contract ?? defaultContractFor(formatOfPage({ name: uri, input: readStart(), checkContext: known }));
    const jobContract = withFixtureChoice(contractOrDefault, known);
    const checkContext = { ...known, ...jobChoiceOf(jobContract) };
    const key = `${keyOfUri(uri)}\n${contract?.uri}`;
    const saved = path ? this.savedBytes(key, path, jobContract, checkContext) : undefined;
    if (!open && !saved) return undefined;
    const isUnchecked = contract !== undefined && !contract.contract;
    const minute = checkContext.now.slice(0, 16);
    const stamp = [
      open?.revision,
      path && stampOf(path),
      expectationStamp,
      jobContract.sha256,
      isUnchecked,
      minute,
    ].join();
    const page = this.analysed.get(key, stamp, () => {
      const { input, ...decoding } =
        open && saved ? chooseInput(open, saved) : { input: saved?.bytes ?? open!.text.getText() };
      const analysis = analyse(input, jobContract, { ...checkContext, mapped: open !== undefined });
      const isOpenText = open && (analysis.source ?? open.text.getText()) === open.text.getText();
      const text = isOpenText ? open.text : TextDocument.create(uri, 'html', 0, analysis.source ?? '');
      return {
        ...decoding,
        ...expected,
        uri: open?.uri ?? uri,
        name: basename(keyOfUri(uri)),
        isUnchecked,
        isLost: expected.expectation !== undefined && isGone(uri),
        analysis,
        text,
        checkContext,
      };
    });
    return { ...page, contract, run: lazy(() => this.replays.of(jobContract, path, page)) };
  }

  forget(uri: string): void {
    for (const cache of [this.analysed, this.saved]) cache.forget(`${keyOfUri(uri)}\n`);
  }

  private expectedOf(
    owner: FixtureOwner | undefined,
    page: string | undefined,
  ): { expected: ExpectationState; stamp: string } {
    if (!owner || !page) return { expected: {}, stamp: '' };
    const path = expectationPath(owner, page);
    const stamp = [path, recordingIndexOf(firstPageOf(page) ?? page)].map(stampOf).join();
    return { expected: this.expectations.get(path, stamp, () => readExpected(path, page)), stamp };
  }

  private savedBytes(
    key: string,
    path: string,
    { config }: Contract,
    { contentType }: CheckContext,
  ): SavedBytes | undefined {
    return this.saved.get(key, JSON.stringify([stampOf(path), config.input, contentType]), () => {
      try {
        return new SavedBytes(readUpTo(path, config.input.maxBytes), config.input, contentType);
      } catch {
        return undefined;
      }
    });
  }
}

function readExpected(path: string, page: string): ExpectationState {
  try {
    const expectation = readExpectation(path);
    return { expectation, checkContext: knownContextOf({ path: page }, expectation) };
  } catch (error) {
    if (error instanceof UserError) return { damage: error.message };
    throw error;
  }
}
