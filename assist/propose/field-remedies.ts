// What might remove a finding about a field. `proposeFixes` keeps those that do.
import { appendValue } from '../../core/contract/edit';
import type { Field } from '../../core/contract/field-schema';
import { allFields, type FieldNode } from '../../core/contract/field-tree';
import type { YamlValue } from '../../core/contract/yaml-text';
import { headersOf } from '../../core/fields/table-headers';
import type { Finding } from '../../core/result';
import type { PageText } from '../../core/text/page-text';
import { nearest, quote } from '../../core/wording';
import { valueTracesIn } from './draft';
import { innermost } from './pick';
import { selectorsFor, usesPosition } from '../infer/selector';
import { stepsOf } from '../infer/steps';
import { baseUrlRemedies } from './text-remedies';
import { type Bench, type Remedy, setting } from '../edits/trial';
import { DAY_FIRST, localeOf, MONTH_FIRST, unitsOf } from '../infer/value-type';

export function fieldRemedies(bench: Bench, page: PageText, { code, rule = '', range }: Finding): Remedy[] {
  const node = allFields(bench.contract.config.fields).findLast((each) => `${rule}.`.startsWith(`${each.rule}.`));
  if (!node) return [];
  const { name, field, path } = node;
  const traces = valueTracesIn(bench.page.analysis.trace ?? []).filter((trace) => trace.rule === node.rule);
  const element = range && innermost(page.document.elements, range);
  const excepting = (selector: string): Remedy => ({
    title: `Leave ${selector} out of ${name}`,
    changes: [(source) => appendValue(source, [...path, 'except'], selector)],
  });
  switch (code) {
    case 'missing-field':
      return [
        ...(element?.name === 'meta'
          ? [option(node, `Read ${name} from the content attribute`, { attr: 'content' })]
          : []),
        option(node, `Make ${name} optional`, { optional: true }),
      ];
    case 'ambiguous-field': {
      const first = !node.parent && traces[0]?.items[0] && innermost(page.document.elements, traces[0].items[0].range);
      const [select] = first && !field.json ? selectorsFor(page.document, [first]) : [];
      return [
        ...(select && !usesPosition(select)
          ? [
              {
                title: `Narrow ${name} to ${select}`,
                changes: [setting(node.isShort ? path : [...path, 'select'], select)],
              },
            ]
          : []),
        option(node, `Take the first match for ${name}`, { pick: 'first' }),
        option(node, `Take all matches for ${name}`, { many: true }),
      ];
    }
    case 'missing-column':
      return columnRemedies(page, node);
    case 'wrong-type':
      return typeRemedies(
        bench,
        page,
        node,
        traces.flatMap(({ items }) => items.map(({ text }) => text)),
      );
    case 'spanning-row':
      return [excepting(':scope > :only-child')];
    case 'unmatched-sibling':
      return element && field.each
        ? [stepsOf(element)[0]!.text].flatMap((step) => [
            option(node, `Take ${step} into ${name} too`, { each: `${field.each}, ${step}` }),
            excepting(step),
          ])
        : [];
    default:
      return [];
  }
}

function option({ path }: FieldNode, title: string, keys: Field): Remedy {
  return { title, changes: Object.entries(keys).map(([key, value]) => setting([...path, key], value as YamlValue)) };
}

function columnRemedies(page: PageText, node: FieldNode): Remedy[] {
  const old = [node.field.column ?? []].flat();
  const taken = node.parent!.children.flatMap(({ field }) => field.column ?? []).map((header) => header.toLowerCase());
  const free = headersOf(page, node.parent!.field).filter((header) => header && !taken.includes(header.toLowerCase()));
  const header =
    nearest(old[0]!, free, String) ?? free.find((each) => each.toLowerCase().includes(old[0]!.toLowerCase()));
  if (header === undefined) return [];
  return [
    option(node, `Read ${node.name} from the column ${quote(header)}`, { column: header }),
    option(node, `Accept the column ${quote(header)} as well`, { column: [header, ...old] }),
  ];
}

function typeRemedies(bench: Bench, page: PageText, node: FieldNode, texts: string[]): Remedy[] {
  const { name, field } = node;
  const locale = field.locale === undefined ? localeOf(page) : undefined;
  const local = locale ? [option(node, `Read ${name} in the page's language (locale: ${locale})`, { locale })] : [];
  if (field.type === 'url')
    return [
      ...baseUrlRemedies(bench),
      ...(field.attr ? [] : [option(node, `Read ${name} from the link's address`, { attr: 'href' })]),
    ];
  if (field.type === 'date' || field.type === 'datetime') {
    const formats = field.format === undefined ? [...DAY_FIRST, ...MONTH_FIRST] : [];
    return [
      ...formats.map((format) =>
        option(node, `Read ${name} with the ${format[0] === 'd' ? 'day' : 'month'} first (format: ${format})`, {
          format,
        }),
      ),
      ...local,
      ...(field.attr
        ? []
        : [option(node, `Read ${name} from the datetime attribute`, { attr: 'datetime' })].filter(() =>
            /\btime\b/.test(String(field.select)),
          )),
      ...(field.type === 'datetime' ? [option(node, `Read ${name} as UTC`, { timeZone: 'UTC' })] : []),
    ];
  }
  const unit = field.unit === undefined ? unitsOf(texts) : undefined;
  return [
    ...local,
    ...(unit ? [option(node, `Allow the unit ${quote([unit].flat()[0]!)} beside ${name}`, { unit })] : []),
    ...(field.type === 'integer' ? [option(node, `Read ${name} as a number with a fraction`, { type: 'number' })] : []),
  ];
}
