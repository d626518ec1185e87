# `url` is given to the check. Each case gives the right value, or fails with a finding that names the cause.

- name: doubt-struck-price
  contract: |
    version: 1
    fields:
      price: { select: p, pattern: '^\S+', type: number }
  html: <p><del>$20</del> <ins>$15</ins></p>
  expect: {"status": "ok", "fields": {"price": 15}}

- name: doubt-hidden-sort-key
  contract: |
    version: 1
    fields:
      people: { table: table, fields: { name: { column: Name } } }
  html: <table><tr><th>Name<tr><td><span style="display:none">Zzz !</span>Ada</table>
  expect: {"status": "ok", "fields": {"people": [{"name": "Ada"}]}}

- name: doubt-cut-out-of-a-number
  contract: |
    version: 1
    fields:
      price: { select: p, pattern: '(\d+) USD', type: number }
  html: <p>1,299 USD</p>
  expect: {"status": "contract-failed", "finding": "split-number"}

- name: doubt-pattern-matches-twice
  contract: |
    version: 1
    fields:
      price: { select: p, pattern: '\$(\d+)', type: number }
  html: <p>Save $5! Now $35</p>
  expect: {"status": "contract-failed", "finding": "more-matches"}

- name: doubt-pattern-matches-twice-as-meant
  contract: |
    version: 1
    fields:
      saving: { select: p, pattern: '\$(\d+)', type: number, allow: [more-matches] }
  html: <p>Save $5! Now $35</p>
  expect: {"status": "ok", "fields": {"saving": 5}}

- name: doubt-point-may-group
  contract: |
    version: 1
    fields:
      price: { select: p, type: number }
  html: <p>$19.990</p>
  expect: {"status": "contract-failed", "finding": "doubtful-number"}

- name: doubt-new-entry-in-new-markup
  contract: |
    version: 1
    fields:
      cases: { each: .c, fields: { id: b, title: i } }
  html: <ul><li class="c-new"><b>4</b> <i>Case number 4</i></li><li class="c"><b>3</b> <i>Case number 3</i></li><li class="c"><b>2</b> <i>Case number 2</i></li><li class="c"><b>1</b> <i>Case number 1</i></li></ul>
  expect: {"status": "contract-failed", "finding": "unmatched-sibling"}

- name: doubt-filter-that-is-meant
  contract: |
    version: 1
    fields:
      meetings: { each: 'li:contains(Board)', fields: { day: b } }
  html: <ul><li><b>4 May</b> <i>Board</i><li><b>6 May</b> <i>Audit</i><li><b>1 June</b> <i>Board</i><li><b>6 July</b> <i>Board</i></ul>
  expect: {"status": "ok", "fields": {"meetings": [{"day": "4 May"}, {"day": "1 June"}, {"day": "6 July"}]}}

- name: doubt-short-row
  contract: |
    version: 1
    fields:
      plans: { table: table, fields: { seats: { column: Seats, optional: true } } }
  html: <table><tr><th>Plan<th>Seats<th>Price<tr><td>A<td>5<td>$4<tr><td>B<td>$8</table>
  expect: {"status": "contract-failed", "finding": "uneven-row"}

- name: doubt-subheading-row
  contract: |
    version: 1
    fields:
      rows: { table: table, fields: { day: { column: Day }, room: { column: Room } } }
  html: <table><tr><th>Day<th>Room<tr><td colspan=2>March<tr><td>4<td>B</table>
  expect: {"status": "contract-failed", "finding": "spanning-row"}

- name: doubt-first-match-has-no-text
  contract: |
    version: 1
    fields:
      latest: { select: h2, pick: first }
  html: <h2><img alt="3.3"></h2><h2>3.2</h2>
  expect: {"status": "contract-failed", "finding": "empty-pick"}

- name: doubt-label-without-a-value
  contract: |
    version: 1
    fields:
      room: { label: Room, optional: true }
  html: <dl><dt>Room<dt>Judge<dd>Ito</dl>
  expect: {"status": "contract-failed", "finding": "shared-label"}

