// Parses and validates a contract, and lists the contracts that are linked from it.
import { createHash } from 'node:crypto';
import { finding } from '../findings/findings';
import { lazy } from '../memo';
import { normalizeNewlines } from '../parse/characters';
import { contentTypesOf } from '../parse/input-formats';
import type { Finding } from '../result';
import { messageOf } from '../wording';
import { type Base, type Layer, layersOf, locateInLayers, mergedData, problemAt } from './bases';
import { compileFields, compileNext } from './compile';
import { resolveFromFile, ContractError, type Problem } from './contract-error';
import type { Contract, ContractFile } from './contract-types';
import { type NameProblem, nameProblems } from './expression-names';
import { pathProblem } from './field-path';
import { fieldIssues } from './field-problems';
import { inWrittenOrder } from './field-tree';
import { hasPreliminaryRequest, joinsPages } from './pages';
import { fieldAt, followsAmong } from './plan';
import { keepKnownKeys, problemsOf } from './problems';
import { type BaseReader, readLayers, yamlProblem } from './read-layers';
import { resultFields } from './result-fields';
import { entriesOf, parsePath } from './rule-path';
import { type Config, contractSchema, type WrittenContract } from './schema';
import { quotingTraps } from './traps';
import { withVariables } from './variables';

export type { Contract, ContractFile };

/** Parses a contract that needs no other file. Throws `ContractError`, whose message names `file` if provided. */
export function parseContract(text: string, file?: string): Contract {
  const needsFile =
    'names another file, so this contract has to come from a file too. Save it, and use loadContract().';
  const contract = readContract(text, file, () => ({ refusal: `"extends" ${needsFile}` }));
  const [before] = beforeEntries(contract.config);
  if (before) throw contractErrorAt(contract, before.rule, `"before" ${needsFile}`, file);
  return checkLinkedNames(contract, file);
}

/**
 * Parses a new source for a contract, keeping its base contracts, variables and linked contracts. Throws
 * `ContractError`.
 */
export function reparse(contract: Contract, source: string): Contract {
  const { followed, before, config, job, chosenVars } = contract;
  const revised = readContract(
    source,
    undefined,
    (_, { length }) => contract.bases[length] ?? { refusal: 'Load the contract again, as "extends" has changed.' },
  );
  return withVariables(checkLinkedNames({ ...revised, followed, before, chosenVars }), config.vars, job);
}

/**
 * Reads and validates a contract with its base contracts. Checks that need the linked contracts are left to
 * `checkLinkedNames`.
 */
export function readContract(text: string, file: string | undefined, readBase: BaseReader): Contract {
  const source = text.replace(/^\uFEFF/, '');
  const { config, problems, warnings = [], bases = [] } = readConfig(source, readBase);
  if (!config) throw new ContractError(problems, source, file);
  const sources = [source, ...bases.map((base) => base.source)].map(normalizeNewlines);
  return { source, bases, sha256: createHash('sha256').update(sources.join('\0')).digest('hex'), config, warnings };
}

/**
 * Checks the names used in expressions and `drift.watch`, some of which linked contracts may supply. Returns the
 * contract, or throws `ContractError`.
 */
export function checkLinkedNames(contract: Contract, file?: string): Contract {
  const problems: NameProblem[] = [...nameProblems(contract), ...watchProblems(contract)];
  if (problems.length === 0) return contract;
  const layers = layersOf(contract);
  const located = problems.map(({ rule, message, range }) => problemAt(layers, rule, message, range));
  throw new ContractError(located, contract.source, file);
}

export function contractErrorAt(contract: Contract, rule: string, message: string, file?: string): ContractError {
  return new ContractError([problemAt(layersOf(contract), rule, message)], contract.source, file);
}

/** Returns the paths in `request.before`, as written. */
export function beforeEntries({ request }: Config): { value: string; rule: string }[] {
  return entriesOf(request.before ?? [], 'request.before');
}

/** True if a run of the contract may read more than one page. */
export function hasLinks({ config }: Contract): boolean {
  return joinsPages(config) || hasPreliminaryRequest(config) || followsAmong(config.fields).length > 0;
}

/** True if the contract, or a contract linked from it, renders pages in a browser. */
export function usesBrowser(contract: Contract): boolean {
  return [contract, ...allLinkedContracts(contract).map((file) => file.contract)].some(
    ({ config }) => config.request.browser,
  );
}

/** Returns the contracts reached through `follow`, at any depth and without duplicates. */
export function allFollowedContracts({ followed }: Contract, found = new Map<string, ContractFile>()): ContractFile[] {
  for (const file of followed?.values() ?? []) {
    if (!found.has(file.path)) allFollowedContracts(file.contract, found.set(file.path, file));
  }
  return [...found.values()];
}

/** Returns the contracts reached through `follow` or `request.before`, at any depth and without duplicates. */
export function allLinkedContracts(
  { followed, before = [] }: Contract,
  found = new Map<string, ContractFile>(),
): ContractFile[] {
  for (const file of [...before, ...(followed?.values() ?? [])]) {
    if (!found.has(file.path)) allLinkedContracts(file.contract, found.set(file.path, file));
  }
  return [...found.values()];
}

export const defaultContract = lazy(() => parseContract('version: 1\n'));

type ParsedContract = { config?: Config; problems: Problem[]; warnings?: Finding[]; bases?: Base[] };

/** Returns the contract's validated config, or its problems. Without `readBase`, `extends` is not followed. */
export function readConfig(source: string, readBase?: BaseReader): ParsedContract {
  try {
    const { layers, problems } = readLayers(source, readBase);
    if (problems.length > 0) return { problems };
    const written = mergedData(layers);
    const parsed = contractSchema.safeParse(written, { error: keepKnownKeys });
    if (!parsed.success) return { problems: problemsOf(parsed.error.issues, layers) };
    const data = inWrittenOrder(parsed.data, written);
    const issues = fieldIssues(data);
    if (issues.length > 0) return { problems: problemsOf(issues, layers) };
    const config = configOf(data);
    const layerAt = (rule: string): Layer => locateInLayers(layers, parsePath(rule)).layer;
    for (const { contract } of followsAmong(config.fields)) {
      const { base } = layerAt(contract.rule);
      if (base) contract.value = resolveFromFile(base.name, contract.value);
    }
    const warnings = layers
      .flatMap((layer) => quotingTraps(layer.yaml, layer.source).filter(({ rule }) => layerAt(rule) === layer))
      .filter(({ code, rule }) => !config.allow.includes(code) && !fieldAt(config.fields, rule)?.allow.includes(code))
      .map(({ data, rule }) => finding('needs-quotes', data, { rule }));
    return { config, problems, warnings, bases: layers.flatMap(({ base }) => base ?? []) };
  } catch (error) {
    // The YAML library throws on an alias bomb, and on nesting that overflows the stack.
    return { problems: [yamlProblem(`The contract cannot be read: ${messageOf(error)}.`)] };
  }
}

/** Reports each entry of `drift.watch` that names no field. */
function watchProblems(contract: Contract): NameProblem[] {
  return entriesOf(contract.config.drift.watch ?? [], 'drift.watch').flatMap(({ value, rule }) => {
    const message = pathProblem(value, resultFields(contract));
    return message ? { rule, message } : [];
  });
}

function configOf(written: WrittenContract): Config {
  const { format, contentType = contentTypesOf(written.input) } = written.input;
  return {
    ...written,
    input: { ...written.input, contentType },
    allow: [written.allow].flat(),
    fields: compileFields(written.fields, format),
    next: written.next === undefined ? undefined : compileNext(written.next, format),
  };
}
