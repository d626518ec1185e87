import type { TrialAnalysis } from '../../assist/edits/trial';
import type { Contract } from '../../core/contract/contract';
import { definitionsOf, fieldAt, type FieldPlan, fieldsIn } from '../../core/contract/plan';
import type { Input, Trace, TraceItem } from '../../core/fields/trace';
import { errorsOf, type Fields, type FieldValue, type Finding } from '../../core/result';
import { plural } from '../../core/wording';
import { type Positions, rangeIn, TOP } from '../lsp';
import type { FieldView, RecordView } from '../protocol';
import type { LinkedPage, ReplayedRun } from '../workspace/replays';

const MAX_RECORDS = 500;
const MAX_INPUT_LENGTH = 80;

/** A value as the user sees it: what came out, or else what could not be read. */
export function shownValue({ value, text }: TraceItem): string {
  return value === null ? text : shownResult(value);
}

export function shownResult(value: FieldValue): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** The fields of a whole run, from `first` on: its lists joined, and each followed page in its place. */
export function joinedViews(
  first: Omit<LinkedPage, 'uri'> & { uri?: string },
  contract: Contract,
  run: ReplayedRun,
): FieldView[] {
  const viewsOf = ({ analysis, text, uri }: typeof first): FieldView[] => {
    const { followed, lists } = analysis.links;
    const links = new Map(followed.map((link) => [link.path, link]));
    const recordAt = (path: string): RecordView | undefined => {
      const link = links.get(path);
      const other = link && contract.followed?.get(link.contract)?.contract;
      const page = other && run.pageAt(link, other);
      return page && { uri: page.uri, range: TOP, fields: joinedViews(page, other, run) };
    };
    return fieldViews(analysis, contract.config.fields, text, uri, ({ name, path }) => {
      const own = recordAt(path);
      if (own) return { name, state: 'ok', values: [], group: own.fields };
      const records: RecordView[] = [];
      for (let record; lists.includes(path) && (record = recordAt(`${path}[${records.length}]`));) records.push(record);
      const columns = records[0]?.fields.map((field) => field.name);
      return columns && { name, state: 'ok', values: [], list: { columns, records, total: records.length } };
    });
  };
  const views = viewsOf(first);
  const seen = new Set<typeof first>();
  for (let page: typeof first | undefined = first; page && !seen.has(page);) {
    if (seen.add(page).size > 1) append(views, viewsOf(page), run.repeatsOn(page.analysis));
    page = run.pageAfter(page.analysis);
  }
  return views;
}

/** Fills in the fields that are computed from the whole run, of which no page has a trace. */
export function withRunResults(views: readonly FieldView[], plans: readonly FieldPlan[], values: Fields): FieldView[] {
  return views.map((view) => {
    const plan = plans.find(({ name }) => name === view.name);
    const value = values[view.name];
    if (!plan || value === undefined) return view;
    if (plan.waitsFor && !view.parts) return resultView(view.name, value, plan);
    const inside = (inner: FieldView[], own: FieldValue | undefined): FieldView[] =>
      own ? withRunResults(inner, fieldsIn(plan), own as Fields) : inner;
    if (view.group) return { ...view, group: inside(view.group, value) };
    if (!view.list || !Array.isArray(value)) return view;
    const records = view.list.records.map((record, at) => ({ ...record, fields: inside(record.fields, value[at]) }));
    return { ...view, list: { ...view.list, records } };
  });
}

function resultView(name: string, value: FieldValue, plan: FieldPlan): FieldView {
  if (value === null) return { name, state: 'absent', values: [] };
  const inner = fieldsIn(plan);
  const items = [value].flat();
  if (!inner[0]) return { name, state: 'ok', values: items.map((item) => ({ text: shownResult(item), range: TOP })) };
  const viewsOf = (record: FieldValue): FieldView[] =>
    Object.entries(record as Fields).map(([key, own]) =>
      resultView(
        key,
        own,
        inner.find((each) => each.name === key)!,
      ),
    );
  if (!Array.isArray(value)) return { name, state: 'ok', values: [], group: viewsOf(value) };
  const records = items.slice(0, MAX_RECORDS).map((record) => ({ range: TOP, fields: viewsOf(record) }));
  const columns = Object.keys(items[0] ?? {});
  return { name, state: 'ok', values: [], list: { columns, records, total: items.length } };
}

