// Reads a group: one object, whose fields are searched inside the group's element if the group has one.
import { siblingNamesReadBy } from '../contract/field-expressions';
import type { FieldPlan, GroupPlan } from '../contract/plan';
import { absenceExplainer } from './absence';
import { readFirstAlternative } from './alternatives';
import type { Extraction } from './extraction';
import { type FieldProblem, fieldProblem, type Lookup, mapGroups, mergeLookups, applyPick } from './lookup';
import { narrowScopes } from './places';
import { elementScope, pageScope, pathIn, type ReadField, type Scope } from './scope';
import type { RecordsTrace, RecordTrace, Trace } from './trace';

/** Returns the group's trace in each scope. */
export function readGroups(
  extraction: Extraction,
  group: GroupPlan,
  scopes: readonly Scope[],
  read: ReadField,
): RecordsTrace[] {
  const { name, rule, fields, isOptional } = group;
  const places = narrowScopes(extraction, group, scopes);
  const areas = places.map(({ found }) => found);
  const lookups = mapGroups(areas, (all) => findElements(extraction, group, all)).map(mergeLookups);
  const paths = scopes.map((scope) => pathIn(scope, name));
  const pickedScopes = lookups.map(({ found }) => applyPick(found, group.pick));
  const groupScopes = pickedScopes.map((found, index) =>
    found.length === 1 ? [{ ...found[0]!, path: paths[index]! }] : [],
  );
  const fork = extraction.fork();
  const records = mapGroups(groupScopes, (all) => readRecords(fork, fields, all, read));
  const isOmitted = (index: number): boolean => {
    const [[record], [scope]] = [records[index]!, groupScopes[index]!];
    if (!isOptional || !record || !scope || record.fields.some(({ isFound }) => isFound)) return false;
    // If the group has its own element and that element contains text, the group is present.
    const hasOwnElement = pickedScopes[index]![0] !== scopes[index];
    return !hasOwnElement || (!scope.isLine && !extraction.page.lineOf(scope.own[0]!));
  };
  const omittedPaths = new Set(paths.filter((_, index) => isOmitted(index)));
  extraction.adopt(fork, omittedPaths);
  const columns = fields.map((field) => field.name);
  const explainAbsence = absenceExplainer(extraction, group);

  return paths.map((path, index): RecordsTrace => {
    const own = omittedPaths.has(path) ? [] : records[index]!;
    const trace: RecordsTrace = { kind: 'group', name, rule, path, state: 'ok', isFound: false, columns, records: own };
    const problem = places[index]!.failure ?? ambiguityProblem(pickedScopes[index]!);
    if (problem)
      return {
        ...trace,
        state: 'failed',
        isFound: pickedScopes[index]!.length > 1,
        ...extraction.fail(group, path, problem),
      };
    if (own[0]) return { ...trace, isFound: own[0].fields.some(({ isFound }) => isFound) };
    if (isOptional) return { ...trace, state: 'absent' };
    const { reason, range } = explainAbsence(scopes[index]!, areas[index]![0]);
    const missing = fieldProblem('missing-field', { expected: 'group', reason }, range);
    return { ...trace, state: 'missing', ...extraction.fail(group, path, missing) };
  });
}

/** Reads the fields of each record of a list, or of each group. */
export function readRecords(
  extraction: Extraction,
  fields: readonly FieldPlan[],
  records: readonly Scope[],
  read: ReadField,
): RecordTrace[] {
  if (records.length === 0) return [];
  const scopes = fields.some((field) => siblingNamesReadBy(field).length > 0)
    ? records.map((record) => ({ ...record, earlier: [] as Trace[] }))
    : undefined;
  const columns = fields.map((field) => {
    const column = read(extraction, field, scopes ?? records);
    scopes?.forEach(({ earlier }, index) => earlier.push(column[index]!));
    return column;
  });
  return records.map(({ range }, index) => ({ range, fields: columns.map((column) => column[index]!) }));
}

/** A scope with the fields read so far in its record, which the expressions of later fields can use. */
export interface RecordScope extends Scope {
  earlier?: readonly Trace[];
}

/** Reads the next top-level field, and appends its trace to `extraction.top`. */
export function readTopField(extraction: Extraction, field: FieldPlan, read: ReadField): Trace {
  const scope: RecordScope = { ...pageScope(extraction), earlier: extraction.top };
  const trace = read(extraction, field, [scope])[0]!;
  extraction.top.push(trace);
  return trace;
}

function findElements(extraction: Extraction, group: GroupPlan, areas: readonly Scope[]): Lookup<Scope>[] {
  const { select } = group.source;
  if (select.length === 0) return areas.map((area) => ({ found: [area] }));
  return readFirstAlternative(extraction, group, select, areas, (groups) =>
    groups.map((elements) => ({ found: elements.map((element) => elementScope(element)) })),
  );
}

function ambiguityProblem(matches: readonly Scope[]): FieldProblem | undefined {
  return matches[1] && fieldProblem('ambiguous-field', { groupElements: matches.length }, matches[1].anchor);
}
