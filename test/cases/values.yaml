# The keys that give final values, one case each. The expected values are model-labelled.
- name: replace-case-split-and-constant
  contract: |
    version: 1
    fields:
      name: { select: h1, replace: [{ pattern: '^P\. ', with: 'People ' }, { pattern: ',? et al\.', with: '' }] }
      code: { select: b, case: upper }
      tags: { select: meta, attr: content, split: ',', many: true }
      status: { value: Published }
  html: <meta name=keywords content="tax, appeal,, costs"><h1>P. v. Acme, et al.</h1><b>ab-12</b>
  expect: { status: ok, fields: { name: People v. Acme, code: AB-12, tags: [tax, appeal, costs], status: Published } }

- name: year-from-the-heading-above
  contract: |
    version: 1
    fields:
      meetings:
        each: li
        fields:
          start:
            template: '{day}, {year} 16:00'
            parts: { day: { pattern: '^\w+ \d+' }, year: { preceding: h2 } }
            type: datetime
            timeZone: America/Chicago
  html: <h2>2026</h2><ul><li>April 8 (agenda)<li>December 9</ul><h2>2025</h2><ul><li>May 14</ul>
  expect:
    status: ok
    fields: { meetings: [{ start: '2026-04-08T21:00:00Z' }, { start: '2026-12-09T22:00:00Z' }, { start: '2025-05-14T21:00:00Z' }] }

- name: price-from-two-elements
  contract: |
    version: 1
    fields:
      price: { template: '{whole}.{cents}', parts: { whole: .whole, cents: .cents }, type: number }
  html: <p>$<span class=whole>42</span><span class=cents>95</span></p>
  expect: { status: ok, fields: { price: 42.95 } }

- name: template-with-a-lost-part
  contract: |
    version: 1
    fields:
      price: { template: '{whole}.{cents}', parts: { whole: .whole, cents: .cents }, type: number }
  html: <p>$<span class=whole>42</span><span class=fraction>95</span></p>
  expect: { status: contract-failed, finding: missing-field }

- name: labels
  contract: |
    version: 1
    fields:
      room: { label: Room }
      seats: { label: Seats, type: integer }
      chair: { label: chair }
  html: <dl><dt>Room<dd>4B<dt>Room size<dd>Large</dl><table><tr><th>Seats:<td>40</table><p><b>Chair:</b> The clerk<br><b>Notes:</b> None</p>
  expect: { status: ok, fields: { room: 4B, seats: 40, chair: The clerk } }

- name: default-and-attribute-alternatives
  url: https://example.org/
  contract: |
    version: 1
    fields:
      posts:
        each: article
        fields:
          room: { select: p, pattern: 'Room: (\S+)', default: null }
          image: { select: img, attr: [data-src, src], type: url }
          link: { select: a, attr: href, type: url, query: [id] }
  html: '<article><p>Room: 4B</p><img src=/1.webp><a href="/p?trk=z8&id=7">A</a></article><article><p>Online</p><img src="data:," data-src=/2.webp><a href="/p?id=8&trk=z9">B</a></article>'
  expect:
    status: ok
    fields:
      posts:
        - { room: 4B, image: 'https://example.org/1.webp', link: 'https://example.org/p?id=7' }
        - { room: null, image: 'https://example.org/2.webp', link: 'https://example.org/p?id=8' }

- name: date-without-a-year
  now: '2026-12-26T08:00:00Z'
  contract: |
    version: 1
    fields:
      next: { select: .next, type: date, year: next }
      last: { select: .last, type: date, year: last }
  html: <p class=next>Saturday 2nd January</p><p class=last>December 28</p>
  expect: { status: ok, fields: { next: '2027-01-02', last: '2025-12-28' } }

- name: formats-of-a-clerk
  contract: |
    version: 1
    fields:
      starts: { select: p, many: true, type: datetime, timeZone: UTC, format: ['MM/dd/yyyy h:mm a', 'MM/dd/yyyy h a'] }
  html: <p>06/12/2026<br>9:30 A.M.</p><p>06/13/2026 2 p.m.</p>
  expect: { status: ok, fields: { starts: ['2026-06-12T09:30:00Z', '2026-06-13T14:00:00Z'] } }

