// Parses a contract and its base contracts as YAML, and reports their syntax problems.
import { type Document, isScalar, visit, type YAMLError } from 'yaml';
import * as z from 'zod/mini';
import { type Base, type Layer, layerOf, problemAt, toContractProblem } from './bases';
import type { Problem } from './contract-error';
import { rangeOfNode } from './locate';
import { problemsOf } from './problems';
import { unquotedInterpolationProblem } from './request-quoting';
import { contractSchema } from './schema';
import { dataAt } from './yaml-text';

const MAX_LENGTH = 1_000_000;
const FILE_START = { start: 0, end: 0 };

const unmergedKeysSchema = z.object({ version: contractSchema.shape.version, extends: contractSchema.shape.extends });

/**
 * Returns the base contract that `extends` names, or the reason why it cannot be read. The `extends` is that of the
 * last of `bases`, or of the contract itself if `bases` is empty.
 */
export type BaseReader = (written: string, bases: readonly Base[]) => Base | { refusal: string };

/** Follows `extends` from file to file, until a file has no `extends` or is malformed. */
export function readLayers(source: string, readBase: BaseReader | undefined): { layers: Layer[]; problems: Problem[] } {
  const layers: Layer[] = [];
  const bases: Base[] = [];
  for (let base: Base | undefined; ; bases.push(base)) {
    const failure = (problems: Problem[]): { layers: Layer[]; problems: Problem[] } => ({
      layers,
      problems: problems.map((problem) => toContractProblem(layers, { base }, problem)),
    });
    const text = base?.source ?? source;
    const sourceProblem = textProblem(text);
    if (sourceProblem) return failure([sourceProblem]);
    const layer = layerOf(text, base);
    const { yaml } = layer;
    layers.push(layer);
    const unquoted = unquotedInterpolationProblem(yaml, text);
    if (unquoted) return failure([unquoted]);
    const problems = [...yaml.errors, ...yaml.warnings]
      .slice(0, 1)
      .map(syntaxProblem)
      .concat(keyAndAliasProblems(yaml));
    if (problems.length > 0) return failure(problems);
    const thisLayerOnly = [{ ...layer, base: undefined }];
    const written = dataAt(layer.data(), ['extends']);
    // A base contract's `version` and `extends` are not merged, so the main schema never sees them. Validate them here.
    const unmergedKeys = base && unmergedKeysSchema.safeParse(layer.data());
    if (unmergedKeys && !unmergedKeys.success) return failure(problemsOf(unmergedKeys.error.issues, thisLayerOnly));
    if (!readBase || typeof written !== 'string' || !written.trim()) return { layers, problems };
    const next = readBase(written, bases);
    if ('refusal' in next) return failure([problemAt(thisLayerOnly, 'extends', next.refusal)]);
    base = next;
  }
}

export function yamlProblem(message: string): Problem {
  return { code: 'invalid-yaml', message, range: FILE_START };
}

function textProblem(source: string): Problem | undefined {
  if (source.length > MAX_LENGTH) return yamlProblem(`A contract may have at most ${MAX_LENGTH} characters.`);
  if (source.includes('\0')) return yamlProblem('The contract holds NUL characters. Save it as UTF-8.');
  return pastingProblem(source);
}

/** Detects leftovers from pasting out of a web page or a chat, for which YAML's own error would be misleading. */
function pastingProblem(source: string): Problem | undefined {
  const match = /^```.*|\u00a0(?<=^ *(?:-|(?:- )?\w+:)?\u00a0)\u00a0*/m.exec(source);
  if (!match) return undefined;
  const range = { start: match.index, end: match.index + match[0].length };
  const [what, title, text] = match[0].startsWith('`')
    ? ['a Markdown code fence', 'Remove it', '']
    : ['a non-breaking space (U+00A0)', 'Use an ordinary space', ' '.repeat(match[0].length)];
  return {
    code: 'invalid-yaml',
    message: `Invalid YAML: this is ${what}. ${title}.`,
    range,
    fix: { title, range, text },
  };
}

function syntaxProblem({ code, message, pos: [start, end] }: YAMLError): Problem {
  if (code === 'RESOURCE_EXHAUSTION')
    return { code: 'invalid-yaml', message: 'The contract is nested too deeply to be read.', range: { start, end } };
  const advice =
    code === 'BAD_DQ_ESCAPE'
      ? ' Put a pattern in single quotes.'
      : ['DUPLICATE_KEY', 'TAB_AS_INDENT', 'BAD_INDENT', 'MULTIPLE_DOCS'].includes(code)
        ? ''
        : ' If this is a selector, pattern or template, put it in single quotes.';
  return {
    code: 'invalid-yaml',
    message: `Invalid YAML: ${message.replace(/\.$/, '')}.${advice}`,
    range: { start, end },
  };
}

function keyAndAliasProblems(yaml: Document.Parsed): Problem[] {
  const problems: Problem[] = [];
  const report = (node: unknown, message: string): void =>
    void problems.push({ code: 'invalid-yaml', message, range: rangeOfNode(node) ?? FILE_START });
  visit(yaml, {
    Pair(_, { key }) {
      // JavaScript objects would silently drop this key, both here and in the user's code.
      if (isScalar(key) && key.value === '__proto__') report(key, '"__proto__" cannot be a key. Choose another name.');
    },
    Alias(_, alias, ancestors) {
      const target = alias.resolve(yaml);
      if (!target) report(alias, `*${alias.source} names no anchor. If this is a selector, put it in single quotes.`);
      else if (ancestors.includes(target)) report(alias, `*${alias.source} cannot be used inside its own anchor.`);
    },
  });
  return problems;
}
