// Generates TypeScript and Python types for a contract's result, from one description of them.
import { join, resolve } from 'node:path';
import { definitionsOf, type FieldPlan, type ValuePlan } from '../core/contract/plan';
import { resultFields } from '../core/contract/result-fields';
import { lazy } from '../core/memo';
import type { FieldValue } from '../core/result';
import { EXIT_CODES, passes, type Status } from '../core/status';
import type { Scalar } from '../core/types/reading';
import { escapeCodeUnit } from '../core/wording';
import { listsOf } from '../job/flat-fields';
import { type FileChange, changesToWriteFile } from '../project/file-changes';
import type { ContractFile } from '../project/contracts';
import { moduleNameOf } from './python/export';
import { inlineLiteral } from './python/literal';

type Members = [name: string, type: string][];

interface Language {
  names: Record<'text' | 'integer' | 'number' | 'boolean' | 'null' | 'any', string>;
  literal(value: Scalar): string;
  list(item: string): string;
  map(value: string): string;
  union(types: string[]): string;
  record(name: string, required: Members, optional: Members): string;
  alias(name: string, type: string): string;
}

/** Names that the generated Python files already use. */
const RESERVED = new Set([
  'Any',
  'Callable',
  'Literal',
  'Mapping',
  'None',
  'Optional',
  'Path',
  'TypedDict',
  'Union',
  'True',
  'False',
]);

const NOTICE = 'Written by html-contract. Export it again after you change the contract.';

const TYPESCRIPT: Language = {
  names: { text: 'string', integer: 'number', number: 'number', boolean: 'boolean', null: 'null', any: 'unknown' },
  literal: (value) => JSON.stringify(value).replace(/[\u2028\u2029]/g, escapeCodeUnit),
  list: (item) => (item.includes(' | ') ? `(${item})[]` : `${item}[]`),
  map: (value) => `{ [name: string]: ${value} }`,
  union: (types) => types.join(' | '),
  record(name, required, optional) {
    const line = ([key, type]: Members[number], mark: string): string =>
      `  ${/^[a-z_$][\w$]*$/i.test(key) ? key : this.literal(key)}${mark}: ${type};\n`;
    // A type alias, unlike an interface, is assignable to `Fields`.
    return `export type ${name} = {\n${[...required.map((each) => line(each, '')), ...optional.map((each) => line(each, '?'))].join('')}};`;
  },
  alias: (name, type) => `export type ${name} = ${type};`,
};

/** Targets Python 3.9. It uses the functional form of `TypedDict`, which allows any string as a key. */
const PYTHON: Language = {
  names: { text: 'str', integer: 'int', number: 'float', boolean: 'bool', null: 'None', any: 'Any' },
  literal: (value) =>
    typeof value === 'number' && !Number.isInteger(value) ? 'float' : `Literal[${inlineLiteral(value)}]`,
  list: (item) => `list[${item}]`,
  map: (value) => `dict[str, ${value}]`,
  union: (types) => `Union[${types.join(', ')}]`,
  record(name, required, optional) {
    const typedDict = (own: string, members: Members, rest = ''): string =>
      `${own} = TypedDict("${own}", {\n${members.map(([key, type]) => `    ${inlineLiteral(key)}: ${type},\n`).join('')}}${rest})`;
    if (optional.length === 0) return typedDict(name, required);
    const [requiredName, optionalName] = [`_${name}Required`, `_${name}Optional`];
    return `${typedDict(requiredName, required)}\n${typedDict(optionalName, optional, ', total=False')}\n\n\nclass ${name}(${requiredName}, ${optionalName}):\n    pass\n`;
  },
  alias: (name, type) => `${name} = ${type}`,
};

/** Returns the file changes that write `NAME.types.ts` and `NAME_types.py`, in `out` or else beside the contract. */
export function typesExportChanges(file: ContractFile, out = file.folder): FileChange[] {
  const python = `"""${NOTICE}"""\n\nfrom typing import Any, Literal, TypedDict, Union\n\n${pythonTypes(file).source}\n`;
  return [
    ...changesToWriteFile(
      resolve(out, `${file.name}.types.ts`),
      `// ${NOTICE}\n\n${new TypeDeclarations(file, TYPESCRIPT).source}\n`,
    ),
    ...changesToWriteFile(join(resolve(out), `${moduleNameOf(file.name, 'types')}.py`), python),
  ];
}

export function pythonTypes(file: ContractFile): { source: string; prefix: string } {
  return new TypeDeclarations(file, PYTHON);
}

/** The type declarations for one contract in one language. Each type is declared before its first use. */
class TypeDeclarations {
  /** The prefix of every type name, so that the types of several contracts do not collide. */
  readonly prefix: string;
  readonly source: string;
  private readonly declarations: string[] = [];
  private readonly taken = new Set<string>();
  /** The name of each list's record type. */
  private readonly records = new Map<FieldPlan, string>();

  constructor(
    { name, contract }: ContractFile,
    private readonly language: Language,
  ) {
    this.prefix = pascalCase(name).replace(/^(?![a-z])/i, 'Contract');
    for (const own of ['Fields', 'Result', 'Passed', 'Failed', 'Finding', 'Meta', 'Changes'])
      this.taken.add(this.prefix + own);
    const fields = resultFields(contract);
    this.declare(`${this.prefix}Fields`, this.membersOf(fields, this.prefix));
    this.declareResult(fields);
    this.source = this.declarations.join('\n\n');
  }

  private membersOf(fields: readonly FieldPlan[], owner: string): Members {
    return fields.map((field) => [field.name, this.unionOf(this.typesOf(field, owner + pascalCase(field.name)))]);
  }

