// Builds the Fields tab's data for a whole run. The lists of all pages are joined, and followed pages are nested in
// their fields.
import type { Analysis } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import { joinsPages } from '../../core/contract/pages';
import { fieldAt, type FieldPlan, fieldsIn, type ListPlan } from '../../core/contract/plan';
import { resultFields } from '../../core/contract/result-fields';
import type { FollowedLink } from '../../core/fields/links';
import { identityOf, keyOf } from '../../core/fields/list-rules';
import { fieldsOf, topListsIn, type Trace } from '../../core/fields/trace';
import { countWhile } from '../../core/range';
import { contentOf, errorsOf, type Fields, type FieldValue, type Finding } from '../../core/result';
import { rangeIn, FILE_START } from '../lsp';
import type { FieldView, RecordView } from '../protocol';
import type { LinkedPage, ReplayedRun } from '../workspace/replays';
import { fieldViews, isFailing, MAX_SHOWN, shownRecords, formatResult } from './field-views';

/** A page of the run. `uri` is undefined for the previewed page. */
type RunPage = Omit<LinkedPage, 'uri'> & { uri?: string };

export function runViews(first: RunPage, contract: Contract, run: ReplayedRun): FieldView[] {
  const views = new RunViews(first, run).joinedViews(first, contract);
  return withRunResults(views, resultFields(contract), contentOf(run.result).fields);
}

class RunViews {
  private readonly errorsByPage = new Map<Analysis | undefined, Finding[]>();
  /**
   * Set if an error of the run's first contract stopped the run. `page` is undefined if the recording lacks that page.
   */
  private readonly stoppedAt: { page?: RunPage } | undefined;

  constructor(
    private readonly first: RunPage,
    private readonly run: ReplayedRun,
  ) {
    for (const error of errorsOf(run.result)) {
      const { page, contract } = run.placeOf(error) ?? { page: first };
      this.errorsByPage.set(page?.analysis, [...this.errorsOn(page), error]);
      if (!contract) this.stoppedAt ??= { page };
    }
  }

  /** Returns the fields of `start`, with the records of the following pages appended. */
  joinedViews(start: RunPage, contract: Contract): FieldView[] {
    const pages = new Set([start]);
    for (const page of pages) pages.add(this.pageAfter(page, contract, start) ?? start);
    const [, ...laterPages] = pages;
    const views = this.viewsOf(start, contract);
    const seen = new Set<string>();
    if (laterPages[0]) duplicatesOn(start, contract, seen);
    for (const page of laterPages) {
      const { dropped, duplicateKeys } = duplicatesOn(page, contract, seen);
      appendRecords(views, this.viewsOf(page, contract, duplicateKeys), dropped);
    }
    if (this.hasUnreadPages(laterPages.at(-1) ?? start, contract, start))
      for (const list of topListViews(views)) list.hasUnreadPages = true;
    return views;
  }

  private errorsOn(page: RunPage | undefined): Finding[] {
    return this.errorsByPage.get(page?.analysis) ?? [];
  }

  /**
   * Returns the next page. The run knows only the next pages that passed, so a failed page is found by its link or its
   * error.
   */
  private pageAfter({ analysis }: RunPage, contract: Contract, start: RunPage): RunPage | undefined {
    const { next } = analysis.links;
    const known = this.run.pageAfter(analysis) ?? (next && this.run.pageAt(next, contract));
    return known ?? (start === this.first ? this.stoppedAt?.page : undefined);
  }

  private hasUnreadPages(last: RunPage, { config }: Contract, start: RunPage): boolean {
    if (last.analysis.links.next) return true;
    if (start !== this.first || !joinsPages(config)) return false;
    const isUnrecorded = this.run.result.findings.some(
      ({ code, rule }) => code === 'not-followed' && (rule === 'next' || rule === 'url'),
    );
    // If pagination does not use a link, the page at which the run stopped may have had a next page.
    return isUnrecorded || (this.stoppedAt !== undefined && !config.next?.link);
  }

  private viewsOf(page: RunPage, contract: Contract, duplicateKeys: readonly Finding[] = []): FieldView[] {
    const { analysis, text, uri } = page;
    const links = new Map(analysis.links.followed.map((link) => [link.path, link]));
    const manyLinks = new Set(analysis.links.lists);
    const followedView = ({ name, path }: Trace): FieldView | undefined => {
      const single = links.get(path);
      if (single) return { name, values: [], ...this.followedPageView(single, page, contract) };
      if (!manyLinks.has(path)) return undefined;
      const records: RecordView[] = [];
      for (let link; (link = links.get(`${path}[${records.length}]`));) {
        const { state, message, group = [], ...place } = this.followedPageView(link, page, contract);
        const problem = state === 'failed' ? message : undefined;
        records.push({ ...place, index: records.length, fields: group, problem, isUnread: state === 'unread' });
      }
      const columns = records.find(({ fields }) => fields[0])?.fields.map((field) => field.name) ?? [];
      const list = { columns, records: shownRecords(records), total: records.length };
      return records[0] && { name, state: 'ok', values: [], list };
    };
    const errors = [...duplicateKeys, ...this.errorsOn(page)];
    const context = { uri, errors, followedView, hasFailed: this.errorsByPage.size > 0 };
    return fieldViews(analysis, contract.config.fields, text, context);
  }

