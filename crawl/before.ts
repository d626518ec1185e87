// The pages that come before a run's first: those of `request.before`, and the one with the form of `request.submit`.
import { type Contract, defaultContract } from '../core/contract/contract';
import { isWithin } from '../core/contract/rule-path';
import { finding, withoutData } from '../core/findings/findings';
import { contentOf, type Fields, type Finding, type Result } from '../core/result';
import { passes } from '../core/status';
import { REDACTED } from '../core/url';
import type { RunPage } from './page';

/** The variables that `before` gives: as they may be shown and stored, and as requests need them. */
export interface Learned {
  shown: Fields;
  real: Fields;
}

/** For a page that is only there for its form. It is HTML whatever the answer is, and no rule for the answer holds. */
export function formContractOf(contract: Contract): Contract {
  const { config } = contract;
  const plain = defaultContract().config;
  const isHtml = config.input.format === 'html' && config.input.convert === undefined;
  const { vars, request, parser } = config;
  return {
    ...contract,
    sha256: `${contract.sha256} form`,
    config: { ...plain, vars, request, parser, ...(isHtml && { input: config.input }) },
    warnings: [],
  };
}

/**
 * A `before` page whose secret fields count as read. Its placeholders need not fit those fields' patterns and types,
 * and its text is in no result, so that hiding a secret there falsifies nothing.
 */
export function withSecretsAsRead(page: RunPage): RunPage {
  const { analysis, hidden = [] } = page;
  const isCausedByHiding = ({ code, rule }: Finding): boolean =>
    code === 'secret-hidden' ||
    (code === 'secret-in-value' && rule === undefined) ||
    hidden.some((name) => isWithin(rule, `fields.${name}`));
  const { status, retryable, meta } = analysis.result;
  const findings = analysis.result.findings.filter((found) => !isCausedByHiding(found));
  if (findings.some(({ severity }) => severity === 'error'))
    return { ...page, analysis: { ...analysis, result: { ...analysis.result, findings } } };
  const { text, fields } = contentOf(analysis.result);
  const placeholders = Object.fromEntries(hidden.map((name) => [name, `${REDACTED}_${name}_`]));
  const result: Result = {
    status: passes(status) ? status : 'ok',
    retryable,
    text,
    fields: { ...fields, ...placeholders },
    findings,
    meta,
  };
  return { ...page, analysis: { ...analysis, result } };
}

/** A page on which these secret fields fail. Their values may still stand in it, so it is neither quoted nor kept. */
export function withheld(page: RunPage, unread: readonly string[]): RunPage {
  const { status, retryable, meta, findings: all } = page.analysis.result;
  const findings = all.map(({ range: _range, ...found }): Finding => {
    const name = unread.find((each) => isWithin(found.rule, `fields.${each}`));
    if (name === undefined) return found;
    return withoutData(finding('secret-not-read', { code: found.code }, { rule: found.rule, path: name }));
  });
  const result = { status, retryable, findings, meta };
  return { ...page, bytes: undefined, analysis: { result, findings, links: { followed: [], lists: [] } } };
}

/** `fields` are those of the contract's whole run. What its first page alone gave has its secrets back in `real`. */
export function learnedFrom(fields: Fields, { analysis, original }: RunPage): Learned {
  const [redacted, real] = [analysis, original?.analysis ?? analysis].map(({ result }) => contentOf(result).fields);
  const own = Object.entries(real!).filter(
    ([name]) => JSON.stringify(redacted![name]) === JSON.stringify(fields[name]),
  );
  return { shown: fields, real: { ...fields, ...Object.fromEntries(own) } };
}
