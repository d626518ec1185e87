# The expected values are model-labelled. `status` is what `check` gives, `text` what `extract` gives, `fields` the
# result's fields, and `finding` a code among its findings.
- name: heading-and-date
  contract: |
    version: 1
    require: [{ heading: release notes }, { pattern: '\d{4}-\d{2}-\d{2}' }]
  html: <h1>Release&nbsp;<em>Notes</em></h1><p>A &amp; B shipped <time>2026-03-04</time></p>
  expect: { status: ok, text: "Release Notes\nA & B shipped 2026-03-04" }

- name: heading-only-in-skipped-region
  contract: |
    version: 1
    text: { skip: [nav] }
    require: [{ heading: Release notes }]
  html: <nav><h2>Release notes</h2></nav><p>Welcome to our new site</p>
  expect: { status: contract-failed, finding: missing-heading }

- name: root-is-gone
  contract: |
    version: 1
    text: { root: main }
  html: <div id="content"><h1>Release notes</h1></div>
  expect: { status: contract-failed }

- name: error-marker-wins
  contract: |
    version: 1
    require: [{ heading: Release notes }]
    reject: [{ text: temporarily unavailable }]
  html: <h1>Release notes</h1><p>This section is temporarily unavailable.</p>
  expect: { status: error-page }

- name: article-about-captchas
  html: <title>Why a CAPTCHA says Access denied</title><h1>Bot checks explained</h1><p>Many sites show a captcha before a page.</p>
  expect: { status: ok }

- name: plain-text
  html: "Fish &amp; chips\r\n\r\n  served   daily\n"
  expect: { status: ok, text: "Fish & chips\nserved daily" }

- name: empty-file
  html: ''
  expect: { status: contract-failed }

- name: rows-and-layout-tables
  html: <table><tr><td><td><p>Mon</p><td>Tue<td></table><table><tr><td><h2>Menu</h2>Soup<td>Bread</table>
  expect: { text: "\tMon\tTue\nMenu\nSoup\nBread" }

- name: empty-inside-a-number
  contract: '{ version: 1, empty: [{ text: 0 jobs }, { text: "Open: 0" }] }'
  html: '<p>10 jobs</p><p>1,0 jobs</p><p>Open: 07</p>'
  expect: { status: ok }

- name: empty-with-a-whole-number
  contract: '{ version: 1, empty: [{ text: 0 jobs }] }'
  html: <p>10 jobs last week, 0 jobs now.</p>
  expect: { status: empty }

- name: shell-with-data-that-is-no-json
  contract: '{ version: 1, fields: { name: { select: script, after: "state =", json: $.name } } }'
  html: '<div id="app"></div><script>state = {name: "Old"};</script>'
  expect: { status: contract-failed, finding: invalid-json }
