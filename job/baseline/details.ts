// Reuses the baseline's values for followed pages ("details") that a run failed to read, or does not need to read.
import { isDeepStrictEqual } from 'node:util';
import type { Contract } from '../../core/contract/contract';
import { definitionsOf, type FieldPlan, fieldsIn, followsAmong } from '../../core/contract/plan';
import { resultFields } from '../../core/contract/result-fields';
import { parsePath } from '../../core/contract/rule-path';
import { computeDeferred } from '../../core/fields/deferred';
import { errorsOf, type Fields, type FieldValue } from '../../core/result';
import type { EarlierRun } from '../../crawl/crawl';
import { asRecords, isRecord, keyNamesOf, valueIn } from '../flat-fields';
import { identityOf, pairByIdentity } from './changes';
import type { Evidence } from './evidence';
import type { Baseline } from './file';
import { contractShapeOf } from './shape';

/** The names and indices that lead to a value in a result. */
type Steps = readonly (string | number)[];

/** An object of fields in this run, with the corresponding object in the baseline if there is one. */
interface FieldsInRun {
  values: Fields;
  steps: Steps;
  earlier?: { values: Fields; steps: Steps };
}

interface Visitor {
  /** Called for each followed link. `put` replaces the detail's value. */
  onDetail(detail: {
    steps: Steps;
    address: string;
    value: FieldValue;
    earlier?: FieldsInRun['earlier'];
    put: (value: FieldValue) => void;
  }): void;
  /**
   * Called for each field that is computed from followed pages. `owner` is the path of the enclosing record or page.
   */
  onComputed?(holder: FieldsInRun, name: string, owner: Steps): void;
}

/**
 * Returns a lookup of the baseline's details by field path and URL. Returns undefined if the contract's fields were
 * edited, because the same pages may now yield other values.
 */
export function knownDetailsIn(baseline: Baseline, contract: Contract): EarlierRun['detailAt'] | undefined {
  const shape = contractShapeOf({ ...contract.config, fields: resultFields(contract) });
  const { rules: _rules, ...stored } = baseline.shape ?? {};
  if (!isDeepStrictEqual(stored, shape)) return undefined;
  const keyOf = (steps: Steps, address: string): string =>
    JSON.stringify([steps.filter((step) => typeof step === 'string'), address.split('#', 1)[0]]);
  const failed = pathsWithAncestors(baseline.failedDetails ?? []);
  const details = new Map<string, Fields>();
  walk(contract, contract.config.fields, { values: baseline.fields, steps: [] }, [], {
    onDetail({ steps, address, value }) {
      if (isRecord(value) && !failed.has(JSON.stringify(steps))) details.set(keyOf(steps, address), value);
    },
  });
  return (path, address) => structuredClone(details.get(keyOf(parsePath(path), address)));
}

export interface RestoredDetails {
  /**
   * The run's fields, with the last good value in place of each failed detail. Computed fields that depend on such a
   * detail are computed again, or keep their last value if that fails.
   */
  fields: Fields;
  /** `fields` without the records whose detail has never been read. Their nulls must not count as a loss. */
  counted: Fields;
  /** The baseline's `written` evidence for the reused details, keyed by their paths in this run. */
  written: NonNullable<Evidence['written']>;
}

export function withLastGoodDetails(
  previous: Baseline | undefined,
  current: Baseline,
  failedPaths: readonly string[],
  contract: Contract,
): RestoredDetails {
  const fields = structuredClone(current.fields);
  const failed = new Set(failedPaths.map((path) => JSON.stringify(parsePath(path))));
  const affected = pathsWithAncestors(failedPaths);
  /** The records whose failed detail has no earlier value. */
  const neverRead = new Set<string>();
  /** Maps each reused detail's path in the baseline to its path in this run. */
  const moves = new Map<string, string>();
  const earlier = previous && { values: previous.fields, steps: [] };
  walk(contract, contract.config.fields, { values: fields, steps: [], earlier }, [], {
    onDetail({ steps, earlier: lastGood, put }) {
      if (!failed.has(JSON.stringify(steps))) return;
      put(lastGood ? structuredClone(lastGood.values) : null);
      if (lastGood) moves.set(pathOf(lastGood.steps), pathOf(steps));
      else neverRead.add(pathOf(steps.slice(0, steps.findLastIndex((step) => typeof step === 'number') + 1)));
    },
    onComputed(holder, name, owner) {
      if (holder.earlier && affected.has(JSON.stringify(owner)))
        holder.values[name] = valueIn(holder.earlier.values, name);
    },
  });
  const written = Object.entries(previous?.evidence?.written ?? {}).flatMap(([path, entry]) => {
    const from = [...path.matchAll(/\./g)].map(({ index }) => path.slice(0, index)).find((outer) => moves.has(outer));
    return from === undefined ? [] : [[moves.get(from) + path.slice(from.length), entry] as const];
  });
  const withComputedFields = (all: Fields): Fields | undefined => {
    const copy = structuredClone(all);
    const findings = computeDeferred(contract.config, copy, { now: current.since, url: current.url });
    return errorsOf({ findings }).length === 0 ? copy : undefined;
  };
  const countedIn = (all: Fields): Fields => withoutRecords(all, neverRead, []) as Fields;
  const whole = withComputedFields(fields);
  // If a missing detail breaks a computed field, compute the field from the other records, so that one page that always
  // fails does not block it forever.
  const fromOthers = whole ? undefined : withComputedFields(countedIn(fields));
  for (const { name, waitsFor } of contract.config.fields)
    if (fromOthers && waitsFor === 'follow') fields[name] = valueIn(fromOthers, name);
  return {
    fields: whole ?? fields,
    counted: countedIn(whole ?? fields),
    written: Object.fromEntries(written),
  };
}

