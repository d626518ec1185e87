// Suggests changes that might remove a finding about a field. `proposeFixes` tries them and keeps the ones that work.
import type { Field } from '../../core/contract/field-schema';
import {
  allFields,
  attributesReadBy,
  type Definition,
  fieldAt,
  parentListOf,
  readsJson,
  selectorsOf,
  type ValuePlan,
  valuesOf,
} from '../../core/contract/plan';
import type { YamlValue } from '../../core/contract/yaml-text';
import { headerRowsOf, headersOf } from '../../core/fields/table-model';
import type { Finding } from '../../core/result';
import type { PageText } from '../../core/text/page-text';
import { type DateType, YEAR_CHOICES } from '../../core/types/reading';
import { withoutSecrets } from '../../core/url';
import { nearest, quote } from '../../core/wording';
import { valueTracesIn } from '../edits/new-field';
import { type Change, type TrialContext, goodFixturesOf, type Remedy, setAt } from '../edits/trial';
import { innermostElementAt } from '../elements';
import { durableSelector } from '../infer/selector';
import { localeOf, unitsOf } from '../infer/value-type';
import { declaredUrlOf } from '../pages';
import { dateReadings, type DateContext } from './date-formats';

export function fieldRemedies(context: TrialContext, page: PageText, { code, rule = '', range }: Finding): Remedy[] {
  const field = fieldAt(context.contract.config.fields, rule);
  if (!field) return [];
  const { name, source } = field;
  const traces = valueTracesIn(context.page.analysis.trace ?? []).filter((trace) => trace.rule === field.rule);
  const element = range && innermostElementAt(page.document.elements, range);
  switch (code) {
    case 'missing-field':
      return [
        ...(element?.name === 'meta'
          ? [remedySettingKeys(field, `Read ${name} from the content attribute`, { attr: 'content' })]
          : []),
        remedySettingKeys(field, `Make ${name} optional`, { optional: true }),
      ];
    case 'ambiguous-field': {
      const first =
        !field.parent && traces[0]?.items[0] && innermostElementAt(page.document.elements, traces[0].items[0].range);
      const select = first && !readsJson(source) ? durableSelector(page.document, [first])?.text : undefined;
      return [
        ...(select ? [{ title: `Narrow ${name} to ${select}`, changes: [selectorChange(field, [select])] }] : []),
        remedySettingKeys(field, `Take the first match for ${name}`, { pick: 'first' }),
        remedySettingKeys(field, `Take all matches for ${name}`, { many: true }),
      ];
    }
    case 'missing-column':
      return columnRemedies(context, page, field);
    case 'wrong-order': {
      const by = field.kind === 'list' && field.fields.find((each) => each.name === field.order?.by);
      const isVersion = by && by.kind === 'value' && by.type.name === 'version';
      return isVersion ? [remedySettingKeys(by, 'Order 1.2a after 1.2', { suffix: 'later' })] : [];
    }
    case 'wrong-type':
      if (field.kind !== 'value') return [];
      return typeRemedies(
        context,
        page,
        field,
        traces.flatMap(({ items }) => items.map(({ text }) => text)),
      );
    default:
      return [];
  }
}

export function remedySettingKeys({ path }: Definition, title: string, keys: Field): Remedy {
  return { title, changes: Object.entries(keys).map(([key, value]) => setAt([...path, key], value as YamlValue)) };
}

/** Returns the change that sets a field's selectors. A field in the short form (`title: h1`) stays in that form. */
export function selectorChange(field: Definition, selectors: string[]): Change {
  const isShort = selectorsOf(field)[0]?.rule === field.rule;
  return setAt(isShort ? field.path : [...field.path, 'select'], selectors.length > 1 ? selectors : selectors[0]!);
}

