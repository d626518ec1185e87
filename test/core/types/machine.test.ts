import { expect, test } from 'vitest';
import { htmlContract } from '../../support/command';
import { workspace } from '../../support/workspace';

test.each([
  { TZ: 'Pacific/Kiritimati', LC_ALL: 'de_DE.UTF-8' },
  { TZ: 'America/Los_Angeles', LC_ALL: 'ar_EG.UTF-8' },
  { TZ: 'Asia/Kathmandu', LC_ALL: 'th_TH.UTF-8' },
])('values are the same under %j', async (env) => {
  const { root } = workspace({
    'a.extract.yaml': `version: 1
fields:
  number: { select: b, type: number }
  day: { select: i, type: date, maxAgeDays: 1 }
  formatted: { select: u, type: date, format: d MMM yy }
  instant: { select: s, type: datetime, timeZone: Europe/Berlin }
  mail: { select: q, type: datetime }`,
    'a.html': '<b>1,250</b><i>March 4, 2026</i><u>4 Mar 26</u><s>2026-03-04 00:30</s><q>4 Mar 2026 23:30 -0330</q>',
  });
  const args = ['check', 'a.extract.yaml', 'a.html', '--json', '--now', '2026-03-05T23:59:00Z'];
  expect(JSON.parse((await htmlContract(root, args, '', env)).stdout).fields).toEqual({
    number: 1250,
    day: '2026-03-04',
    formatted: '2026-03-04',
    instant: '2026-03-03T23:30:00Z',
    mail: '2026-03-05T03:00:00Z',
  });
});

test('an expectation replays its clock, so a fixture never goes stale', async () => {
  const expectation = { version: 1, status: 'ok', errors: [], text: ['2020-01-01'], fields: { day: '2020-01-01' } };
  const { root } = workspace({
    'a.extract.yaml': 'version: 1\nfields: { day: { select: i, type: date, maxAgeDays: 7 } }',
    'a/old.html': '<i>2020-01-01</i>',
    'a/old.a.expected.json': JSON.stringify({ ...expectation, now: '2020-01-02T00:00:00Z' }),
  });
  expect((await htmlContract(root, ['test'])).code).toBe(0);
  const today = await htmlContract(root, ['check', 'a.extract.yaml', 'a/old.html', '--json']);
  expect(JSON.parse(today.stdout).findings).toMatchObject([{ code: 'value-too-old' }]);
});
