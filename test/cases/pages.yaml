# Whole pages: content that the markup says is elsewhere, and the doubts about a page's text.

- name: streamed-part-replaces-its-fallback
  html: <main><h1>Hire</h1><!--$?--><template id="B:0"></template><p>Loading…</p><!--/$--><p>Ask us.</p></main><div hidden id="S:0"><p>£50</p></div><script>$RC("B:0","S:0")</script>
  expect: { status: ok, text: "Hire\n£50\nAsk us." }

- name: streamed-parts-inside-parts
  html: >-
    <p>A</p><!--$?--><template id="xB:0"></template><!--$?--><template id="xB:9"></template>Wait<!--/$-->Wait<!--/$--><p>E</p>
    <div hidden id="xS:0"><p>B</p><template id="xP:1"></template><!--$?--><template id="xB:2"></template>Wait<!--/$--></div>
    <div hidden id="xS:9">Late fallback</div><script>$RC("xB:9","xS:9")</script>
    <div hidden id="xS:1"><p>C</p></div><script>$RS("xS:1","xP:1")</script><script>$RR("xB:0","xS:0",[["a.css"]])</script>
    <div hidden id="xS:2"><p>D</p></div><template data-rci="" data-bid="xB:2" data-sid="xS:2"></template>
  expect: { status: ok, text: "A\nB\nC\nD\nE" }

- name: streamed-part-that-starts-with-a-placeholder
  html: <main><!--$?--><template id="B:0"></template>Wait<!--/$--></main><div hidden id="S:0"><template id="P:1"></template><p>B</p></div><div hidden id="S:1"><p>A</p></div><script>$RS("S:1","P:1");$RC("B:0","S:0")</script>
  expect: { status: ok, text: "A\nB" }

- name: streamed-rows
  contract: |
    version: 1
    fields: { lots: { table: table, fields: { name: { column: Lot } } } }
  html: <table><thead><tr><th>Lot<th>Free<tbody><!--$?--><template id="B:0"></template><tr><td>Wait<td>0</tr><!--/$--><tr><td>South<td>4</table><table hidden><tbody id="S:0"><tr><td>North<td>3</table><script>$RC("B:0","S:0")</script>
  expect: { fields: { lots: [{ name: North }, { name: South }] } }

- name: streamed-parts-keep-their-order
  contract: |
    version: 1
    fields:
      notes: { each: li, fields: { release: { preceding: h2 }, text: {} } }
      releases: { within: main, sections: h2, fields: { notes: { select: li, many: true } } }
      judge: { label: Judge }
  html: <main><h2>2.0</h2><!--$?--><template id="B:0"></template><!--/$--><h2>1.0</h2><ul><li>Old</ul></main><dl><dt>Judge</dt><template id="P:1"></template></dl><div hidden id="S:0"><ul><li>New</ul></div><div hidden id="S:1"><dd>Ito</dd></div><script>$RC("B:0","S:0");$RS("S:1","P:1")</script>
  expect:
    fields:
      notes: [{ release: '2.0', text: New }, { release: '1.0', text: Old }]
      releases: [{ notes: [New] }, { notes: [Old] }]
      judge: Ito

- name: streamed-part-that-never-arrives
  html: <h1>Hire</h1><!--$?--><template id="B:0"></template><p>Loading…</p><!--/$--><div hidden id="S:0"><p>£5
  expect: { status: contract-failed, finding: missing-part }

- name: streamed-part-in-a-formatted-page
  html: "<body><!--$?-->\r\n  <template id='B:0'></template>\r\n  <p>Wait</p>\r\n<!--/$-->\r\n<div hidden id='S:0'>£50</div><script>$RC('B:0', 'S:0')</script>"
  expect: { status: ok, text: £50 }

- name: streamed-part-without-its-comments
  html: <body><template id="B:0"></template><p>Wait</p><div hidden id="S:0">£50</div><script>$RC("B:0","S:0")</script>
  expect: { status: contract-failed, finding: missing-part }

- name: streamed-part-that-errs
  contract: |
    version: 1
    text: { root: h1 }
    fields: { terms: p }
  html: <h1>Hire</h1><!--$?--><template id="B:0"></template><p>Loading…</p><!--/$--><script>$RX("B:0","41")</script>
  expect: { status: contract-failed, finding: missing-part }

- name: streamed-part-that-holds-its-own-placeholder
  html: <p>A</p><template id="P:1"></template><div hidden id="S:0">B<template id="P:0"></template></div><script>$RS("S:0","P:0")</script>
  expect: { status: contract-failed, finding: missing-part }

- name: missing-part-that-is-skipped
  contract: |
    version: 1
    text: { skip: aside }
  html: <h1>Hire</h1><aside><!--$!--><template data-dgst="41"></template>Loading…<!--/$--></aside>
  expect: { status: ok, text: Hire }

- name: client-only-part-without-a-fallback
  html: <h1>Hire</h1><!--$!--><template data-dgst="BAILOUT_TO_CLIENT_SIDE_RENDERING"></template><!--/$-->
  expect: { status: ok, text: Hire }

- name: client-only-part-with-a-fallback
  html: <h1>Hire</h1><!--$!--><template data-dgst="BAILOUT_TO_CLIENT_SIDE_RENDERING"></template><p>Loading…</p><!--/$-->
  expect: { status: contract-failed, finding: missing-part }