function columnRemedies({ contract }: TrialContext, page: PageText, field: Definition): Remedy[] {
  const list = parentListOf(contract.config.fields, field);
  if (list?.source.kind !== 'table') return [];
  const old = valuesOf(field.columns);
  const taken = allFields(list.fields)
    .flatMap(({ columns }) => valuesOf(columns))
    .map((header) => header.toLowerCase());
  const tables = { table: list.source.selector.value, within: list.within?.value, headerRows: list.source.headerRows };
  const unusedHeaders = headersOf(page, tables).filter((header) => header && !taken.includes(header.toLowerCase()));
  const header =
    nearest(old[0]!, unusedHeaders, String) ??
    unusedHeaders.find((each) => each.toLowerCase().includes(old[0]!.toLowerCase()));
  const lowerHeaderRow = headerRowsOf(page, tables, old[0]!);
  if (lowerHeaderRow)
    return [
      remedySettingKeys(list, `Take row ${lowerHeaderRow} as the header of ${list.name}`, {
        headerRows: lowerHeaderRow,
      }),
    ];
  if (header === undefined) return [];
  return [
    remedySettingKeys(field, `Read ${field.name} from the column ${quote(header)}`, { column: header }),
    remedySettingKeys(field, `Accept the column ${quote(header)} as well`, { column: [header, ...old] }),
  ];
}

function typeRemedies(context: TrialContext, page: PageText, field: ValuePlan, texts: string[]): Remedy[] {
  const { name, type } = field;
  const readsAttribute = attributesReadBy(field).length > 0;
  const locale = 'locale' in type && type.locale === 'en' ? localeOf(page) : undefined;
  const localeRemedies = locale
    ? [remedySettingKeys(field, `Read ${name} in the page's language (locale: ${locale})`, { locale })]
    : [];
  if (type.name === 'url')
    return [
      ...baseUrlRemedies(context),
      ...(readsAttribute ? [] : [remedySettingKeys(field, `Read ${name} from the link's address`, { attr: 'href' })]),
    ];
  if (type.name === 'date' || type.name === 'datetime') {
    const readsTimeText = !readsAttribute && selectorsOf(field).some(({ value }) => /\btime\b/.test(value));
    return [
      ...formatRemedies(field, type, texts, { locale, now: context.page.checkContext.now }),
      ...(type.year ? [] : YEAR_CHOICES).map((year) =>
        remedySettingKeys(field, `Take the ${year} such day for ${name}`, { year }),
      ),
      ...localeRemedies,
      ...(readsTimeText
        ? [remedySettingKeys(field, `Read ${name} from the datetime attribute`, { attr: 'datetime' })]
        : []),
      ...(type.name === 'datetime' ? [remedySettingKeys(field, `Read ${name} as UTC`, { timeZone: 'UTC' })] : []),
    ];
  }
  const unit = 'units' in type && type.units.length === 0 ? unitsOf(texts) : undefined;
  return [
    ...localeRemedies,
    ...(unit ? [remedySettingKeys(field, `Allow the unit ${quote([unit].flat()[0]!)} beside ${name}`, { unit })] : []),
    ...(type.name === 'integer'
      ? [remedySettingKeys(field, `Read ${name} as a number with a fraction`, { type: 'number' })]
      : []),
  ];
}

/**
 * Suggests each format that fits. If the field already has a `format`, the new format may replace it or be added to it.
 */
function formatRemedies(field: ValuePlan, type: DateType, texts: string[], page: DateContext): Remedy[] {
  return dateReadings(texts, type, page).flatMap(({ text, value, keys }) => {
    const title = (shown: Field): string => {
      const written = Object.entries(shown).map(([key, each]) => `${key}: ${[each].flat().join(' or ')}`);
      return `Read ${quote(text, 40)} as ${value} (${written.join(', ')})`;
    };
    const both = type.formats ? [{ ...keys, format: [...type.formats, keys.format] }] : [];
    return [keys, ...both].map((each) => remedySettingKeys(field, title(each), each));
  });
}

/** Suggests a `url` for the contract: the download URL or canonical URL of the page, or else of a fixture. */
export function baseUrlRemedies(context: TrialContext): Remedy[] {
  const { contract, page } = context;
  const urls = [page, ...goodFixturesOf(context)].map(
    ({ checkContext, analysis }) => checkContext.url ?? (analysis.page && declaredUrlOf(analysis.page)),
  );
  const found = contract.config.url === undefined && urls.find(Boolean);
  const url = found && withoutSecrets(found);
  return url ? [{ title: `Resolve links against ${url}`, changes: [setAt(['url'], url)] }] : [];
}
