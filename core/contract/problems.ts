// Converts schema validation issues to messages located at the offending key, with a quick fix where one is obvious.
import { isMap, isScalar, isSeq } from 'yaml';
import type * as z from 'zod/mini';
import { FINDINGS } from '../findings/findings';
import type { Range } from '../range';
import { nearest, quote } from '../wording';
import { type Layer, locateInLayers, toContractProblem } from './bases';
import type { Problem } from './contract-error';
import { type Located, rangeInScalar, rangeOfNode } from './locate';
import { formatPath, type RulePath } from './rule-path';
import { singleQuoted } from './yaml-text';

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  array: 'a list',
  object: 'a mapping of keys',
  record: 'a mapping of keys',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
};
/** Separates the known keys that `keepKnownKeys` passes through an issue's message. */
const SEPARATOR = ', ';

/**
 * An error map for `safeParse` that stores the valid keys in the message of an unknown-key issue. Zod exposes the
 * object's schema only to an error map.
 */
export function keepKnownKeys(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'unrecognized_keys') return undefined;
  return Object.keys((issue.inst as z.ZodMiniObject).shape).join(SEPARATOR);
}

export function problemsOf(issues: Issue[], layers: readonly Layer[]): Problem[] {
  const flat = issues.flatMap((issue) => flatten(issue, []));
  const pathsWithUnknownKeys = new Set(
    flat.filter(({ issue }) => issue.code === 'unrecognized_keys').map(({ path }) => formatPath(path)),
  );
  const problemAtPath = (path: RulePath, problemOf: (located: Located, source: string) => Problem): Problem => {
    const { layer, ...located } = locateInLayers(layers, path);
    return toContractProblem(layers, layer, problemOf(located, layer.source));
  };
  return flat
    .flatMap(({ issue, path }): Problem[] => {
      if (issue.code === 'unrecognized_keys') {
        return issue.keys.map((key) =>
          problemAtPath([...path, key], (located) => unknownKey(key, issue.message, located)),
        );
      }
      // Drop "A rule needs one of…" when the rule has a misspelt key, which is the real cause.
      if (issue.code === 'custom' && pathsWithUnknownKeys.has(formatPath(path))) return [];
      return [problemAtPath(path, (located, source) => problemOfIssue(issue, path, located, source))];
    })
    .toSorted((a, b) => a.range.start - b.range.start);
}

/** Flattens nested issues. For a union, keeps only the issues of the branch that matches the written value's type. */
function flatten(issue: Issue, parent: RulePath): { issue: Issue; path: RulePath }[] {
  const path = [...parent, ...(issue.path as (string | number)[])];
  if (issue.code === 'invalid_key') return issue.issues.flatMap((inner) => flatten(inner, path));
  if (issue.code !== 'invalid_union' || issue.errors.length === 0) return [{ issue, path }];
  const fits = (branch: Issue[]): boolean =>
    !branch.some((inner) => inner.code === 'invalid_type' && !inner.path.length);
  return (issue.errors.find(fits) ?? issue.errors[0]!).flatMap((inner) => flatten(inner, path));
}

function unknownKey(key: string, knownKeys: string, { range }: Located): Problem {
  const suggestion = nearest(key, knownKeys.split(SEPARATOR), String);
  const advice = suggestion ? `Did you mean "${suggestion}"?` : `The keys here are: ${knownKeys}.`;
  const fix = suggestion ? { title: `Change to "${suggestion}"`, range, text: suggestion } : undefined;
  return { code: 'unknown-key', message: `Unknown key ${quote(key)}. ${advice}`, range, fix };
}

