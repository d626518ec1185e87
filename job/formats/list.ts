// One list of a result, as the formats for other programs see it.
import type { Contract } from '../../core/contract/contract';
import { type FieldPlan, fieldsIn } from '../../core/contract/plan';
import { resultFields } from '../../core/contract/result-fields';
import type { FieldValue } from '../../core/result';
import { UserError } from '../../core/user-error';
import { quote } from '../../core/wording';
import { type Compared, comparedOf, listsOf } from '../baseline/compared';
import { isRecord } from '../baseline/file';

/** Throws a `UserError` unless `name` is one of the contract's lists, or it has just one. */
export function chosenList(contract: Contract, name: string | undefined): Compared {
  const lists = listsOf(resultFields(contract));
  const names = lists.map((list) => list.name).join(', ');
  if (!lists[0]) throw new UserError('This format writes a list of records, but the contract has none.');
  if (name === undefined && lists[1])
    throw new UserError(`The contract has several lists. Choose one with --list: ${names}.`);
  const chosen = lists.find((list) => list.name === (name ?? list.name));
  if (!chosen) throw new UserError(`${quote(name!)} is not a list of the contract. Its lists are: ${names}.`);
  return chosen;
}

/** A record's fields, with those of its groups and followed pages under names such as `detail.title`. */
export function columnsOf(list: FieldPlan): Compared[] {
  return comparedOf(fieldsIn(list), () => true);
}

/** Many values are joined, and records are JSON. */
export function textOf(value: FieldValue): string {
  if (value === null) return '';
  if (Array.isArray(value) && !value.some(isRecord)) return value.map(textOf).join('; ');
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}
