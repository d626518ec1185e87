// Repairs of the lists that an expression is computed from.
import { expect, test } from 'vitest';
import { explained } from '../support';

test('a list among the parts is repaired, with a computed field and a replace that has no "with"', () => {
  const rules = `fields:
  names:
    compute: rows.map((row) => row.label)
    many: true
    parts:
      rows:
        each: .row
        fields:
          name: { select: .name, replace: { pattern: '\\*' } }
          label: { compute: name.toUpperCase() }`;
  const good = `<ul>${['Lamp*', 'Desk', 'Sofa'].map((name) => `<li class=row><b class=name>${name}</b></li>`).join('')}</ul>`;
  const { after } = explained(rules, good, good.replaceAll('class=row', 'class=item'));
  expect(after?.fields).toEqual({ names: ['LAMP', 'DESK', 'SOFA'] });
});
