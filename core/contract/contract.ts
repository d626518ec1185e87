import { createHash } from 'node:crypto';
import { type Document, isScalar, visit, type YAMLError } from 'yaml';
import { finding } from '../findings/findings';
import { lazy } from '../memo';
import { normalizeNewlines } from '../parse/characters';
import type { Finding } from '../result';
import { messageOf } from '../wording';
import { compileFields, compileNext, noteWrittenSteps } from './compile';
import { ContractError, type Problem } from './contract-error';
import { pathProblem } from './field-path';
import { fieldIssues } from './field-problems';
import { CONTENT_TYPES } from './input-schema';
import { locate, parseYaml, rangeOfNode } from './locate';
import { fieldAt, type FieldPlan, followsAmong } from './plan';
import { keepKnownKeys, problemsOf } from './problems';
import { entriesOf, parsePath } from './rule-path';
import { type Config, contractSchema, type WrittenContract } from './schema';
import { quotingTraps } from './traps';

const MAX_LENGTH = 1_000_000;
const START = { start: 0, end: 0 };

/** A valid contract. Plain data, so it can be sent to a worker. */
export interface Contract {
  readonly source: string;
  /** Of the source with LF line ends and no byte order mark, so that a checkout on Windows has the same one. */
  readonly sha256: string;
  readonly config: Config;
  /** The doubts about the contract itself. Every result has them. */
  readonly warnings: readonly Finding[];
  /** The contracts that `follow` names, by their paths as it writes them. Only one from a file has them. */
  readonly followed?: ReadonlyMap<string, ContractFile>;
  /** The contracts that `request.before` names, in order. Only one from a file has them. */
  readonly before?: readonly ContractFile[];
  /** The entry of `jobs` whose variables are in force. */
  readonly job?: string;
}

export interface ContractFile {
  /** Absolute. */
  path: string;
  name: string;
  folder: string;
  contract: Contract;
}

/** Throws `ContractError`, which names `file` if given. */
export function parseContract(text: string, file?: string): Contract {
  const source = text.replace(/^\uFEFF/, '');
  const { config, problems, warnings = [] } = readConfig(source);
  if (!config) throw new ContractError(problems, source, file);
  return { source, sha256: createHash('sha256').update(normalizeNewlines(source)).digest('hex'), config, warnings };
}

/** Whether a run of it may read more than one page. */
export function hasLinks({ config }: Contract): boolean {
  return config.next !== undefined || followsAmong(config.fields).length > 0;
}

/** The contracts that it follows at any depth, each once. */
export function allFollowed({ followed }: Contract, found = new Map<string, ContractFile>()): ContractFile[] {
  for (const file of followed?.values() ?? []) {
    if (!found.has(file.path)) allFollowed(file.contract, found.set(file.path, file));
  }
  return [...found.values()];
}

export const defaultContract = lazy(() => parseContract('version: 1\n'));

/** The contract's content, or else what is wrong with it. */
export function readConfig(source: string): { config?: Config; problems: Problem[]; warnings?: Finding[] } {
  const failure = (message: string): { problems: Problem[] } => ({
    problems: [{ code: 'invalid-yaml', message, range: START }],
  });
  if (source.length > MAX_LENGTH) return failure(`A contract may have at most ${MAX_LENGTH} characters.`);
  if (source.includes('\0')) return failure('The contract holds NUL characters. Save it as UTF-8.');
  const pasted = pastingProblem(source);
  if (pasted) return { problems: [pasted] };
  try {
    const yaml = parseYaml(source);
    const problems = [...yaml.errors, ...yaml.warnings].slice(0, 1).map(syntaxProblem).concat(unusableNodes(yaml));
    if (problems.length > 0) return { problems };
    const written: unknown = yaml.toJS() ?? {};
    const parsed = contractSchema.safeParse(written, { error: keepKnownKeys });
    const issues = parsed.success ? fieldIssues(parsed.data) : parsed.error.issues;
    if (!parsed.success || issues.length > 0) return { problems: problemsOf(issues, yaml, source) };
    const config = configOf(parsed.data);
    noteWrittenSteps(config, written);
    const warnings = quotingTraps(yaml, source)
      .filter(({ code, rule }) => !config.allow.includes(code) && !fieldAt(config.fields, rule)?.allow.includes(code))
      .map(({ data, rule }) => finding('needs-quotes', data, { rule }));
    const unknown = watchProblems(config, config.fields, source);
    return unknown[0] ? { problems: unknown } : { config, problems, warnings };
  } catch (error) {
    // An alias bomb, or nesting deeper than the stack.
    return failure(`The contract cannot be read: ${messageOf(error)}.`);
  }
}

/** The entries of `drift.watch` that name none of these fields. */
export function watchProblems({ drift }: Config, fields: readonly FieldPlan[], source: string): Problem[] {
  return entriesOf(drift.watch ?? [], 'drift.watch').flatMap(({ value, rule }) => {
    const message = pathProblem(value, fields);
    return message ? problemAt(source, rule, message) : [];
  });
}

export function problemAt(source: string, rule: string, message: string): Problem {
  return { code: 'invalid-value', message, range: locate(parseYaml(source), source, parsePath(rule)).range };
}

function configOf(written: WrittenContract): Config {
  const { format, contentType = CONTENT_TYPES[format] } = written.input;
  return {
    ...written,
    input: { ...written.input, contentType },
    allow: [written.allow].flat(),
    fields: compileFields(written.fields, format),
    next: written.next === undefined ? undefined : compileNext(written.next, format),
  };
}

/** What copying from a web page or a chat leaves behind, and YAML would blame on something else. */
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

function unusableNodes(yaml: Document.Parsed): Problem[] {
  const problems: Problem[] = [];
  const report = (node: unknown, message: string): void =>
    void problems.push({ code: 'invalid-yaml', message, range: rangeOfNode(node) ?? START });
  visit(yaml, {
    Pair(_, { key }) {
      // JavaScript objects, ours and the job's, would silently drop it.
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
