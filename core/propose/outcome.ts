import { analyse } from '../analyse';
import type { Contract } from '../contract/contract';
import type { Trace } from '../fields/trace';
import { Refusal } from '../refusal';
import type { Finding, Status } from '../result';
import { PageText } from '../text/page-text';
import { parsesWithScripting } from '../text/rules';
import { judge } from '../verdict/judge';
import type { Sample } from './proposal';

/** What a trial needs of an analysis. */
export interface Outcome {
  result: { status: Status; findings: Finding[] };
  page?: PageText;
  trace?: Trace[];
}

/** The verdict on a sample under `changed`, reusing its tree and text where they stay the same. `input` is not looked at. */
export function outcomeOf({ analysis, given }: Sample, old: Contract, changed: Contract): Outcome {
  const { config } = changed;
  if (!analysis.page) return analysis;
  const { document, url } = analysis.page;
  if (config.url !== old.config.url || parsesWithScripting(config.text) !== parsesWithScripting(old.config.text)) {
    return analyse(document.source, changed, given);
  }
  const hasReplacements = analysis.result.findings.some(({ code }) => code === 'decode-replaced');
  const findings: Finding[] = [];
  const trace: Trace[] = [];
  try {
    const isSameText = JSON.stringify(config.text) === JSON.stringify(old.config.text);
    const page = isSameText ? analysis.page : new PageText(document, config.text, url);
    const status = judge(page, config, { now: given.now, hasReplacements }, { findings, trace });
    return { result: { status, findings }, page, trace };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { result: { status: error.status, findings: [...findings, error.finding] } };
  }
}