function problemOfIssue(issue: Issue, path: RulePath, located: Located, source: string): Problem {
  const name = path.length > 0 ? formatPath(path) : 'A contract';
  const valueRange = rangeOfNode(located.node);
  const problem = (message: string, fix?: Problem['fix']): Problem => ({
    code: 'invalid-value',
    message,
    range: located.range,
    fix,
  });
  if (issue.code === 'custom') {
    const inText = issue.params?.range as Range | undefined;
    return {
      ...problem(issue.message),
      range: (inText && rangeInScalar(source, located.node, inText)) ?? located.range,
    };
  }
  if (name === 'version') {
    if (!located.isExact) return problem('A contract needs the line "version: 1".');
    return problem('Expected "version: 1", the only contract format that this release reads.');
  }
  if (!located.isExact) return problem(`${name} is missing.`);
  switch (issue.code) {
    case 'invalid_type': {
      const trap = issue.expected === 'string' ? quotingTrap(name, located, source) : undefined;
      const example = issue.expected === 'array' && isMap(located.node) ? ' Start each entry with "- ".' : '';
      return trap ?? problem(`${name} must be ${TYPE_NAMES[issue.expected] ?? issue.expected}.${example}`);
    }
    case 'invalid_value': {
      const suggestion =
        isScalar(located.node) && nearest(String(located.node.value), issue.values.map(String), String);
      const fix =
        suggestion && valueRange
          ? { title: `Change to "${suggestion}"`, range: valueRange, text: suggestion }
          : undefined;
      if (path.findLast((key) => typeof key === 'string') === 'allow' && isScalar(located.node)) {
        return problem(
          notADoubtMessage(String(located.node.value), issue.values.map(String), suggestion || undefined),
          fix,
        );
      }
      return problem(`${name} must be one of: ${issue.values.join(', ')}.`, fix);
    }
    case 'too_small':
      return problem(
        issue.origin === 'array' ? `${name} cannot be empty.` : `${name} must be at least ${issue.minimum}.`,
      );
    case 'too_big':
      return problem(`${name} must be at most ${issue.maximum}.`);
    default:
      return problem(`${name} is not valid.`);
  }
}

function notADoubtMessage(code: string, doubts: string[], suggestion: string | undefined): string {
  if (Object.hasOwn(FINDINGS, code)) {
    return `${quote(code)} is not a doubt, so "allow" cannot accept it. Do what that finding's message says.`;
  }
  const advice = suggestion ? `Did you mean "${suggestion}"?` : `The doubts are: ${doubts.toSorted().join(', ')}.`;
  return `${quote(code)} is not the code of a doubt. ${advice}`;
}

/** Detects text that lacks quotes. YAML reads `#prices` as a comment, `[hidden]` as a list and `2026` as a number. */
function quotingTrap(name: string, { node, key }: Located, source: string): Problem | undefined {
  let range = rangeOfNode(node);
  // YAML reads `{name}` as a mapping whose key has no value. Any other mapping is not a quoting mistake.
  if (!range || (isMap(node) && (!node.flow || node.items.some(({ value }) => value)))) return undefined;
  let reading = isMap(node)
    ? 'a mapping'
    : isSeq(node)
      ? 'a list'
      : isScalar(node) && typeof node.value === 'number'
        ? 'a number'
        : 'a keyword';
  if (range.start === range.end) {
    const comment = /^([ \t]*)(#\S.*?)[ \t]*(?:\s#\s.*)?$/.exec(source.slice(range.start).split(/[\r\n]/, 1)[0]!);
    if (!comment) return { code: 'invalid-value', message: `${name} needs a value.`, range: key ?? range };
    const start = range.start + comment[1]!.length;
    range = { start, end: start + comment[2]!.length };
    reading = 'a comment';
  }
  const written = source.slice(range.start, range.end);
  if (isSeq(node) && (!node.flow || written.includes(','))) return undefined;
  return {
    code: 'needs-quotes',
    message: `${name} must be text, but YAML reads ${written} as ${reading}. Write ${singleQuoted(written)}.`,
    range: key ?? range,
    fix: { title: 'Put it in quotes', range, text: singleQuoted(written) },
  };
}
