# Expressions, `unique`, `parse` and empty arrays. The expected values are model-labelled.
- name: arithmetic
  contract: |
    version: 1
    input: { format: json }
    fields:
      lots:
        json: $.lots[*]
        fields:
          total: { json: $.total, type: integer }
          free: { compute: total - taken, parts: { taken: { json: $.taken, type: integer } }, type: integer }
  html: '{"lots":[{"total":40,"taken":15},{"total":9,"taken":9}]}'
  expect: {"status":"ok","fields":{"lots":[{"total":40,"free":25},{"total":9,"free":0}]}}

- name: condition-and-variable
  contract: |
    version: 1
    vars: { limit: 100 }
    fields:
      price: { select: b, type: number }
      cheap: { compute: price < limit, type: boolean }
  html: <b>$89</b>
  expect: {"status":"ok","fields":{"price":89,"cheap":true}}

- name: grouping
  contract: |
    version: 1
    fields:
      cases:
        compute: 'Object.entries(Object.groupBy(rows, (row) => row.id)).map(([id, own]) => ({ id, files: own.map((row) => row.file) }))'
        parts: { rows: { each: li, fields: { id: b, file: i } } }
        key: id
        fields: { id: $.id, files: { json: $.files, many: true } }
  html: <ul><li><b>A-1</b> <i>majority</i><li><b>A-2</b> <i>order</i><li><b>A-1</b> <i>dissent</i></ul>
  expect: {"status":"ok","fields":{"cases":[{"id":"A-1","files":["majority","dissent"]},{"id":"A-2","files":["order"]}]}}

- name: relative-date
  now: 2026-03-04T00:00:00Z
  contract: |
    version: 1
    fields:
      meetings:
        each: li
        where: 'day >= addDays(today, -90)'
        fields: { day: { type: date } }
  html: <ul><li>2026-03-01<li>2025-06-01</ul>
  expect: {"status":"ok","fields":{"meetings":[{"day":"2026-03-01"}]}}

- name: top-level-value-in-a-record
  contract: |
    version: 1
    fields:
      currency: h1
      rates: { each: li, fields: { rate: { type: number }, name: { compute: 'top.currency + " " + rate' } } }
  html: <h1>EUR</h1><ul><li>1.5</ul>
  expect: {"status":"ok","fields":{"currency":"EUR","rates":[{"rate":1.5,"name":"EUR 1.5"}]}}

- name: not-a-number
  contract: |
    version: 1
    fields:
      name: b
      half: { compute: name / 2, type: number }
  html: <b>Lamp</b>
  expect: {"status":"contract-failed"}

- name: endless-expression
  contract: |
    version: 1
    fields:
      n: { compute: '(() => { for (;;); })()' }
  html: <p>Text</p>
  expect: {"status":"contract-failed"}

- name: expression-sees-no-host
  contract: |
    version: 1
    fields:
      seen: { compute: '[typeof process, typeof require, typeof fetch].join()' }
  html: <p>Text</p>
  expect: {"status":"ok","fields":{"seen":"undefined,undefined,undefined"}}

- name: expression-has-the-clock-of-the-check
  now: 2019-06-01T00:00:00Z
  contract: |
    version: 1
    fields:
      year: { compute: new Date().getFullYear(), type: integer }
  html: <p>Text</p>
  expect: {"status":"ok","fields":{"year":2019}}

- name: unique-records
  contract: |
    version: 1
    fields:
      links: { each: li, key: id, unique: true, fields: { id: b } }
  html: <ul><li><b>1</b><li><b>2</b><li><b>1</b></ul>
  expect: {"status":"ok","fields":{"links":[{"id":"1"},{"id":"2"}]}}

- name: empty-array
  contract: |
    version: 1
    input: { format: json }
    fields:
      items: { json: '$.items[*]', fields: { id: $.id } }
  html: '{"items":[]}'
  expect: {"status":"empty","fields":{"items":[]}}

- name: missing-array
  contract: |
    version: 1
    input: { format: json }
    fields:
      items: { json: '$.items[*]', fields: { id: $.id } }
  html: '{"results":[]}'
  expect: {"status":"contract-failed"}

- name: html-inside-json
  contract: |
    version: 1
    input: { format: json }
    fields:
      flats: { json: $.html, parse: html, each: li.flat, fields: { street: b } }
  html: '{"more":false,"html":"<ul><li class=\"flat\"><b>Mill Street 4<\/b><\/li><li class=\"flat\"><b>Old Quay 9<\/b><\/li><\/ul>"}'
  expect: {"status":"ok","fields":{"flats":[{"street":"Mill Street 4"},{"street":"Old Quay 9"}]}}