- name: shadow-root-with-slots
  html: <x-card><template shadowrootmode="closed"><h2><slot name="title">Untitled</slot></h2><p><slot></slot></p><p><slot name="stock">Sold out</slot></p></template>€39<b slot="title">Lamp</b><b slot="none">Not drawn</b></x-card>
  expect: { status: ok, text: "Lamp\n€39\nSold out" }

- name: slot-passed-on-to-an-inner-root
  html: <x-a><template shadowrootmode="open"><x-b><template shadowrootmode="open">[<slot></slot>]</template>(<slot></slot>)</x-b></template>Lamp</x-a>
  expect: { status: ok, text: '[(Lamp)]' }

- name: templates-that-are-no-shadow-roots
  html: <div><template shadowrootmode="none">A</template>B</div><ul><template shadowrootmode="open">C</template><li>D</ul>
  expect: { status: ok, text: "B\nD" }

- name: protected-addresses
  contract: |
    version: 1
    text: { links: true }
  html: <p><a href="/cdn-cgi/l/email-protection#01604163">Write</a> to <a href="/cdn-cgi/l/email-protection" data-cfemail="00c3a94062">[email&#160;protected]</a>
  expect: { status: ok, text: 'Write <mailto:a@b> to é@b' }

- name: protected-address-that-is-damaged
  html: <p>Write to <span data-cfemail="2a6">[email&#160;protected]</span>
  expect: { status: contract-failed, finding: missing-part }

- name: page-that-is-a-frame
  html: <nav>Home</nav><h1>Lunch</h1><p>This week's menu is below.</p><iframe src="/menu" width="100%"></iframe>
  expect: { status: contract-failed, finding: frame-page }

- name: page-that-is-a-frameset
  html: <title>Lunch</title><frameset cols="20%,*"><frame src="nav.html"><frame src="menu.html"></frameset>
  expect: { status: contract-failed, finding: frame-page }

- name: frame-read-by-a-field
  contract: |
    version: 1
    fields: { menu: { select: iframe, attr: src } }
  html: <h1>Lunch</h1><iframe src="/menu"></iframe>
  expect: { fields: { menu: /menu } }

- name: frames-that-hold-no-content
  html: <h1>Closed today</h1><iframe src="/count" width="1" height="1"></iframe><div hidden><iframe src="/a"></iframe></div><footer><iframe src="/map"></iframe></footer>
  expect: { status: ok, text: Closed today }

- name: unclosed-skip-that-swallows-text
  contract: |
    version: 1
    text: { skip: nav }
  html: <h1>Bin days</h1><nav>Home<p>Glass on Tuesday
  expect: { status: contract-failed, finding: swallowed-text }

- name: self-closing-script-that-swallows-a-record
  contract: |
    version: 1
    fields: { days: { select: p, many: true } }
  html: <p>Monday</p><script src="a.js"/><p>Tuesday</p><script>start()</script>
  expect: { status: contract-failed, finding: swallowed-text }

- name: self-closing-script-that-swallows-a-meta
  contract: |
    version: 1
    fields: { price: { select: meta, attr: content, optional: true } }
  html: <script src="a.js"/><meta itemprop="price" content="5"><script>start()</script><h1>Lamp</h1>
  expect: { status: contract-failed, finding: swallowed-text }

- name: self-closing-script-that-swallows-only-code
  html: <script src="a.js"/><link rel="icon" href="i.png"><script>start()</script><h1>Lamp</h1>
  expect: { status: ok, finding: self-closing-ignored }

- name: utf-8-declared-as-latin-1
  html: <meta charset="iso-8859-1"><p>Marché fermé
  expect: { status: ok, text: Marché fermé, finding: encoding-suspect }

- name: utf-8-declared-as-shift-jis
  html: <meta charset="shift_jis"><p>本日は休館日となります
  expect: { status: ok, text: 本日は休館日となります }

- name: latin-1-that-is-utf-8-by-chance
  # NESCAFÉ® in windows-1252
  html: <meta charset="iso-8859-1"><p>NESCAFɮ
  expect: { status: decode-failed, finding: encoding-suspect }

- name: replaced-byte-in-the-text
  contract: |
    version: 1
    input: { onDecodeError: replace }
  # <p>£6 in windows-1252
  base64: PHA+ozY=
  expect: { status: contract-failed, finding: undecodable-text }

- name: replaced-byte-outside-the-text
  contract: |
    version: 1
    input: { onDecodeError: replace }
  # <!--£--><p>6
  base64: PCEtLaMtLT48cD42
  expect: { status: ok, text: '6', finding: decode-replaced }

- name: link-query-in-the-page-encoding
  contract: |
    version: 1
    url: https://example.org/
    text: { links: true }
  # <meta charset="windows-1252"><p><a href="/find?town=Köln">Köln</a></p> in windows-1252
  base64: PG1ldGEgY2hhcnNldD0id2luZG93cy0xMjUyIj48cD48YSBocmVmPSIvZmluZD90b3duPUv2bG4iPkv2bG48L2E+PC9wPg==
  expect: { text: 'Köln <https://example.org/find?town=K%F6ln>' }
