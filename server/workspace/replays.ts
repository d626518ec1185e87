// Replays a page's whole run from its recording, with the contracts' current text in the editor.
import { analyse, type Analysis, type CheckContext } from '../../core/analyse';
import { type Contract, hasLinks } from '../../core/contract/contract';
import type { Link } from '../../core/fields/links';
import { countWhile } from '../../core/range';
import type { Finding, Result } from '../../core/result';
import { UserError } from '../../core/errors';
import { pageOfFinding } from '../../crawl/crawl';
import type { WantedPage } from '../../crawl/page';
import {
  firstPageOf,
  readRecording,
  type RecordedPage,
  type Recording,
  recordingIndexOf,
} from '../../project/recording';
import { replay } from '../../project/replay';
import type { Positions } from '../lsp';
import { uriOf } from '../uris';
import { Cache, stampOf } from './cache';
import type { Contracts, ContractText } from './contracts';
import type { Documents } from './documents';

/** The capacity in characters of extracted text. Most trees and sources are not cached, so a thousand pages fit. */
const CACHE_CAPACITY = 16_000_000;
const ENTRY_WEIGHT = 2000;
/** The extra weight per source character for a page whose tree is cached. */
const TREE_WEIGHT = 5;

/** A recorded page that the run has read. */
export interface LinkedPage {
  uri: string;
  analysis: Analysis;
  text: Positions;
}

export interface ReplayedRun {
  result: Result;
  /** Returns the page behind a link, or undefined if the run did not reach it. */
  pageAt(link: Link, contract: Contract): LinkedPage | undefined;
  /** Returns the next page of the list that this page belongs to. */
  pageAfter(analysis: Analysis): LinkedPage | undefined;
  /**
   * Returns a finding's page and contract, or undefined for the first page. `page` is undefined if the recording lacks
   * it.
   */
  placeOf(finding: Finding): { page?: LinkedPage; contract?: ContractText } | undefined;
  /** Why the recording cannot be read. */
  damage?: string;
}

export class Replays {
  private readonly recordings = new Cache<Recording | undefined>(20);
  private readonly pages = new Cache<LinkedPage>(
    CACHE_CAPACITY,
    ({ analysis: { result, source = '' } }) =>
      ((result.partial ?? result).text?.length ?? 0) + source.length * TREE_WEIGHT + ENTRY_WEIGHT,
  );

  constructor(
    private readonly documents: Documents,
    private readonly contracts: Contracts,
    private readonly stopIfCancelled: () => void,
  ) {}

  of(
    contract: Contract,
    path: string | undefined,
    first: { analysis: Analysis; checkContext: CheckContext },
  ): ReplayedRun {
    const singlePageRun = {
      result: first.analysis.result,
      pageAt: () => undefined,
      pageAfter: () => undefined,
      placeOf: () => undefined,
    };
    // A page inside a recording is shown alone. Its links are followed only in the run of the recording's first page.
    if (!hasLinks(contract) || (path && firstPageOf(path))) return singlePageRun;
    try {
      const recording = path
        ? this.recordings.get(path, stampOf(recordingIndexOf(path)), () => readRecording(path))
        : undefined;
      const byLink = new Map<string, LinkedPage>();
      const byAnalysis = new Map<Analysis, LinkedPage>();
      /** Maps each path in the result to the last page that was read for it. */
      const latest = new Map<string, Analysis>();
      const successors = new Map<Analysis, LinkedPage | undefined>();
      const run = replay(contract, first, recording, {
        analyseRecorded: (recorded, wanted, checkContext) => {
          const page = this.read(recorded, wanted, checkContext);
          byLink.set(`${wanted.contract.sha256} ${wanted.request.url}`, page);
          byAnalysis.set(page.analysis, page);
          return { analysis: page.analysis };
        },
        onPage: ({ page: { analysis }, isFirst, path: place }) => {
          const own = isFirst ? first.analysis : analysis;
          const earlier = latest.get(place);
          if (earlier && earlier !== own) successors.set(earlier, byAnalysis.get(own));
          latest.set(place, own);
        },
      });
      return {
        result: run.result,
        pageAt: ({ address }, { sha256 }) => byLink.get(`${sha256} ${address}`),
        pageAfter: (analysis) => successors.get(analysis),
        placeOf: (finding) => {
          const runPage = pageOfFinding(run, finding);
          if (runPage === run.first) return undefined;
          return {
            page: byAnalysis.get(runPage.analysis),
            contract: runPage.file && this.contracts.at(uriOf(runPage.file.path)),
          };
        },
      };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { ...singlePageRun, result: replay(contract, first, undefined).result, damage: error.message };
    }
  }

  private read(
    { path, read }: RecordedPage,
    { contract, hasForm }: WantedPage,
    checkContext: CheckContext,
  ): LinkedPage {
    const uri = uriOf(path!);
    const open = this.documents.at(uri);
    const edited = open?.isEdited ? open : undefined;
    const stamp = JSON.stringify([edited?.revision ?? stampOf(path!), checkContext, contract.config.vars]);
    return this.pages.get(`${path}\n${contract.sha256}`, stamp, () => {
      this.stopIfCancelled();
      const {
        result,
        findings,
        trace,
        links,
        page,
        source = '',
      } = analyse(edited?.text.getText() ?? read(), contract, checkContext);
      // Clone the data, because in V8 a substring keeps the whole page's source in memory.
      const cloned = structuredClone({ result, findings, trace, links });
      // The crawl needs the page's tree to find a form or a pager.
      const needsTree = hasForm || (contract.config.next?.submit ?? contract.config.next?.header) !== undefined;
      return { uri, analysis: needsTree ? { ...cloned, page, source } : cloned, text: positionsIn(source) };
    });
  }
}

function positionsIn(source: string): Positions {
  const starts = Uint32Array.from([
    0,
    ...Array.from(source.matchAll(/\r\n?|\n/g), ({ 0: end, index }) => index + end.length),
  ]);
  return positionsFromLineStarts(starts);
}

/** This is a separate function so that its closure does not keep the source in memory. */
function positionsFromLineStarts(starts: ArrayLike<number>): Positions {
  return {
    positionAt(offset) {
      const line = countWhile(starts, (start) => start <= offset) - 1;
      return { line, character: offset - starts[line]! };
    },
  };
}
