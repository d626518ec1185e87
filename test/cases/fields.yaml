# The expected values are model-labelled. `status` is what `check` gives, `text` what `extract` gives, `fields` the
# result's fields, and `finding` a code among its findings.
- name: fields-changelog-without-wrappers
  contract: |
    version: 1
    fields:
      releases:
        sections: h2
        except: .unreleased
        key: version
        order: { by: version, direction: descending }
        fields:
          version: { select: h2, pattern: 'v(\S+)', type: version }
          date: { select: .date, type: date }
          changes: { select: li, many: true, optional: true }
  html: |
    <h1>Changelog</h1><h2 class="unreleased">Unreleased</h2><ul><li>Soon</ul>
    <h2>v1.10.0</h2><p class="date">March 3rd, 2026</p><ul><li>Faster<li>Smaller</ul>
    <h2>v1.9.2</h2><p class="date">Sept 14, 2025</p>
  expect:
    status: ok
    fields:
      releases:
        - { version: 1.10.0, date: '2026-03-03', changes: [Faster, Smaller] }
        - { version: 1.9.2, date: '2025-09-14', changes: [] }

- name: fields-columns-by-header
  contract: |
    version: 1
    fields:
      fares:
        table: '#fares'
        fields:
          line: { column: line }
          ticket: { column: Ticket }
          price: { column: Price, type: number, locale: de }
  html: |
    <table id="fares"><thead><tr><th>Line<th>Price<th>Ticket
    <tbody><tr><td rowspan="2">Ferry<td>3,50&nbsp;€<td>Single<tr><td>1.250 €<td>Year
    <tfoot><tr><td colspan="3">Prices include tax</table>
  expect:
    status: ok
    fields:
      fares:
        - { line: Ferry, ticket: Single, price: 3.5 }
        - { line: Ferry, ticket: Year, price: 1250 }

- name: fields-wrong-number-grouping
  contract: |
    version: 1
    fields: { price: { select: .price, type: number } }
  html: <p class="price">3,50 €</p>
  expect: { status: contract-failed }

- name: fields-two-prices
  contract: |
    version: 1
    fields: { price: { select: .price, type: number } }
  html: <p><s class="price">$12.00</s> <b class="price">$9.00</b></p>
  expect: { status: contract-failed, finding: ambiguous-field }

- name: fields-day-or-month-first
  contract: |
    version: 1
    fields: { date: { select: time, type: date } }
  html: <time>03/04/2026</time>
  expect: { status: contract-failed }

- name: fields-links-and-missing-values
  contract: |
    version: 1
    url: https://example.org/news/
    fields:
      posts:
        each: a.card
        fields:
          title: h3
          link: { attr: href, type: url }
          author: { select: .by, optional: true }
  html: |
    <base href="/2026/"><a class="card" href="tides?x=1&amp;y=2"><h3>Tides</h3></a>
    <a class="card" href="//cdn.example.org/p"><h3>Ports</h3><span class="by">Desk</span></a>
  expect:
    status: ok
    fields:
      posts:
        - { title: Tides, link: 'https://example.org/2026/tides?x=1&y=2', author: null }
        - { title: Ports, link: 'https://cdn.example.org/p', author: Desk }

- name: fields-json-ld
  contract: |
    version: 1
    fields:
      price:
        select: script[type="application/ld+json"]
        json: $['@graph'][?@['@type']=='Product'].offers.price
        type: number
  html: |
    <script type="application/ld+json">{"@type":"WebSite"}</script>
    <script type="application/ld+json">{"@graph":[{"@type":"Brand"},{"@type":"Product","offers":{"price":"19.90"}}]}</script>
    <h1>Kettle</h1>
  expect: { status: ok, fields: { price: 19.9 } }

- name: fields-confirmed-empty
  contract: &incidents |
    version: 1
    empty: [{ text: No open incidents }]
    fields: { incidents: { each: .incident, fields: { title: h3 } } }
  html: <h1>Status</h1><p>No open incidents</p>
  expect: { status: empty, fields: { incidents: [] } }

- name: fields-renamed-class-is-not-empty
  contract: *incidents
  html: <h1>Status</h1><div class="event"><h3>Outage</h3></div>
  expect: { status: contract-failed }

- name: fields-empty-marker-beside-records
  contract: *incidents
  html: <h1>Status</h1><p>No open incidents</p><div class="incident"><h3>Outage</h3></div>
  expect: { status: contract-failed }

- name: fields-magnitude-is-not-a-unit
  contract: |
    version: 1
    fields: { revenue: { select: b, type: number } }
  html: <p>Revenue <b>$12 million</b></p>
  expect: { status: contract-failed }

- name: fields-shell-with-embedded-data
  contract: |
    version: 1
    fields:
      title: title
      builds: { select: '#__NEXT_DATA__', json: '$.props.builds[*]', fields: { id: $.id } }
  html: |
    <title>Builds</title><div id="__next"></div>
    <script id="__NEXT_DATA__" type="application/json">{"props":{"builds":[{"id":"a1"},{"id":"b2"}]}}</script>
  expect: { status: ok, fields: { title: Builds, builds: [{ id: a1 }, { id: b2 }] } }

- name: fields-one-empty-list-excuses-no-other
  contract: |
    version: 1
    fields:
      incidents: { each: .incident, empty: [{ text: No open incidents }], fields: { title: h3 } }
      works: { each: .work, fields: { title: h3 } }
  html: <p>No open incidents</p><div class="planned"><h3>Cable swap</h3></div>
  expect: { status: contract-failed }