- name: doubt-hidden-empty-text
  contract: |
    version: 1
    empty: [{ text: No cases }]
    fields:
      cases: { each: .c, fields: { id: b } }
  html: <p hidden>No cases</p><ul><li class="row"><b>1</b> <i>Case number 1</i></li></ul>
  expect: {"status": "contract-failed", "finding": "hidden-text"}

- name: doubt-utf-8-declared-as-latin-1
  contract: |
    version: 1
    fields:
      name: p
  html: <meta charset="iso-8859-1"><p>Café</p>
  expect: {"status": "ok", "fields": {"name": "Café"}}

- name: doubt-feed-read-as-html
  contract: |
    version: 1
    fields:
      items: { each: item, fields: { link: { select: link, optional: true } } }
  html: <?xml version="1.0"?><rss><channel><item><title>A</title><link>https://example.org/a</link></item></channel></rss>
  expect: {"status": "contract-failed", "finding": "xml-as-html"}

- name: doubt-xml-without-a-declaration
  contract: |
    version: 1
    fields:
      lots: { each: lot, fields: { closed: { select: closed, optional: true } } }
  html: <lots><lot><closed/><free>3</free></lot></lots>
  expect: {"status": "contract-failed", "finding": "xml-as-html"}

- name: doubt-steps-in-another-order
  contract: |
    version: 1
    fields:
      name: { select: b, replace: { pattern: 'Mr ', with: '' }, pattern: '^(\w+)' }
  html: <b>Mr Smith</b>
  expect: {"status": "contract-failed", "finding": "step-order"}

- name: doubt-break-inside-a-link
  contract: |
    version: 1
    fields:
      meetings: { within: p, sections: br, lead: true, fields: { link: { select: a, attr: href, optional: true } } }
  html: <p>May 14 <a href="a.pdf">Agenda<br></a>May 28 <a href="b.pdf">Agenda<br></a>Oct 9 <a href="c.pdf">Agenda</a></p>
  expect: {"status": "ok", "fields": {"meetings": [{"link": "a.pdf"}, {"link": "b.pdf"}, {"link": "c.pdf"}]}}

- name: doubt-one-wrapped-heading
  contract: |
    version: 1
    fields:
      releases: { within: main, sections: h2, fields: { notes: { select: li, many: true, optional: true } } }
  html: <main><div><h2>2.0</h2></div><ul><li>Fix A</ul></main>
  expect: {"status": "ok", "fields": {"releases": [{"notes": ["Fix A"]}]}}

- name: doubt-spaces-in-an-attribute
  contract: |
    version: 1
    fields:
      file: { select: a, attr: href }
  html: <a href="/a  b.pdf">Ruling</a>
  expect: {"status": "ok", "fields": {"file": "/a  b.pdf"}}

- name: doubt-schema-org-subtypes
  contract: |
    version: 1
    fields:
      events: { ld: Event, fields: { name: name } }
  html: <script type="application/ld+json">[{"@type":"Event","name":"Fair"},{"@type":"MusicEvent","name":"Choir"},{"@type":"TheaterEvent","name":"Play"}]</script><h1>Page</h1>
  expect: {"status": "ok", "fields": {"events": [{"name": "Fair"}, {"name": "Choir"}, {"name": "Play"}]}}

- name: doubt-currency-further-up
  contract: |
    version: 1
    fields:
      pay: { ld: JobPosting.baseSalary.value.value, type: money }
  html: <script type="application/ld+json">{"@type":"JobPosting","baseSalary":{"currency":"EUR","value":{"value":40}}}</script><h1>Page</h1>
  expect: {"status": "ok", "fields": {"pay": {"amount": 40, "currency": "EUR"}}}

- name: doubt-steps-in-sections
  contract: |
    version: 1
    fields: { steps: { ld: Recipe.recipeInstructions.text, many: true } }
  html: <script type="application/ld+json">{"@type":"Recipe","recipeInstructions":[{"@type":"HowToStep","text":"Heat the oven."},{"@type":"HowToSection","name":"Dough","itemListElement":[{"@type":"HowToStep","text":"Knead."}]}]}</script><h1>Bread</h1>
  expect: {"status": "ok", "fields": {"steps": ["Heat the oven.", "Knead."]}}

