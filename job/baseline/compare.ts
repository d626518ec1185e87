import type { Contract } from '../../core/contract/contract';
import { type Finding, passes, type Result, withFindings } from '../../core/result';
import { withoutSecrets } from '../../core/url';
import { clearLeftoversBeside } from '../../project/write';
import { addressOf, isSameAddress } from './address';
import { changesBetween } from './changes';
import { lossesBetween } from './drift';
import { type Baseline, baselineOf, readBaseline, saveBaseline } from './file';
import type { BaselineResult } from './types';

export interface Comparison {
  result: BaselineResult;
  /** Only after a passing run. It comes apart, so that the changes can be delivered before they are forgotten. */
  save?: () => void;
}

export interface CompareOptions {
  /** Excuses all that the comparison finds, also when strict. */
  accept?: boolean;
  strict?: boolean;
  /** Where the page came from, in place of the result's `page`. */
  url?: string;
}

/** A finding, with what to do if it fails the run. */
type Objection = Finding & { advice: string };

const OTHER_CONTRACT: Objection = {
  code: 'contract-changed',
  severity: 'warning',
  message: 'The baseline was made under a different contract, so changes may come from that and not from the page.',
  advice: 'To go on with this contract, run once with --accept.',
};

/** Compares a result with the last good run. Throws a `UserError` if the baseline is damaged, whatever the result. */
export function compareWithBaseline(
  result: Result,
  contract: Contract,
  path: string,
  { accept = false, strict = false, url }: CompareOptions = {},
): Comparison {
  clearLeftoversBeside([path]);
  const previous = readBaseline(path);
  if (!passes(result.status)) return { result };
  const current = baselineOf(result, addressOf(result, url) ?? previous?.url);
  const objections = previous ? objectionsTo(previous, current, result, contract) : [];
  const judged = withFindings(
    result,
    objections.map((objection) => findingOf(objection, accept, strict || contract.config.strict)),
  );
  if (!passes(judged.status)) return { result: judged };
  const { findings, meta, ...head } = judged;
  return {
    result: { ...head, changes: changesBetween(previous, current, contract.config.fields), findings, meta },
    save: () => saveBaseline(path, current, previous),
  };
}

function objectionsTo(previous: Baseline, current: Baseline, { status }: Result, contract: Contract): Objection[] {
  const advice = 'If it is real, run once with --accept.';
  const losses = lossesBetween(previous, current, status, contract.config);
  return [
    ...(previous.url && current.url ? otherAddress(previous.url, current.url) : []),
    ...losses.map(({ code, ...loss }): Objection => ({ code, severity: 'error', ...loss, advice })),
    ...(previous.contractSha256 === contract.sha256 ? [] : [OTHER_CONTRACT]),
  ];
}

function otherAddress(before: string, after: string): Objection[] {
  if (isSameAddress(before, after)) return [];
  const message = `The baseline was made from another address: ${withoutSecrets(before)}, not ${after}. Changes may come from that, and not from the page.`;
  const advice =
    'Give each page its own baseline. If the page has moved, run once with --accept. If its address changes with every run, name it with a fixed --url.';
  return [{ code: 'address-changed', severity: 'warning', message, advice }];
}

function findingOf({ advice, ...finding }: Objection, accept: boolean, strict: boolean): Finding {
  if (finding.severity === 'warning' && !strict) return finding;
  return accept
    ? { ...finding, severity: 'warning', message: `${finding.message} It was accepted.` }
    : { ...finding, severity: 'error', message: `${finding.message} ${advice}` };
}