/** Adds a later page's records to the lists, less the `repeats` among them. */
function append(
  views: readonly FieldView[],
  later: readonly FieldView[],
  repeats: ReadonlySet<string>,
  prefix = '',
): void {
  views.forEach((view, index) => {
    const path = prefix + view.name;
    const { list, group } = later[index] ?? {};
    if (view.group && group) append(view.group, group, repeats, `${path}.`);
    if (!view.list || !list?.records[0]) return;
    if (view.state === 'empty') view.state = 'ok';
    view.list.total += list.total - [...repeats].filter((repeat) => repeat.startsWith(`${path}[`)).length;
    const records = list.records.filter((_, place) => !repeats.has(`${path}[${place}]`));
    view.list.records.push(...records.slice(0, MAX_RECORDS - view.list.records.length));
  });
}

/** `uri` is for a page other than the previewed one, and `followed` gives the view of a field that such a page has filled. */
export function fieldViews(
  { result, trace = [] }: TrialAnalysis,
  plans: FieldPlan[],
  text: Positions,
  uri?: string,
  followed?: (field: Trace) => FieldView | undefined,
): FieldView[] {
  const blamed = blamedByLists(errorsOf(result), plans);
  const valueOf = (rule: string, item: TraceItem): FieldView['values'][number] => ({
    text: shownValue(item),
    range: rangeIn(text, item.range),
    problem: item.problem ?? blamed.get(`${rule} ${item.range.start}`),
  });
  /** In short, as every record may read the same long list. A variable has no place in the page. */
  const inputViewOf = ({ name, value, trace: own }: Input): FieldView => {
    const place = own && (own.kind === 'value' ? own.items : own.records)[0]?.range;
    const range = place ?? own?.range;
    const shown = Array.isArray(value) ? plural(value.length, 'item') : shownResult(value).slice(0, MAX_INPUT_LENGTH);
    return { name, uri, state: own?.state ?? 'ok', values: [{ text: shown, range: range && rangeIn(text, range) }] };
  };
  const viewOf = (field: Trace): FieldView => {
    const { name, state, message, rule } = field;
    const linked = followed?.(field);
    if (linked) return linked;
    const parts = field.computed?.inputs.map(inputViewOf);
    const view = {
      name,
      uri,
      state,
      message,
      range: field.range && rangeIn(text, field.range),
      ...(parts?.[0] && { parts }),
    };
    if (field.kind === 'value') {
      if (field.fallback !== undefined) return { ...view, values: [{ text: shownResult(field.fallback) }] };
      const values = field.items.slice(0, MAX_RECORDS).map((item) => valueOf(rule, item));
      return field.parts?.[0] ? { ...view, values, parts: field.parts.map(viewOf) } : { ...view, values };
    }
    if (field.kind === 'group') return { ...view, values: [], group: field.records[0]?.fields.map(viewOf) };
    const records = field.records
      .slice(0, MAX_RECORDS)
      .map(({ range, fields }) => ({ uri, range: rangeIn(text, range), fields: fields.map(viewOf) }));
    return { ...view, values: [], list: { columns: field.columns, records, total: field.records.length } };
  };
  return trace.map(viewOf);
}

/** A list's `key` and `order` fail at values that are right in themselves. The messages, by each value's rule and start. */
function blamedByLists(errors: readonly Finding[], plans: FieldPlan[]): Map<string, string> {
  const blamed = new Map<string, string>();
  for (const { code, rule, range, message } of errors) {
    const list = code === 'duplicate-key' || code === 'wrong-order' ? fieldAt(plans, rule!) : undefined;
    if (list?.kind !== 'list') continue;
    const name = code === 'wrong-order' ? list.order?.by : list.key[0];
    for (const definition of list.fields.filter((field) => field.name === name).flatMap(definitionsOf))
      blamed.set(`${definition.rule} ${range?.start}`, message);
  }
  return blamed;
}
