// From the candidates for a list's fields to a list that holds on the page and the fixtures.
import { compileFields } from '../../core/contract/compile';
import { removeValue } from '../../core/contract/edit';
import type { Field } from '../../core/contract/field-schema';
import { listsAmong, valuesOf } from '../../core/contract/plan';
import type { YamlMapping, YamlValue } from '../../core/contract/yaml-text';
import type { RecordsTrace } from '../../core/fields/trace';
import type { PageText } from '../../core/text/page-text';
import { loose, read, type Readings, settled, textsOf } from './draft';
import { written } from '../edits/fields';
import { freeName } from '../infer/naming';
import { type Context, type Change, setting, Trial } from '../edits/trial';

export interface Candidate {
  field: Field;
  /** What the page calls it. */
  hint: string;
  /** The page names it as data, so it is no mere label even if a few records agree on it. */
  isData?: boolean;
  /** It is the item itself, its heading, or that heading's link, which no item is without. */
  isMain?: boolean;
  nameFor: (field: Field, texts: string[]) => string;
}

export interface Child extends Candidate {
  name: string;
  readings: Readings;
}

/** These say that they identify a record. A name or a link that happens to differ on one page may repeat on the next. */
const KEY_NAMES = ['id', 'sku', 'version'];
/** So many records without a gap show a part to be in all of them. */
const MANY_RECORDS = 25;

/** The candidates that have a value on the page, each with its type and options. Names may still repeat. */
export function childrenFor(
  context: Context,
  page: PageText,
  source: Field,
  candidates: readonly Candidate[],
): Child[] {
  const fields = Object.fromEntries(candidates.map(({ field }, index) => [index, loose(field)]));
  const readingsOf = read(context, compileFields({ draft: { ...source, fields } }));
  return candidates.flatMap((candidate, index) => {
    const readings = readingsOf(String(index));
    const texts = textsOf(readings[0]!);
    const field = settled(page, candidate.field, readings, candidate.hint);
    return texts.length > 0 ? { ...candidate, name: candidate.nameFor(field, texts), field, readings } : [];
  });
}

/** The trial of adding the list, and its records on the page, if it harms nothing. */
export function addList(
  context: Context,
  wanted: string,
  source: Field,
  children: readonly Child[],
): { trial: Trial; list: RecordsTrace } | undefined {
  const { fields: existing } = context.contract.config;
  const name = freeName(
    wanted,
    existing.map((field) => field.name),
  );
  const names: string[] = [];
  for (const child of children) names.push(freeName(child.name, names));
  const lengthOf = ({ field, readings }: Child): number =>
    field.optional || field.attr || field.select === ':scope' ? 0 : textsOf(readings[0]!).join('').length;
  // What an item is about: its heading, or else its longest part.
  const main =
    children.find(({ isMain, field }) => isMain && field.select !== ':scope') ??
    children.toSorted((a, b) => lengthOf(b) - lengthOf(a))[0];
  const isSure = (child: Child): boolean =>
    child.field.select === main!.field.select ||
    child.isMain === true ||
    child.field.column !== undefined ||
    child.readings.flat().length >= MANY_RECORDS;
  const fields = Object.fromEntries(
    children.map((child, index) => [
      names[index],
      written(isSure(child) ? child.field : { ...child.field, optional: true }),
    ]),
  );
  const identities = KEY_NAMES.map((key) => names.indexOf(key));
  const key = names[identities.find((index) => index >= 0 && isIdentity(children[index]!)) ?? -1];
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

function isIdentity({ field, readings }: Child): boolean {
  if (field.many || field.optional || field.type === 'number' || field.type === 'boolean') return false;
  return readings[0]!.length > 1 && readings.every((traces) => new Set(textsOf(traces)).size === traces.length);
}