  private typesOf(field: FieldPlan, name: string): string[] {
    const { language } = this;
    if (field.kind === 'value') return this.valueTypes(field);
    if (field.kind === 'list') {
      this.records.set(field, this.declare(this.uniqueName(`${name}Record`), this.membersOf(field.fields, name)));
      return [language.list(this.records.get(field)!)];
    }
    if (field.kind === 'group') {
      return [
        this.declare(this.uniqueName(name), this.membersOf(field.fields, name)),
        ...(field.isOptional ? [language.names.null] : []),
      ];
    }
    const types = field.definitions.flatMap((definition) => this.typesOf(definition, name));
    const lists = field.definitions.flatMap((definition) => this.records.get(definition) ?? []);
    if (lists[0]) this.records.set(field, this.unionOf(lists));
    // A missing optional field is `[]` if its first definition is a list, and otherwise null.
    const [first] = definitionsOf(field);
    const isList = first!.kind === 'list' || (first!.kind === 'value' && first!.many !== undefined);
    return field.isOptional && !isList ? [...types, language.names.null] : types;
  }

  private valueTypes({ source, type, constraints, many, isOptional, fallback }: ValuePlan): string[] {
    const { language } = this;
    const { names } = language;
    if (source.kind === 'constant' && source.value === null) return [names.null];
    const allowed = constraints.find((constraint) => constraint.kind === 'oneOf')?.value;
    const plain =
      { integer: names.integer, number: names.number, duration: names.number, boolean: names.boolean }[
        type.name as string
      ] ?? names.text;
    const own = type.name === 'money' ? [this.money()] : (allowed?.map((value) => language.literal(value)) ?? [plain]);
    // A `default` need not be in `oneOf`, and need not be a string when the field has no `type`.
    const needsOwnLiteral = (value: FieldValue): value is Scalar =>
      typeof value !== 'object' && (allowed !== undefined || (type.name === 'text' && typeof value !== 'string'));
    const items = [
      ...own,
      ...[fallback ?? []]
        .flat()
        .filter(needsOwnLiteral)
        .map((value) => language.literal(value)),
    ];
    const mayBeNull = fallback === null || (isOptional && !many && fallback === undefined);
    return [...(many ? [language.list(this.unionOf(items))] : items), ...(mayBeNull ? [names.null] : [])];
  }

  private readonly money = lazy(() => {
    const { number, text } = this.language.names;
    return this.declare(this.uniqueName(`${this.prefix}Money`), Object.entries({ amount: number, currency: text }));
  });

  private declareResult(fields: readonly FieldPlan[]): void {
    const { language, prefix } = this;
    const { text, integer, boolean, any } = language.names;
    const members = (types: Record<string, string>): Members => Object.entries(types);
    const oneOf = (values: readonly string[]): string => this.unionOf(values.map((value) => language.literal(value)));
    const orNull = (type: string): string => this.unionOf([type, language.names.null]);
    const statuses = Object.keys(EXIT_CODES) as Status[];

    const finding = this.declare(
      `${prefix}Finding`,
      members({ code: text, severity: oneOf(['error', 'warning']), message: text }),
      members({ rule: text, range: language.map(integer), page: text, contract: text }),
    );
    const meta = this.declare(
      `${prefix}Meta`,
      members({
        sha256: orNull(text),
        bytes: orNull(integer),
        encoding: orNull(text),
        contractSha256: text,
        checkedAt: text,
        parser: orNull(language.map(text)),
        version: text,
        runtime: text,
      }),
      members({ pages: integer }),
    );
    const lists = listsOf(fields).map(({ name, field }): Members[number] => {
      const record = this.records.get(field) ?? any;
      const stem = prefix + pascalCase(name);
      const change = this.declare(
        this.uniqueName(`${stem}Change`),
        members({ key: language.map(any), before: record, after: record }),
      );
      const all = members({
        added: language.list(record),
        changed: language.list(change),
        removed: language.list(record),
      });
      return [name, this.declare(this.uniqueName(`${stem}Changes`), all)];
    });
    const changes = this.declare(
      `${prefix}Changes`,
      members({
        state: oneOf(['first', 'unchanged', 'changed']),
        since: orNull(text),
        records: this.declare(this.uniqueName(`${prefix}RecordChanges`), lists),
        values: language.map(language.map(any)),
      }),
      members({ lines: language.map(language.list(text)), diff: language.list(text) }),
    );
    const common = { retryable: boolean, findings: language.list(finding), meta };
    const passed = this.declare(
      `${prefix}Passed`,
      members({ status: oneOf(statuses.filter(passes)), text, fields: `${prefix}Fields`, ...common }),
      members({ page: text, job: text, changes }),
    );
    const failed = this.declare(
      `${prefix}Failed`,
      members({ status: oneOf(statuses.filter((status) => !passes(status))), ...common }),
      members({ page: text, job: text, partial: language.map(any), changes }),
    );
    this.declarations.push(language.alias(`${prefix}Result`, language.union([passed, failed])));
  }

  private declare(name: string, required: Members, optional: Members = []): string {
    this.declarations.push(this.language.record(name, required, optional));
    return name;
  }

  private uniqueName(wanted: string): string {
    let name = wanted;
    for (let count = 2; this.taken.has(name) || RESERVED.has(name); count++) name = wanted + count;
    this.taken.add(name);
    return name;
  }

  private unionOf(types: readonly string[]): string {
    const distinct = [...new Set(types)];
    return distinct[1] ? this.language.union(distinct) : distinct[0]!;
  }
}

/** Keeps only ASCII letters and digits, so that the name is valid in both languages. */
function pascalCase(name: string): string {
  return (
    name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[a-z\d]+/gi) ?? []
  )
    .map((word) => word[0]!.toUpperCase() + word.slice(1))
    .join('');
}
