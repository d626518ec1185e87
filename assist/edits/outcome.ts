// Checking a page again under a changed contract, without repeating what the change cannot reach.
import { analyse, type Analysis } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import { topLists } from '../../core/contract/plan';
import type { Config } from '../../core/contract/schema';
import { type Links, linksOf } from '../../core/fields/links';
import { topListsIn, type Trace } from '../../core/fields/trace';
import { Refusal } from '../../core/refusal';
import { type Finding, type Status, strictly } from '../../core/result';
import { PageText } from '../../core/text/page-text';
import { parsesWithScripting } from '../../core/text/rules';
import { type Gathered, judge } from '../../core/verdict/judge';
import type { CheckedPage } from '../pages';

/** What a trial needs of an analysis. */
export interface Outcome {
  result: { status: Status; findings: Finding[] };
  page?: PageText;
  trace?: Trace[];
  links?: Pick<Links, 'next'>;
}

/**
 * The verdict on a page under `changed`, reusing its tree and text where they stay the same.
 * `input` is not looked at.
 */
export function reanalyse({ analysis, given }: CheckedPage, old: Contract, changed: Contract): Outcome {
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
    const isSameText = isSameJson(config.text, old.config.text);
    const page = isSameText ? analysis.page : new PageText(document, config.text, url);
    const kept = page.text ? untouchedTraces(analysis, old.config, config) : [];
    const rest = { ...config, fields: config.fields.filter(({ name }) => !kept.some((field) => field.name === name)) };
    const gathered: Gathered = { findings, trace };
    const pageNumber = config.next && given.pageNumber;
    const status = judge(page, rest, { now: given.now, hasReplacements, pageNumber }, gathered);
    const links = config.next && linksOf(rest, gathered, pageNumber ?? 1, analysis.result.meta.encoding!);
    const hasRecords = topListsIn(kept).some(({ state }) => state === 'ok');
    const verdict = { status: status === 'empty' && hasRecords ? 'ok' : status, findings };
    return { result: config.strict ? strictly(verdict) : verdict, page, trace: [...kept, ...trace], links };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { result: { status: error.status, findings: [...findings, error.finding] } };
  }
}

/** The fields that were read without a finding, and that the change cannot reach. Reading them is most of the work. */
function untouchedTraces({ trace = [], result }: Analysis, old: Config, changed: Config): Trace[] {
  const reach = ({ text, empty }: Config): unknown => [text.skip, text.keep, text.blocks, text.inline, empty];
  if (result.status === 'error-page' || !isSameJson(reach(old), reach(changed))) return [];
  // A list's `count` reads another field, and its `min` depends on `next`.
  if (changed.next || topLists(changed.fields).some(({ total }) => total)) return [];
  return trace.filter(({ name, state }, index) => {
    const field = old.fields[index]!;
    const now = changed.fields.find((each) => each.name === name);
    return (
      state === 'ok' && isSameJson(field, now) && !result.findings.some(({ rule }) => rule?.startsWith(field.rule))
    );
  });
}

function isSameJson(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
