import type { FieldView, Range } from '../../server/protocol';
import { button, element } from './dom';

type Reveal = (range: Range) => void;

/** Single values first, then each list as a table. */
export function fieldsView(fields: FieldView[], reveal: Reveal): HTMLElement[] {
  const rows = fields
    .filter(({ list }) => !list)
    .map((field) =>
      element('tr', '', Object.assign(element('th', '', field.name), { scope: 'row' }), cellOf(field, reveal)),
    );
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
    return element('section', '', heading, ...listOf(field, reveal));
  });
  return [...(rows.length > 0 ? [element('table', 'values', ...rows)] : []), ...lists];
}

function listOf({ list, message }: FieldView, reveal: Reveal): HTMLElement[] {
  const { columns, records } = list!;
  const problem = message ? [element('p', 'error', message)] : [];
  if (records.length === 0) return problem;
  const head = element('tr', '', ...['#', ...columns].map((name) => element('th', '', name)));
  const rows = records.map(({ range, fields }, index) =>
    element(
      'tr',
      '',
      element(
        'td',
        'note',
        button('plain', `${index}`, () => reveal(range)),
      ),
      ...fields.map((field) => cellOf(field, reveal)),
    ),
  );
  return [...problem, element('table', 'records', element('thead', '', head), element('tbody', '', ...rows))];
}

function cellOf(field: FieldView, reveal: Reveal): HTMLElement {
  const { state, message, range, values, list } = field;
  const cell = element(
    'td',
    state,
    ...values.map((value) => button('plain value', value.text, () => reveal(value.range))),
  );
  if (list) cell.append(...listOf(field, reveal));
  else if (state === 'absent') cell.append('–');
  else if (values.length === 0) cell.append(button('plain value', state, () => range && reveal(range)));
  if (message) cell.title = message;
  return cell;
}
