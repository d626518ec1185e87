// The findings from comparing a run with its baseline.
import { plural, quote } from '../wording';
import type { FindingTable } from './kind';

/** Whether the finding still needs `--accept` or has been accepted. Unset for a warning that needs no acceptance. */
export interface Acceptance {
  acceptance?: 'needed' | 'given';
}

/** An amount in the baseline and in this run, with the share that was lost and the largest share allowed. */
interface Loss extends Acceptance {
  before: number;
  after: number;
  share: number;
  limit: number;
}

/** A loss in one field. `field` is its path in the result, without indices. */
interface FieldLoss extends Loss {
  field: string;
  /** The total numbers of records. Set if `before` and `after` count the records that have a value. */
  records?: { before: number; after: number };
  /** True if `before` comes from a run earlier than the baseline's, so that the loss built up over several runs. */
  isGradual?: boolean;
}

/** A property of the page that has changed: its current value, and the values known from the baseline. */
export interface TraitChange extends Acceptance {
  subject: string;
  value: string;
  known: string[];
}

function acceptanceAdvice({ acceptance }: Acceptance, whenNeeded = 'If it is real, run once with --accept.'): string {
  if (acceptance === undefined) return '';
  return acceptance === 'given' ? ' It was accepted.' : ` ${whenNeeded}`;
}

function describeLoss(loss: Loss): string {
  const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`;
  return `a loss of ${percent(loss.share)}, where ${percent(loss.limit)} is allowed.${acceptanceAdvice(loss)}`;
}

export const BASELINE_FINDINGS = {
  'record-loss': {
    severity: 'error',
    message: (loss: Loss & { field: string; isBeforeWhere?: boolean }) =>
      `${quote(loss.field)} has ${plural(loss.after, 'record')}${loss.isBeforeWhere ? ' before "where"' : ''}, but had ${loss.before} in the baseline: ${describeLoss(loss)}`,
  },
  'field-loss': {
    severity: 'error',
    message: (loss: FieldLoss) => {
      const { field, before, after, records, isGradual } = loss;
      const amounts = records
        ? `a value in ${after} of ${records.after} records, but had one in ${before} of ${records.before}`
        : `${after === 0 ? 'no values' : plural(after, 'value')}, but had ${before}`;
      return `${quote(field)} has ${amounts} in ${isGradual ? 'an earlier run' : 'the baseline'}: ${describeLoss(loss)}`;
    },
  },
  'text-loss': {
    severity: 'error',
    message: (loss: Loss) =>
      `The text has ${plural(loss.after, 'character')}, but had ${loss.before} in the baseline: ${describeLoss(loss)}`,
  },
  'missing-end': {
    severity: 'doubt',
    message: (change: TraitChange) =>
      `The page seems to be cut off. In the baseline it ended with ${change.known.join(' or ')}, but now it ends with ${change.value}.${acceptanceAdvice(change, 'If it is whole, run once with --accept.')}`,
  },
  'new-redirect': {
    severity: 'doubt',
    message: (change: TraitChange & { target: string }) =>
      `${change.value === 'none' ? 'The address no longer redirects, as it did' : `The address redirects to ${change.target}, which it did not`} in the baseline, so the values may be another page's.${acceptanceAdvice(change, 'If it is the same page, run once with --accept.')}`,
  },
  'new-pager': {
    severity: 'doubt',
    message: (change: TraitChange) =>
      `The page has a pager, which it did not in the baseline, and the contract reads no further page.${acceptanceAdvice(change, 'Add "next" to follow it. If the first page is enough, run once with --accept.')}`,
  },
  'unit-changed': {
    severity: 'doubt',
    message: (change: TraitChange) =>
      `${quote(change.subject)} stands beside ${quote(change.value)}, but stood beside ${change.known.map((sign) => quote(sign)).join(' or ')} in the baseline, so the numbers cannot be compared.${acceptanceAdvice(change, 'To read the currency too, use "type: money". If the change is meant, run once with --accept.')}`,
  },
  'unread-entry': {
    severity: 'doubt',
    message: (change: TraitChange & { text: string }) =>
      `The page has a new entry that looks like a record of ${quote(change.subject)}, but is not read: ${quote(change.text)}, in ${change.value}.${acceptanceAdvice(change, 'Make the list match it. If it is no record, run once with --accept.')}`,
  },
  'unread-record': {
    severity: 'doubt',
    message: (data: Acceptance & { field: string; text: string; count: number }) =>
      `${quote(data.field)} no longer has ${plural(data.count, 'record')} that the page still shows, such as ${quote(data.text)}.${acceptanceAdvice(data, 'Make the list match the new markup. If the removal is real, run once with --accept.')}`,
  },
  'unread-value': {
    severity: 'doubt',
    message: (data: Acceptance & { field: string; text: string; count: number }) =>
      `${quote(data.field)} no longer has ${plural(data.count, 'value')} that the page still shows, such as ${quote(data.text)}.${acceptanceAdvice(data, 'Make the field match the new markup. If the removal is real, run once with --accept.')}`,
  },
  'address-changed': {
    severity: 'error',
    message: (data: Acceptance & { before: string; after: string }) =>
      `The baseline was made from another address: ${data.before}, not ${data.after}. Changes may come from that, and not from the page.${acceptanceAdvice(data, 'Give each page its own baseline. If the page has moved, run once with --accept. If its address changes with every run, name it with a fixed --url.')}`,
  },
  'contract-changed': {
    severity: 'warning',
    message: (data: Acceptance) =>
      `The baseline was made under a different contract, so only what both versions read was compared.${acceptanceAdvice(data, 'To go on with this contract, run once with --accept.')}`,
  },
  'no-shared-record': {
    severity: 'warning',
    message: (data: Acceptance & { field: string }) =>
      `${quote(data.field)} shares no record with the baseline, so records that came and went between the two runs may have been missed. Run more often, or read more pages with "next".${acceptanceAdvice(data, 'To go on, run once with --accept.')}`,
  },
  'incomplete-run': {
    severity: 'error',
    message: () => 'This is only a part of the run, so it cannot be compared with a baseline, nor replace it.',
  },
  overtaken: {
    severity: 'error',
    status: 'transport-failed',
    message: () =>
      'Another run has used the baseline since these pages were read, so they may be out of date. Nothing was announced or saved. Run again.',
  },
} satisfies FindingTable;

/**
 * True if accepting a run clears this finding. The two exceptions are problems with the run itself, not changes in the
 * page.
 */
export function isAcceptable(code: string): boolean {
  return Object.hasOwn(BASELINE_FINDINGS, code) && code !== 'incomplete-run' && code !== 'overtaken';
}
