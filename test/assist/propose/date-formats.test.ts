import { expect, test } from 'vitest';
import { check, fixesFor } from './support';

/** Returns, for each quick fix, the keys named in its title and the values that the fixed contract extracts. */
function fixes(dates: string[], keys = 'type: date', lang = 'en', fixtures: string[] = []) {
  const page = `<html lang=${lang}>${dates.map((date) => `<p>${date}`).join('')}`;
  const source = `version: 1\nfields: { v: { select: p, many: true, ${keys} } }\n`;
  return fixesFor('wrong-type', page, source, fixtures).map(({ title, source: fixed }) => {
    const { fields } = check(page, fixed) as any;
    return `${/\((.*)\)$/.exec(title)?.[1] ?? title} → ${fields.v.join(' ')}`;
  });
}

test.each([
  [['23.04.26'], ['format: d.M.yy → 2026-04-23', 'format: yy.M.d → 2023-04-26']],
  [['03/04/2026', '03/25/2026'], ['format: M/d/yyyy → 2026-03-04 2026-03-25']],
  [['2026/4/3'], ['format: yyyy/M/d → 2026-04-03']],
  [['20260423'], ['format: yyyyMMdd → 2026-04-23']],
  [['1776902400'], ['format: unix → 2026-04-23']],
  [['Thu 23/04/2026 9:30 pm'], ['format: EEE d/M/yyyy h:mm a → 2026-04-23']],
  [['Filed on 23-Apr-2026', 'Filed on 2-May-2026'], ["format: 'Filed' 'on' d-MMM-yyyy → 2026-04-23 2026-05-02"]],
  [
    ['23/04'],
    ['next → 2026-04-23', 'last → 2025-04-23', 'nearest → 2026-04-23'].map((year) => `format: d/M, year: ${year}`),
  ],
  [['March 3-10'], []],
  [['3 Okt 2026'], []],
  [['31/31/2026'], []],
  [['to be announced'], []],
])('the date %j', (dates, expected) => {
  expect(fixes(dates)).toEqual(expected);
});

test("a format comes with the page's language and the zone that it needs", () => {
  expect(fixes(['Stand: 23. Okt 26'], 'type: date', 'de')).toContain(
    "format: 'Stand': d. MMM yy, locale: de → 2026-10-23",
  );
  expect(fixes(['23.04.2026 18:30'], 'type: datetime')).toEqual([
    'format: d.M.yyyy H:mm, timeZone: UTC → 2026-04-23T18:30:00Z',
  ]);
  expect(fixes(['23.04.2026 18:30 +02:00'], 'type: datetime')).toEqual([
    'format: d.M.yyyy H:mm XXX → 2026-04-23T16:30:00Z',
  ]);
  expect(fixes(['23.04.2026 10:00-12:00'], 'type: datetime')).toEqual([]);
});

test('a format that no longer fits is replaced, unless a fixture still needs it', () => {
  const keys = 'type: date, format: d/M/yyyy';
  const both = 'format: d/M/yyyy or d.M.yyyy → 2026-04-23';
  expect(fixes(['23.04.2026'], keys)).toEqual(['format: d.M.yyyy → 2026-04-23', both]);
  expect(fixes(['23.04.2026'], keys, 'en', ['<p>22/04/2026'])).toEqual([both]);
});
