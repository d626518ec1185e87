// Validates the expressions in fields. Their names are checked later (expression-names.ts), once the variables are
// known.
import type * as z from 'zod/mini';
import { type ExpressionProblem, parseExpressionCached } from '../expressions/syntax';
import { nearest, quote } from '../wording';
import { waitReasonOf, computeOf, topNamesReadBy, usedFields, usedTopFields } from './field-expressions';
import type { FieldNode } from './field-tree';
import { allFields, definitionsOf, type FieldPlan, type ListPlan, partsOf, topLists } from './plan';

/** Checks a field's `compute` and `where`. An issue's `params.range` is a range within the expression's text. */
export function checkExpression(node: FieldNode): z.core.$ZodIssue[] {
  return (['compute', 'where'] as const).flatMap((key) => {
    const code = node.field[key];
    if (typeof code !== 'string') return [];
    return problemsIn(code, node).map(({ problem: message, range }) => ({
      code: 'custom' as const,
      path: [...node.path, key],
      message,
      params: { range },
    }));
  });
}

function problemsIn(code: string, { children, earlier, top }: FieldNode): ExpressionProblem[] {
  const expression = parseExpressionCached(code);
  if ('problem' in expression) return [expression];
  if ([...earlier(), ...children.map(({ name }) => name)].includes('top')) return [];
  const known = top();
  return expression.names.flatMap(({ name, property, range }) => {
    if (name !== 'top' || property === undefined || known.includes(property)) return [];
    const suggestion = nearest(property, known, String);
    const advice = suggestion
      ? `Did you mean "${suggestion}"?`
      : `It has the top-level fields written before this one: ${known.join(', ') || 'none'}.`;
    return { problem: `"top" has no field ${quote(property)}. ${advice}`, range };
  });
}

interface RuleProblem {
  rule: string;
  message: string;
}

const WAIT_REASONS = { follow: 'a followed page', pages: 'a list of several pages' };

/**
 * Reports invalid uses of fields that are computed after the run (see `waitsFor`). Such a field has no value yet while
 * its page is read, and can no longer read the page when it is computed.
 */
export function deferredFieldProblems(top: readonly FieldPlan[], isPaged: boolean): RuleProblem[] {
  const problems: RuleProblem[] = [];
  const reasonOf = (awaited: FieldPlan['waitsFor']): string | undefined =>
    awaited === 'follow' || (awaited && isPaged) ? WAIT_REASONS[awaited] : undefined;
  const fieldsNamed = (fields: readonly FieldPlan[], names: readonly string[]): FieldPlan[] =>
    fields.filter(({ name }) => names.includes(name));
  const requireAvailable = (
    inputs: readonly FieldPlan[],
    rule: string,
    awaited = (field: FieldPlan) => field.waitsFor,
  ): void => {
    for (const input of inputs) {
      const reason = reasonOf(awaited(input));
      if (reason)
        problems.push({
          rule,
          message: `${quote(input.name)} depends on ${reason}, so it is known only after the run, and cannot be used here.`,
        });
    }
  };
  const checkList = ({ rule, fields, key, order, where, filter, total }: ListPlan): void => {
    requireAvailable(fieldsNamed(fields, key), `${rule}.key`);
    requireAvailable(fieldsNamed(fields, order ? [order.by] : []), `${rule}.order`);
    requireAvailable(
      fieldsNamed(
        fields,
        where.map(({ name }) => name),
      ),
      `${rule}.where`,
    );
    if (filter) {
      const inputs = [...fieldsNamed(fields, usedFields(filter)), ...fieldsNamed(top, usedTopFields(filter))];
      requireAvailable(inputs, filter.rule, (input) => waitReasonOf([input]));
    }
    if (total && fieldsNamed(top, [total.value])[0]?.waitsFor)
      problems.push({
        rule: total.rule,
        message: `${quote(total.value)} is computed from a list. "count" needs the number that the page states.`,
      });
  };
  const visit = (field: FieldPlan, _: number, siblings: readonly FieldPlan[]): void => {
    const reason = reasonOf(field.waitsFor);
    if (reason && field.kind === 'choice' && !field.isByShape)
      problems.push({
        rule: `${field.rule}.either`,
        message: `A definition of "either" cannot read ${reason}. Choose inside the expression.`,
      });
    for (const definition of field.kind === 'choice' && field.isByShape
      ? field.definitions.slice(1).flatMap(definitionsOf)
      : definitionsOf(field)) {
      const [parts, rule] = [partsOf(definition), `${definition.rule}.parts`];
      if (reason && parts[0])
        problems.push({
          rule,
          message: `This field reads ${reason}, so it is computed after the run and cannot have "parts". Make them fields before it.`,
        });
      else if (isPaged && computeOf(definition) && topLists(parts)[0])
        problems.push({
          rule,
          message:
            'A list among "parts" holds only one page\'s records. Make it a field before this one, whose pages are joined first.',
        });
      if (definition.kind === 'value') {
        if (definition.follow)
          requireAvailable(fieldsNamed(siblings, [definition.follow.link]), `${definition.rule}.follow`);
        continue;
      }
      if (reason && allFields(definition.fields).some((each) => each.kind === 'value' && each.follow))
        problems.push({
          rule: `${definition.rule}.fields`,
          message: `This field reads ${reason}, so it is computed after the run and cannot follow links.`,
        });
      if (definition.kind === 'list') checkList(definition);
      definition.fields.forEach(visit);
    }
  };
  top.forEach(visit);
  return problems;
}

/**
 * For a contract with several URLs: reports record fields that read `top` after the run. By then `top` contains the
 * first URL's fields, which are wrong for records from the other URLs.
 */
export function deferredTopProblems(top: readonly FieldPlan[]): RuleProblem[] {
  const lists = topLists(top.filter(({ waitsFor }) => !waitsFor));
  const late = allFields(lists.flatMap(({ fields }) => fields)).filter(({ waitsFor }) => waitsFor);
  return late.flatMap((field) =>
    top
      .filter((input) => topNamesReadBy(field).includes(input.name) && !waitReasonOf([input]))
      .map(({ name }) => ({
        rule: field.rule,
        message: `This field is computed after the run, when "top.${name}" is that of the first address. Give the record a field before it, with "compute: top.${name}", and use that.`,
      })),
  );
}