- name: duration-and-money
  contract: |
    version: 1
    fields:
      times: { select: time, many: true, type: duration }
      prices: { select: b, many: true, type: money, currency: USD }
      abroad: { select: i, type: money }
  html: <time>PT1H30M</time> <time>1 h 5 min</time> <b>$1.25</b> <b>USD 3</b> <i>£51.00</i>
  expect:
    status: ok
    fields:
      times: [5400, 3900]
      prices: [{ amount: 1.25, currency: USD }, { amount: 3, currency: USD }]
      abroad: { amount: 51, currency: GBP }

- name: json-ld-as-published
  contract: |
    version: 1
    fields:
      name: { ld: Product.name }
      price: { ld: Product.offers.price, type: number }
      brand: { ld: Product.brand.name }
  html: '<script type="application/ld+json">{"@type":"WebSite","name":"Shop"}</script><script type="application/ld+json">{"@graph":[{"@id":"#b","@type":"Brand","name":"Acme"},{"@type":["Product","Thing"],"name":"Mac &amp; Cheese","brand":{"@id":"#b"},"offers":[{"price":"3.50"}]}]}</script><p>Food</p>'
  expect: { status: ok, fields: { name: Mac & Cheese, price: 3.5, brand: Acme } }

- name: records-in-a-script
  contract: |
    version: 1
    fields:
      models: { select: script, after: 'var models =', json: '$.list[*]', fields: { name: $.name } }
      values: { select: script, pattern: '"value":(\d+)', global: true, many: true, type: integer }
  html: '<p>Trade-in</p><script>var n = 1; var models = {"list":[{"name":"Tab};","value":120},{"name":"Mini","value":45}]}; show(models);</script>'
  expect: { status: ok, fields: { models: [{ name: 'Tab};' }, { name: Mini }], values: [120, 45] } }

- name: json-body
  contract: |
    version: 1
    input: { format: json }
    fields:
      rows: { json: '$.data[*]', fields: { t: $.t, u: $.u } }
  html: '{"data":[{"t":"a<b","u":"?a=1&region=3"},{"t":"d>e","u":"?b=1"}]}'
  expect: { status: ok, fields: { rows: [{ t: 'a<b', u: '?a=1&region=3' }, { t: 'd>e', u: '?b=1' }] } }

- name: group-and-lead
  contract: |
    version: 1
    fields:
      location: { select: address, fields: { name: b, street: i } }
      parts: { sections: h2, within: main, lead: true, fields: { heading: { select: h2, optional: true }, text: p } }
  html: <address><b>Hall</b><i>1 Main St</i></address><b>Menu</b><main><p>Intro</p><h2>A</h2><p>One</p></main>
  expect:
    status: ok
    fields: { location: { name: Hall, street: 1 Main St }, parts: [{ heading: null, text: Intro }, { heading: A, text: One }] }

- name: filter-may-leave-nothing
  contract: |
    version: 1
    fields:
      total: { select: p, pattern: '\d+', type: integer }
      cases: { each: li, count: total, where: { court: Family }, fields: { court: b, id: i } }
  html: <p>2 results</p><ul><li><b>Tax</b><i>1</i><li><b>Civil</b></ul>
  expect: { status: ok, fields: { total: 2, cases: [] } }

- name: count-catches-a-short-list
  contract: |
    version: 1
    fields:
      total: { select: p, pattern: '\d+', type: integer }
      cases: { each: li.case, count: total, fields: { id: i } }
  html: <p>3 results</p><ul><li class=case><i>1</i><li class=case><i>2</i></ul>
  expect: { status: contract-failed }

- name: either-design
  contract: |
    version: 1
    fields:
      plans:
        either:
          - { each: .card, fields: { plan: h3 } }
          - { table: table, fields: { plan: { column: Plan } } }
  html: <table><tr><th>Plan<tr><td>Basic</table>
  expect: { status: ok, fields: { plans: [{ plan: Basic }] }, finding: alternative-used }
