// The last word on a repair. It compares what came out of both pages, and trusts nothing that the search concluded.
import type { Analysis } from '../../core/analyse';
import { allFields, attributesReadBy, selectorsOf, type ValuePlan } from '../../core/contract/plan';
import type { Config } from '../../core/contract/schema';
import { startTagOf } from '../../core/parse/tree';
import { usesPosition } from '../infer/selector';
import { errorsOf, passes } from '../../core/result';
import { quote } from '../../core/wording';
import { allTraces } from '../pages';
import { alignPages, type Side } from './alignment';
import { overlap, tagPathOf } from './likeness';
import { overlapping, rangesOf } from './sites';

/** Each says that something may be missing from the output. */
const LOSS_WARNINGS = /^(?:unmatched-sibling|unclosed-skip|self-closing-ignored|missing-column)$/;

/** Why `after` cannot be trusted to give what `before` gave, if there is a reason. */
export function doubtAbout(before: Analysis, after: Analysis, config: Config): string | undefined {
  const { status, findings } = after.result;
  if (!passes(status)) return `The page would still fail. ${errorsOf(after.result)[0]!.message}`;
  if (status !== before.result.status) return `The page would count as ${status}.`;
  const known = new Set(before.result.findings.map(({ code, rule }) => `${code} ${rule}`));
  const warning = findings.find(({ code, rule }) => LOSS_WARNINGS.test(code) && !known.has(`${code} ${rule}`));
  if (warning) return `Something may be left out. ${warning.message}`;

  const old = alignPages(before.page!, after.page!, config);
  if (before.page!.text !== after.page!.text) {
    const [wasIn, isIn] = [old.leaves.extracted(), old.other.leaves.extracted()];
    const index = wasIn.findIndex((value, at) => old.isSame[at] && value !== isIn[old.partners[at]!]);
    if (index >= 0) return `The text would ${wasIn[index] ? 'lose' : 'gain'} ${quote(old.leaves.all[index]!.key, 40)}.`;
  }
  const doubled = allFields(config.fields).find(({ rule }) => nestedCount(after, rule) > nestedCount(before, rule));
  if (doubled) return `${quote(doubled.name)} would read some content twice.`;
  const values = allFields(config.fields).filter((field) => field.kind === 'value');
  return values.map((field) => doubtAboutField(field, before, after, old)).find(Boolean);
}

function doubtAboutField(field: ValuePlan, before: Analysis, after: Analysis, old: Side): string | undefined {
  const { name, rule, parent } = field;
  const [oldValues, values] = [valuesOf(before, rule), valuesOf(after, rule)];
  if (oldValues.join('\n') === values.join('\n')) return undefined;
  const differs = `${quote(name)} would give ${values[0] ?? 'nothing'} where it gave ${oldValues[0] ?? 'nothing'}.`;
  if (values.length === 0 && oldValues.length > 2) return differs;
  if (selectorsOf(field).some(({ value }) => usesPosition(value)) && overlap(oldValues, values) < 0.5)
    return `${differs} It goes by position.`;

  const [wasRead, isRead] = [leavesRead(old, before, field), leavesRead(old.other, after, field)];
  const stray = [...isRead].find((at) => old.other.isUnique[at] && !wasRead.has(old.other.partners[at]!));
  if (stray !== undefined && !parent && !field.many) return differs;
  if (stray !== undefined) return `${quote(name)} would read ${shown(old.other, stray)}, which it did not before.`;
  const missed = [...wasRead].find((at) => old.isUnique[at] && !isRead.has(old.partners[at]!));
  if (missed === undefined) return undefined;
  // One value from the top of a list moves on when an entry of the same kind comes in above it.
  const pathOf = (side: Side, at: number): string => tagPathOf(side.leaves.holderOf(at));
  const isNewer = [...isRead].some((at) => pathOf(old.other, at) === pathOf(old.other, old.partners[missed]!));
  return !parent && field.pick && isNewer
    ? undefined
    : `${quote(name)} would miss ${shown(old, missed)}, which is still there.`;
}

/** How many of a field's records or values lie inside another. Those of cells that span rows are just repeated. */
function nestedCount(analysis: Analysis, rule: string): number {
  const ranges = rangesOf(analysis, rule).toSorted((a, b) => a.start - b.start);
  return ranges.filter(
    ({ start }, index) => index > 0 && start > ranges[index - 1]!.start && start < ranges[index - 1]!.end,
  ).length;
}

function valuesOf({ trace }: Analysis, rule: string): string[] {
  return allTraces(trace).flatMap((other) =>
    other.rule === rule && other.kind === 'value'
      ? other.items.map(({ value }) => (typeof value === 'string' ? quote(value, 200) : JSON.stringify(value)))
      : [],
  );
}

function leavesRead({ leaves: { all } }: Side, analysis: Analysis, field: ValuePlan): Set<number> {
  const attributes = attributesReadBy(field);
  const kind = attributes.length === 0 ? 'text' : 'element';
  const indexes = [...all.keys()].filter((at) => {
    const { node, key } = all[at]!;
    return (
      node.kind === kind && (node.kind === 'text' || attributes.some((name) => key === `@${node.attribute(name)}`))
    );
  });
  const rangeAt = (at: number): { start: number; end: number } => {
    const { node } = all[at]!;
    return node.kind === 'text' ? node : startTagOf(node);
  };
  return new Set(overlapping(indexes, rangeAt, rangesOf(analysis, field.rule)).keys());
}

function shown({ leaves }: Side, index: number): string {
  return quote(leaves.all[index]!.key.replace(/^@/, ''), 40);
}
