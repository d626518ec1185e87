// From the candidates for a list's fields to a list that holds on the page and the fixtures.
import { compileFields } from '../../core/contract/compile';
import { removeValue } from '../../core/contract/edit';
import type { Field } from '../../core/contract/field-schema';
import { listsAmong, valuesOf } from '../../core/contract/plan';
import type { YamlMapping, YamlValue } from '../../core/contract/yaml-text';
import type { RecordsTrace } from '../../core/fields/trace';
import type { PageText } from '../../core/text/page-text';
import { written } from '../edits/fields';
import { type Change, type Context, setting, Trial } from '../edits/trial';
import { freeName } from '../infer/naming';
import { loosened, readDrafts, textsOfTraces, tightened, type TracesByPage } from './draft';

export interface FieldIdea {
  field: Field;
  /** What the page calls it. */
  hint: string;
  /** The page names it as data, so it is no mere label even if a few records agree on it. */
  isData?: boolean;
  /** It is the item itself, its heading, or that heading's link, which no item is without. */
  isMain?: boolean;
  nameFor: (field: Field, texts: string[]) => string;
}

export interface RecordField extends FieldIdea {
  name: string;
  tracesByPage: TracesByPage;
}

/** These say that they identify a record. A name or a link that happens to differ on one page may repeat on the next. */
const KEY_NAMES = ['id', 'sku', 'version'];
/** So many records without a gap show a part to be in all of them. */
const MANY_RECORDS = 25;

/** The candidates that have a value on the page, each with its type and options. Names may still repeat. */
export function recordFieldsFor(
  context: Context,
  page: PageText,
  source: Field,
  ideas: readonly FieldIdea[],
): RecordField[] {
  const fields = Object.fromEntries(ideas.map(({ field }, index) => [index, loosened(field)]));
  const tracesOf = readDrafts(context, compileFields({ draft: { ...source, fields } }));
  return ideas.flatMap((idea, index) => {
    const tracesByPage = tracesOf(String(index));
    const texts = textsOfTraces(tracesByPage[0]!);
    const field = tightened(page, idea.field, tracesByPage, idea.hint);
    return texts.length > 0 ? { ...idea, name: idea.nameFor(field, texts), field, tracesByPage } : [];
  });
}

/** The trial of adding the list, and its records on the page, if it harms nothing. */
export function addList(
  context: Context,
  wanted: string,
  source: Field,
  recordFields: readonly RecordField[],
): { trial: Trial; list: RecordsTrace } | undefined {
  const { fields: existing } = context.contract.config;
  const name = freeName(
    wanted,
    existing.map((field) => field.name),
  );
  const names: string[] = [];
  for (const recordField of recordFields) names.push(freeName(recordField.name, names));
  const lengthOf = ({ field, tracesByPage }: RecordField): number =>
    field.optional || field.attr || field.select === ':scope' ? 0 : textsOfTraces(tracesByPage[0]!).join('').length;
  // What an item is about: its heading, or else its longest part.
  const main =
    recordFields.find(({ isMain, field }) => isMain && field.select !== ':scope') ??
    recordFields.toSorted((a, b) => lengthOf(b) - lengthOf(a))[0];
  const isSure = (recordField: RecordField): boolean =>
    recordField.field.select === main!.field.select ||
    recordField.isMain === true ||
    recordField.field.column !== undefined ||
    recordField.tracesByPage.flat().length >= MANY_RECORDS;
  const fields = Object.fromEntries(
    recordFields.map((recordField, index) => [
      names[index],
      written(isSure(recordField) ? recordField.field : { ...recordField.field, optional: true }),
    ]),
  );
  const identities = KEY_NAMES.map((key) => names.indexOf(key));
  const key = names[identities.find((index) => index >= 0 && isIdentity(recordFields[index]!)) ?? -1];
  const ways = [{ key }, ...(key ? [{}] : [])].flatMap((options) =>
    waysToAddList(context, name, { ...source, ...options, fields } as YamlValue),
  );
  for (const changes of ways) {
    const trial = Trial.of(context, changes);
    const list = trial?.isHarmless() && trial.on().trace?.find((trace) => trace.name === name);
    if (trial && list && list.kind === 'list' && list.state === 'ok') return { trial, list };
  }
  return undefined;
}

/** The contract's own `empty` belongs to its only list, so a second list moves it there, and may need it too. */
export function waysToAddList({ contract }: Context, name: string, list: YamlValue): Change[][] {
  const { fields, empty } = contract.config;
  const first = empty.length > 0 ? listsAmong(fields)[0] : undefined;
  if (!first) return [[setting(['fields', name], list)]];
  const moves: Change[] = [
    setting([...first.path, 'empty'], [...valuesOf(first.empty), ...empty]),
    (text) => removeValue(text, ['empty']),
  ];
  const { fields: inner, ...keys } = list as YamlMapping;
  return [list, { ...keys, empty, fields: inner }].map((each) => [...moves, setting(['fields', name], each)]);
}

function isIdentity({ field, tracesByPage }: RecordField): boolean {
  if (field.many || field.optional || field.type === 'number' || field.type === 'boolean') return false;
  return (
    tracesByPage[0]!.length > 1 && tracesByPage.every((traces) => new Set(textsOfTraces(traces)).size === traces.length)
  );
}
