import type { FieldView, Range } from '../../server/protocol';
import { button, element } from './dom';

/** `uri` is that of another page than the previewed one. */
type Reveal = (range: Range, uri?: string) => void;

/** Single values and groups first, then each list as a table. */
export function fieldsView(fields: FieldView[], reveal: Reveal): HTMLElement[] {
  const singles = fields.filter(({ list }) => !list);
  const lists = fields.flatMap((field) => {
    if (!field.list) return [];
    const { total, records } = field.list;
    const count = `${total} ${total === 1 ? 'record' : 'records'}${records.length < total ? `, the first ${records.length} shown` : ''}`;
    const heading = element(
      'h2',
      '',
      field.name,
      element('span', 'note', field.state === 'empty' ? 'confirmed empty' : count),
    );
    return element(
      'section',
      '',
      heading,
      ...(field.parts ? [partButtons(field.parts, reveal)] : []),
      ...listTable(field, reveal),
    );
  });
  return [...(singles.length > 0 ? [valuesTable(singles, reveal)] : []), ...lists];
}

function valuesTable(fields: FieldView[], reveal: Reveal): HTMLElement {
  const rows = fields.map((field) =>
    element('tr', '', Object.assign(element('th', '', field.name), { scope: 'row' }), cellOf(field, reveal)),
  );
  return element('table', 'values', ...rows);
}

/** A template's parts, or an expression's inputs. Each that is in the page leads there. */
function partButtons(parts: FieldView[], reveal: Reveal): HTMLElement {
  const buttons = parts.map(({ name, state, values: [value], range, uri }) => {
    const place = value?.range ?? range;
    const label = `${name}: ${value?.text ?? state}`;
    return place ? button('plain', label, () => reveal(place, uri)) : element('span', '', label);
  });
  return element('div', 'note parts', ...buttons);
}

function listTable({ list, message }: FieldView, reveal: Reveal): HTMLElement[] {
  const { columns, records } = list!;
  const problem = message ? [element('p', 'error', message)] : [];
  if (records.length === 0) return problem;
  const head = element('tr', '', ...['#', ...columns].map((name) => element('th', '', name)));
  const rows = records.map(({ uri, range, fields }, index) =>
    element(
      'tr',
      '',
      element(
        'td',
        'note',
        button('plain', `${index}`, () => reveal(range, uri)),
      ),
      ...fields.map((field) => cellOf(field, reveal)),
    ),
  );
  return [...problem, element('table', 'records', element('thead', '', head), element('tbody', '', ...rows))];
}

function cellOf(field: FieldView, reveal: Reveal): HTMLElement {
  const { state, message, range, values, list, group, parts, uri } = field;
  const blamed = values.filter(({ problem }) => problem !== undefined);
  // Among several values only the failing ones are marked, and a list marks its own cells.
  const isWhole = values.length === 1 || (blamed.length === 0 && !list?.records[0]);
  const cell = element(
    'td',
    !isWhole ? 'ok' : blamed[0] ? 'failed' : state,
    ...values.map(({ text, range: place, problem }) =>
      place
        ? button(`plain value${problem && !isWhole ? ' failed' : ''}`, text, () => reveal(place, uri), problem)
        : `${text} (default)`,
    ),
  );
  if (list) cell.append(...listTable(field, reveal));
  else if (group) cell.append(valuesTable(group, reveal));
  else if (values.length === 0) {
    cell.append(state === 'absent' ? '–' : button('plain value', state, () => range && reveal(range, uri)));
  }
  if (parts) cell.append(partButtons(parts, reveal));
  if (message) cell.title = message;
  return cell;
}
