import { analyse, type AnalyseOptions, type Analysis, refusedResult } from '../core/analyse';
import type { Contract } from '../core/contract/contract';
import { Refusal } from '../core/refusal';
import { readPage } from '../project/read-page';

/** Reads and analyses a PAGE argument. A page that cannot be read is a result like any other. */
export async function analysePage(page: string, contract: Contract, options: AnalyseOptions): Promise<Analysis> {
  let analysis: Analysis;
  try {
    const { bytes, given } = await readPage(page, contract.config.input);
    analysis = analyse(bytes, contract, { ...options, ...given });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    analysis = { result: refusedResult(error, contract, options.now) };
  }
  const { status, retryable, ...rest } = analysis.result;
  return { ...analysis, result: { status, retryable, page, ...rest } };
}