- name: doubt-nuxt-payload-holds-indices
  contract: |
    version: 1
    fields:
      tools:
        select: '#__NUXT_DATA__'
        json: '$[?@.price]'
        fields: { name: $.name, price: { json: $.price, type: number } }
  html: <div id="__nuxt"><h1>Tools</h1></div><script type="application/json" id="__NUXT_DATA__" data-ssr="true">[["ShallowReactive",1],{"data":2},["ShallowReactive",3],{"tools":4},[5,8],{"name":6,"price":7},"Spade",24,{"name":9,"price":10},"Rake",18]</script>
  expect: {"status": "contract-failed", "finding": "missing-records"}

- name: doubt-tags-in-json-ld-strings
  contract: |
    version: 1
    fields: { ingredients: { ld: Recipe.recipeIngredient, many: true } }
  html: <script type="application/ld+json">{"@type":"Recipe","recipeIngredient":["2 <p>leeks, sliced</p>","<p>1 pinch of <a href=\"/salt\">salt</a></p>"]}</script><h1>Soup</h1>
  expect: {"status": "ok", "fields": {"ingredients": ["2 leeks, sliced", "1 pinch of salt"]}}

- name: doubt-footnote-mark-joins-the-value
  contract: |
    version: 1
    fields:
      islands: { table: table, key: name, fields: { name: { column: Island } } }
  html: <table><tr><th>Island<th>People<tr><td>Sudrey<sup class="reference"><a href="#note-1">[1]</a></sup><td>77</table><ol><li id="note-1">In summer.</ol>
  expect: {"status": "ok", "fields": {"islands": [{"name": "Sudrey"}]}}

- name: doubt-local-day-of-a-utc-time
  contract: |
    version: 1
    input: { format: json }
    fields: { day: { json: '$.rows[0].date', type: date, timeZone: Australia/Melbourne } }
  html: '{"rows":[{"bin":"Glass","weekday":"Friday","date":"2026-05-07T14:00:00.000Z"}]}'
  expect: {"status": "ok", "fields": {"day": "2026-05-08"}}

- name: doubt-streamed-part-outside-its-place
  contract: |
    version: 1
    text: { root: main }
    require: [{ heading: Terms of hire }]
    fields: { terms: main p }
  html: <!doctype html><nav>Home</nav><main><h1>Terms of hire</h1><!--$?--><template id="B:0"></template><p>Loading terms…</p><!--/$--></main><footer>Boathouse</footer><div hidden id="S:0"><p>The deposit is £50.</p></div><script>$RC("B:0","S:0")</script>
  expect: {"status": "ok", "fields": {"terms": "The deposit is £50."}}

- name: doubt-declarative-shadow-root
  contract: |
    version: 1
    fields: { offer: main }
  html: <!doctype html><main><h1>Desk lamp</h1><price-tag><template shadowrootmode="open"><p>€39</p></template></price-tag><p>Two years of warranty.</p></main>
  expect: {"status": "ok", "fields": {"offer": "Desk lamp\n€39\nTwo years of warranty."}}

- name: doubt-email-protection-placeholder
  contract: |
    version: 1
    fields: { events: { select: li b, many: true } }
  html: <ul><li><b><span class="__cf_email__" data-cfemail="2a604b50506a7b5f4b53">[email&#160;protected]</span> opening night</b><li><b>Seed swap</b></ul>
  expect: {"status": "ok", "fields": {"events": ["Jazz@Quay opening night", "Seed swap"]}}

- name: doubt-link-query-in-page-encoding
  url: https://example.org/
  contract: |
    version: 1
    fields: { link: { select: a, attr: href, type: url } }
  base64: PG1ldGEgY2hhcnNldD0id2luZG93cy0xMjUyIj48cD48YSBocmVmPSIvZmluZD90b3duPUv2bG4iPkv2bG48L2E+PC9wPg==
  expect: {"status": "ok", "fields": {"link": "https://example.org/find?town=K%F6ln"}}