/** Returns the baseline's records that were announced without their detail, because its page could not be read. */
export function recordsAwaitingDetails({ fields, failedDetails = [] }: Baseline): Set<FieldValue | undefined> {
  const records = failedDetails.map(parsePath).flatMap((steps) => {
    const values = valuesAlong(fields, steps);
    return values.at(-1) === null ? [values.find((_, index) => typeof steps[index] === 'number')] : [];
  });
  return new Set(records);
}

function walk(
  contract: Contract,
  fields: readonly FieldPlan[],
  holder: FieldsInRun,
  owner: Steps,
  visitor: Visitor,
): void {
  for (const field of fields) {
    const { name } = field;
    const [follow] = definitionsOf(field).flatMap((each) => (each.kind === 'value' && each.follow) || []);
    const [value, former] = [
      valueIn(holder.values, name),
      holder.earlier ? valueIn(holder.earlier.values, name) : null,
    ];
    const stepsAt = (index?: number): Steps => [...holder.steps, name, ...(index === undefined ? [] : [index])];
    const earlierAt = (index?: number): FieldsInRun['earlier'] => {
      const values = index === undefined ? former : Array.isArray(former) ? (former[index] ?? null) : null;
      const steps = [...(holder.earlier?.steps ?? []), name, ...(index === undefined ? [] : [index])];
      return isRecord(values) ? { values, steps } : undefined;
    };
    if (follow) {
      const followedContract = contract.followed?.get(follow.contract.value)?.contract;
      const links = valueIn(holder.values, follow.link);
      const formerLinks = [holder.earlier ? valueIn(holder.earlier.values, follow.link) : null].flat();
      const formerIndices = new Map(formerLinks.map((address, index) => [address, index]));
      const many = Array.isArray(links) && Array.isArray(value) ? value : undefined;
      [links].flat().forEach((address, index) => {
        if (typeof address !== 'string' || !followedContract) return;
        const [steps, own] = many ? [stepsAt(index), many[index] ?? null] : [stepsAt(), value];
        const earlier = earlierAt(many && (formerIndices.get(address) ?? -1));
        const put = (kept: FieldValue): FieldValue => (many ? (many[index] = kept) : (holder.values[name] = kept));
        if (isRecord(own))
          walk(followedContract, followedContract.config.fields, { values: own, steps, earlier }, steps, visitor);
        visitor.onDetail({ steps, address, value: own, earlier, put });
      });
    } else if (field.waitsFor === 'follow' && followsAmong([field]).length === 0) {
      visitor.onComputed?.(holder, name, owner);
    } else if (isRecord(value)) {
      walk(contract, fieldsIn(field), { values: value, steps: stepsAt(), earlier: earlierAt() }, owner, visitor);
    } else if (fieldsIn(field).length > 0) {
      const baselineIndices = baselineIndicesOf(asRecords(former), asRecords(value), field);
      asRecords(value).forEach((values, index) => {
        const record = { values, steps: stepsAt(index), earlier: earlierAt(baselineIndices.get(index) ?? -1) };
        walk(contract, fieldsIn(field), record, record.steps, visitor);
      });
    }
  }
}

/**
 * Maps each record's index to its index in the baseline. Records are paired by the list's key, or else by the links
 * that they follow, or else by the fields that do not depend on followed pages.
 */
function baselineIndicesOf(before: readonly Fields[], after: readonly Fields[], list: FieldPlan): Map<number, number> {
  const fields = fieldsIn(list);
  const links = fields.flatMap(definitionsOf).flatMap((field) => (field.kind === 'value' && field.follow?.link) || []);
  const own = fields.filter((field) => !field.waitsFor && followsAmong([field]).length === 0).map(({ name }) => name);
  const names = [keyNamesOf(list), links].find((each) => each.length > 0) ?? own;
  const { pairs } = pairByIdentity([...before.entries()].toReversed(), [...after.entries()], ([, record]) =>
    identityOf(names.map((name) => valueIn(record, name))),
  );
  return new Map(pairs.map((pair) => [pair.after[0], pair.before[0]]));
}

/** Returns the paths and all their ancestors, each as the JSON of its steps. */
function pathsWithAncestors(paths: readonly string[]): Set<string> {
  const places = paths.map(parsePath).flatMap((steps) => [steps, ...steps.map((_, index) => steps.slice(0, index))]);
  return new Set(places.map((steps) => JSON.stringify(steps)));
}

/** Returns the value reached after each step of a path. */
function valuesAlong(fields: Fields, steps: Steps): (FieldValue | undefined)[] {
  let value: FieldValue | undefined = fields;
  return steps.map((step) => (value = value && typeof value === 'object' ? (value as Fields)[step] : undefined));
}

/** Formats a path as the evidence stores it, such as `cases[2].detail`. */
function pathOf(steps: Steps): string {
  return steps.map((step, index) => (typeof step === 'number' ? `[${step}]` : index > 0 ? `.${step}` : step)).join('');
}

function withoutRecords(value: FieldValue, records: ReadonlySet<string>, steps: Steps): FieldValue {
  if (Array.isArray(value)) {
    const items = [...value.entries()].filter(([index]) => !records.has(pathOf([...steps, index])));
    return items.map(([index, item]) => withoutRecords(item, records, [...steps, index]));
  }
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, inner]) => [name, withoutRecords(inner, records, [...steps, name])]),
  );
}
