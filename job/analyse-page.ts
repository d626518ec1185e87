import { analyse, type AnalyseOptions, type Analysis, isStrict, refusedResult } from '../core/analyse';
import type { Contract } from '../core/contract/contract';
import { Refusal } from '../core/refusal';
import { asError, withFindings } from '../core/result';
import { isUrl, withoutSecrets } from '../core/url';
import { DownloadFailure } from './download/failure';
import { type PageOptions, readPage } from './read-page';

export interface PageAnalysis extends Analysis {
  /** The page, or what the server sent with an error status. */
  bytes?: Uint8Array;
  contentType?: string;
}

/** Reads and analyses a PAGE argument. A page that cannot be read is a result like any other. */
export async function analysePage(
  page: string,
  contract: Contract,
  options: AnalyseOptions & PageOptions,
): Promise<PageAnalysis> {
  let analysis: PageAnalysis;
  try {
    const { bytes, given, warnings } = await readPage(page, contract.config.input, options);
    analysis = { ...analyse(bytes, contract, { ...options, ...given }), bytes, contentType: given.contentType };
    analysis.result = withFindings(analysis.result, isStrict(contract, options) ? warnings.map(asError) : warnings);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { retryable = false, body } = error instanceof DownloadFailure ? error.details : {};
    analysis = { result: { ...refusedResult(error, contract, options.now), retryable }, bytes: body };
  }
  // What could not be read as a file may be an address without its scheme.
  const isFile = !isUrl(page) && analysis.bytes !== undefined;
  const { status, retryable, ...rest } = analysis.result;
  return { ...analysis, result: { status, retryable, page: isFile ? page : withoutSecrets(page), ...rest } };
}
