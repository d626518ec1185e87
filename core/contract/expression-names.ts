// Checks that every name used in a contract's expressions will have a value at run time.
import { type Expression, unknownNameProblems } from '../expressions/syntax';
import type { Range } from '../range';
import { nearest, quote } from '../wording';
import type { Contract } from './contract-types';
import { fieldExpressions } from './field-expressions';
import { requestExpressions } from './request-plan';
import { formatPath } from './rule-path';
import type { Config } from './schema';
import { declaredVariableNames, beforeFieldNames, variableNames } from './variables';

/** An expression, and the names that it can use in addition to the contract's variables. */
export interface RuleExpression {
  rule: string;
  expression: Expression;
  names: readonly string[];
}

export interface NameProblem {
  rule: string;
  message: string;
  /** A range within the rule's string value. */
  range?: Range;
}

export function expressionsOf(config: Config): RuleExpression[] {
  return [...requestExpressions(config), ...fieldExpressions(config)];
}

export function nameProblems(contract: Contract): NameProblem[] {
  const expressions = expressionsOf(contract.config);
  const variables = variableNames(contract);
  const unknown = expressions.flatMap(({ rule, expression, names }) =>
    unknownNameProblems(expression, [...names, ...variables]).map(({ problem, range }) => ({
      rule,
      message: problem,
      range,
    })),
  );
  return unknown.length > 0 ? unknown : jobProblems(contract, expressions);
}

/** Returns the variables that the expressions need and that only `jobs` defines. */
function jobVariablesIn(contract: Contract, expressions: RuleExpression[]): { name: string; rule: string }[] {
  const provided = new Set([...Object.keys(contract.config.vars), ...beforeFieldNames(contract)]);
  const declared = new Set(declaredVariableNames(contract.config));
  return expressions.flatMap(({ rule, expression, names }) => {
    const guarded = expression.names.filter(({ isTypeofOperand }) => isTypeofOperand).map(({ name }) => name);
    return expression.names
      .filter(
        ({ name }) => declared.has(name) && !provided.has(name) && !names.includes(name) && !guarded.includes(name),
      )
      .map(({ name }) => ({ name, rule }));
  });
}

/** Reports each job that lacks a variable, or that misspells a variable and would silently run with the default. */
function jobProblems(contract: Contract, expressions: RuleExpression[]): NameProblem[] {
  const { jobs = {}, vars } = contract.config;
  const needed = jobVariablesIn(contract, expressions);
  const used = new Set(expressions.flatMap(({ expression }) => expression.names.map(({ name }) => name)));
  return Object.entries(jobs).flatMap(([job, jobVars]): NameProblem[] => {
    const lacks = (name: string): boolean => !Object.hasOwn(jobVars, name);
    for (const name of Object.keys(jobVars).filter((each) => !used.has(each) && !Object.hasOwn(vars, each))) {
      const suggestion = nearest(name, [...Object.keys(vars), ...needed.map((use) => use.name)].filter(lacks), String);
      const message = `No expression uses ${quote(name)}. Did you mean "${suggestion}"? If not, declare it in "vars".`;
      if (suggestion) return [{ rule: formatPath(['jobs', job, name]), message }];
    }
    const missing = needed.find(({ name }) => lacks(name));
    if (!missing) return [];
    const message = `The job ${quote(job)} has no ${quote(missing.name)}, which ${missing.rule} uses. Give it one, or give "vars" a default.`;
    return [{ rule: formatPath(['jobs', job]), message }];
  });
}