  /** Returns the view of a followed page. If the page was not read, the view has the range of the link. */
  private followedPageView(
    link: FollowedLink,
    from: RunPage,
    contract: Contract,
  ): Pick<FieldView, 'state' | 'message' | 'group'> & Pick<RecordView, 'uri' | 'range'> {
    const linked = contract.followed?.get(link.contract)?.contract;
    const page = linked && this.run.pageAt(link, linked);
    if (!page) return { state: 'unread', uri: from.uri, range: rangeIn(from.text, link.range) };
    const group = this.joinedViews(page, linked);
    // An error that belongs to no field, such as a missing heading, marks the whole page as failed.
    const message = group.some(isFailing) ? undefined : this.errorsOn(page)[0]?.message;
    return { state: message ? 'failed' : 'ok', message, group, uri: page.uri, range: FILE_START };
  }
}

/**
 * Finds the records that also occur on an earlier page, and adds this page's records to `seen`. Returns the paths of
 * the records that `unique` drops, and an error for each duplicate key. The run itself stops at the first duplicate
 * key.
 */
function duplicatesOn(
  { analysis }: RunPage,
  { config }: Contract,
  seen: Set<string>,
): { dropped: Set<string>; duplicateKeys: Finding[] } {
  const isRepeat = (identity: string): boolean => seen.size === seen.add(identity).size;
  const [dropped, duplicateKeys] = [new Set<string>(), [] as Finding[]];
  for (const { path, rule, records } of topListsIn(analysis.trace ?? [])) {
    const plan = fieldAt(config.fields, rule) as ListPlan;
    for (const [index, record] of records.entries()) {
      const key = plan.key[0] === undefined ? undefined : keyOf(plan, record);
      if (plan.isUnique && isRepeat(`${path} ${identityOf(fieldsOf(record.fields))}`)) dropped.add(`${path}[${index}]`);
      else if (key && isRepeat(`${path} ${key.identity}`)) {
        const message = `An earlier record has the key ${key.shown()} too.`;
        duplicateKeys.push({ code: 'duplicate-key', severity: 'error', message, rule, range: key.range });
      }
    }
  }
  return { dropped, duplicateKeys };
}

/** Returns the lists that are not nested in a record. Only these lists continue from page to page. */
function topListViews(views: readonly FieldView[]): NonNullable<FieldView['list']>[] {
  return views.flatMap(({ list, group = [] }) => list ?? topListViews(group));
}

/** Adds a later page's records to the lists. `repeats` are the paths of the records that `unique` drops. */
function appendRecords(
  views: readonly FieldView[],
  later: readonly FieldView[],
  repeats: ReadonlySet<string>,
  prefix = '',
): void {
  views.forEach((view, position) => {
    const path = prefix + view.name;
    const { list, group, message } = later[position] ?? {};
    if (view.group && group) appendRecords(view.group, group, repeats, `${path}.`);
    if (!view.list || !list) return;
    view.message ??= message;
    if (view.state === 'empty' && list.records[0]) view.state = 'ok';
    const { records, total } = view.list;
    const dropped = Array.from({ length: list.total }, (_, at) => at).filter((at) => repeats.has(`${path}[${at}]`));
    const added = list.records
      .filter(({ index }) => !repeats.has(`${path}[${index}]`))
      .map((record) => ({ ...record, index: total + record.index - countWhile(dropped, (at) => at < record.index) }));
    view.list.records = shownRecords([...records, ...added]);
    view.list.total += list.total - dropped.length;
  });
}

/** Fills in the fields that are computed from the whole run, and so have no trace on any page. */
function withRunResults(views: readonly FieldView[], plans: readonly FieldPlan[], values: Fields): FieldView[] {
  return views.map((view) => {
    const plan = plans.find(({ name }) => name === view.name);
    const value = values[view.name];
    if (!plan || value === undefined) return view;
    if (plan.waitsFor && !view.parts) return resultView(view.name, value, plan);
    const inside = (inner: FieldView[], own: FieldValue | undefined): FieldView[] =>
      own ? withRunResults(inner, fieldsIn(plan), own as Fields) : inner;
    if (view.group) return { ...view, group: inside(view.group, value) };
    if (!view.list || !Array.isArray(value)) return view;
    const records = view.list.records.map((record) => ({
      ...record,
      fields: inside(record.fields, value[record.index]),
    }));
    return { ...view, list: { ...view.list, records } };
  });
}

function resultView(name: string, value: FieldValue, plan: FieldPlan): FieldView {
  if (value === null) return { name, state: 'absent', values: [] };
  const inner = fieldsIn(plan);
  const items = [value].flat();
  if (!inner[0])
    return { name, state: 'ok', values: items.map((item) => ({ text: formatResult(item), range: FILE_START })) };
  const viewsOf = (record: FieldValue): FieldView[] =>
    Object.entries(record as Fields).map(([key, own]) =>
      resultView(
        key,
        own,
        inner.find((each) => each.name === key)!,
      ),
    );
  if (!Array.isArray(value)) return { name, state: 'ok', values: [], group: viewsOf(value) };
  const records = items
    .slice(0, MAX_SHOWN)
    .map((record, index) => ({ index, range: FILE_START, fields: viewsOf(record) }));
  const columns = Object.keys(items[0] ?? {});
  return { name, state: 'ok', values: [], list: { columns, records, total: items.length } };
}
