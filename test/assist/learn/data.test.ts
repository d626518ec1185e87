import { stringify } from 'devalue';
import { expect, test } from 'vitest';
import { learn } from '../../../assist/learn/learn';
import { parseContract } from '../../../core/contract/contract';
import { pageOf, resultOf } from '../support';

const ld = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script><p>Text`;

const shop = { tools: [] as object[] };
shop.tools.push({ name: 'Spade', price: 24, shop }, { name: 'Rake', price: 18, shop });

test.each([
  [
    'ld: Event',
    ld([
      { type: 'MusicEvent', name: 'Choir', description: '<p>Sung <b>live</b></p>' },
      { type: 'TheaterEvent', name: 'Play', description: '<p>In <b>two</b> acts</p>' },
    ]),
    [
      { name: 'Choir', about: 'Sung live' },
      { name: 'Play', about: 'In two acts' },
    ],
  ],
  [
    '$.data.tools[*]',
    `<p>Text<script type="application/json" id="__NUXT_DATA__">${stringify({ data: shop })}</script>`,
    [
      { name: 'Spade', price: 24 },
      { name: 'Rake', price: 18 },
    ],
  ],
])('learning finds %s in the data as the core reads it', (source, page, items) => {
  const learned = learn([{ ...pageOf(page, 'page'), values: { items } }]).source!;
  expect(learned).toContain(source);
  expect(resultOf(page, parseContract(learned)).fields).toEqual({ items });
});
