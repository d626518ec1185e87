// The Fields tab: values in tables, where a click on a value reveals its source.
import type { FieldView, Range, RecordView } from '../../server/protocol';
import { enableArrowNavigation } from './arrow-keys';
import { button, element } from './dom';

/** Shows a range in the editor. `uri` is set if the range is not in the previewed page. */
type Reveal = (range: Range, uri?: string) => void;

const NOT_READ = 'not read';

/** Renders single values and groups first, and then each list as a table. */
export function fieldsView(fields: FieldView[], reveal: Reveal): HTMLElement[] {
  if (fields.length === 0) return [];
  const singles = fields.filter(({ list }) => !list);
  const tables = element(
    'div',
    'tables',
    singles.length > 0 && valuesTable(singles, reveal),
    ...fields.filter(({ list }) => list).map((field) => listSection(field, reveal)),
  );
  Object.assign(tables, { role: 'group', ariaLabel: 'Fields' });
  enableArrowNavigation(tables);
  return [tables];
}

function listSection(field: FieldView, reveal: Reveal): HTMLElement {
  const { total, records } = field.list!;
  const count = `${total} ${total === 1 ? 'record' : 'records'}${records.length < total ? `, ${records.length} shown` : ''}`;
  return element(
    'section',
    '',
    element('h2', '', field.name, element('span', 'note', field.state === 'empty' ? 'confirmed empty' : count)),
    field.parts && partButtons(field.parts, reveal),
    ...listTable(field, reveal),
  );
}

function valuesTable(fields: FieldView[], reveal: Reveal): HTMLElement {
  const rows = fields.map((field) =>
    element('tr', '', Object.assign(element('th', '', field.name), { scope: 'row' }), cellOf(field, reveal)),
  );
  return element('table', 'values', ...rows);
}

/**
 * Renders a template's parts or an expression's inputs. A click on a part that comes from the page shows its source.
 */
function partButtons(parts: FieldView[], reveal: Reveal): HTMLElement {
  const buttons = parts.map(({ name, state, values: [value], range, uri }) => {
    const sourceRange = value?.range ?? range;
    const label = `${name}: ${value?.text ?? state}`;
    return sourceRange ? button('plain', label, () => reveal(sourceRange, uri)) : element('span', '', label);
  });
  return element('div', 'note parts', ...buttons);
}

function listTable({ list, message }: FieldView, reveal: Reveal): HTMLElement[] {
  const { columns, records, total, hasUnreadPages } = list!;
  const wideCell = (text: string, colSpan: number): HTMLElement =>
    Object.assign(element('td', 'note', text), { colSpan });
  const rowOf = ({ index, uri, range, fields, problem, isUnread }: RecordView): HTMLElement =>
    element(
      'tr',
      '',
      element(
        'td',
        problem ? 'failed' : 'note',
        button('plain value', `${index}`, () => reveal(range, uri), problem),
      ),
      ...(isUnread ? [wideCell(NOT_READ, columns.length)] : fields.map((field) => cellOf(field, reveal))),
    );
  const head = element('tr', '', ...['#', ...columns].map((name) => element('th', '', name)));
  const rows = withGaps(records, total, rowOf, (text) => element('tr', '', wideCell(text, columns.length + 1)));
  return [
    message !== undefined && element('p', 'error', message),
    hasUnreadPages && element('p', 'note', 'Later pages were not read.'),
    records.length > 0 && element('table', 'records', element('thead', '', head), element('tbody', '', ...rows)),
  ].filter((part) => part instanceof HTMLElement);
}

/** Renders the items that the server has sent, with a note wherever items were omitted. */
function withGaps<Item extends { index?: number }>(
  items: readonly Item[],
  total: number,
  draw: (item: Item) => HTMLElement,
  drawGap: (text: string) => HTMLElement,
): HTMLElement[] {
  const gap = (count: number): HTMLElement[] => (count > 0 ? [drawGap(`${count} not shown`)] : []);
  let next = 0;
  const drawn = items.flatMap((item) => {
    const { index = next } = item;
    const omitted = index - next;
    next = index + 1;
    return [...gap(omitted), draw(item)];
  });
  return [...drawn, ...gap(total - next)];
}

function cellOf(field: FieldView, reveal: Reveal): HTMLElement {
  const { state, message, range, values, valueCount = 0, list, group, parts, uri } = field;
  const hasFailingValue = values.some(({ problem }) => problem !== undefined);
  // Among several values only the failing ones are marked, and a list marks its own cells.
  const marksWholeCell = values.length === 1 || (!hasFailingValue && !list?.records[0]);
  const valueButton = (label: string, sourceRange: Range | undefined, problem?: string): HTMLElement =>
    button(
      `plain value${problem && !marksWholeCell ? ' failed' : ''}`,
      label,
      () => sourceRange && reveal(sourceRange, uri),
      problem,
    );
  const cell = element(
    'td',
    !marksWholeCell ? 'ok' : hasFailingValue ? 'failed' : state,
    ...withGaps(
      values,
      valueCount,
      ({ text, range: sourceRange, problem }) =>
        valueButton(sourceRange ? text : `${text} (default)`, sourceRange, problem),
      (text) => element('div', 'note', text),
    ),
  );
  if (list) cell.append(...listTable(field, reveal));
  else if (group) cell.append(valuesTable(group, reveal));
  else if (values.length === 0)
    cell.append(valueButton(state === 'absent' ? '–' : state === 'unread' ? NOT_READ : state, range));
  if (parts) cell.append(partButtons(parts, reveal));
  if (message) cell.title = message;
  return cell;
}
