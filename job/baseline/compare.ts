import type { Contract } from '../../core/contract/contract';
import { contentOf, type Finding, passes, type Result } from '../../core/result';
import { changesBetween } from './changes';
import { lossesBetween } from './drift';
import { baselineOf, readBaseline, saveBaseline } from './file';
import type { BaselineResult } from './types';

export interface Comparison {
  result: BaselineResult;
  /** Only after a passing run. It comes apart, so that the changes can be delivered before they are forgotten. */
  save?: () => void;
}

const OTHER_CONTRACT: Finding = {
  code: 'contract-changed',
  severity: 'warning',
  message: 'The baseline was made under a different contract, so changes may come from that and not from the page.',
};

/** Compares a result with the last good run. Throws a `UserError` if the baseline is damaged, whatever the result. */
export function compareWithBaseline(result: Result, contract: Contract, path: string, accept = false): Comparison {
  const previous = readBaseline(path);
  if (!passes(result.status)) return { result };
  const current = baselineOf(result);
  const { findings: earlier, meta, text, fields, ...head } = result;
  const losses = previous ? lossesBetween(previous, current, result.status, contract.config) : [];
  const advice = accept ? 'It was accepted.' : 'If it is real, run once with --accept.';
  const severity = accept ? 'warning' : 'error';
  const findings: Finding[] = [
    ...losses.map(({ code, message, rule }): Finding => ({ code, severity, message: `${message} ${advice}`, rule })),
    ...(previous && previous.contractSha256 !== contract.sha256 ? [OTHER_CONTRACT] : []),
    ...earlier,
  ];
  if (losses.length > 0 && !accept) {
    return { result: { ...head, status: 'contract-failed', partial: contentOf(result), findings, meta } };
  }
  const changes = changesBetween(previous, current, contract.config.fields);
  return {
    result: { ...head, text, fields, changes, findings, meta },
    save: () => saveBaseline(path, current, previous),
  };
}
