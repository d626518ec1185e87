# The expected values are model-labelled. `status` is what `check` gives, `text` what `extract` gives, `fields` the
# result's fields, and `finding` a code among its findings.
- name: list-items-glued
  kind: Neighbouring blocks with no whitespace between them run together
  html: <ul><li>Rye loaf</li><li>Seed roll</li></ul><div>Baked daily</div><span>from 6am</span>
  expect:
    text: |-
      Rye loaf
      Seed roll
      Baked daily
      from 6am

- name: word-split-at-inline-tag
  kind: A separator is put inside a word or before punctuation at an inline tag
  html: <p><span class="cap">H</span>arbour dues are un<em>changed</em>, see <a href="/t">the tariff</a>.</p>
  expect:
    text: Harbour dues are unchanged, see the tariff.

- name: css-spaced-spans-glued
  kind: Inline elements that only CSS keeps apart run together
  html: <div style="display:flex;gap:1em"><span>Version 4.2</span><span>12 March 2024</span></div><div><button>Download</button><button>Notes</button></div>
  contract: |
    version: 1
    text:
      blocks: [span]
  expect:
    text: |-
      Version 4.2
      12 March 2024
      Download
      Notes

- name: superscript-digits-join-number
  kind: Superscript digits join the number before them and change its value
  html: <p>Day pass €7<sup>50</sup></p><p>Valid until 2026<sup><a href="#n3">3</a></sup></p>
  expect:
    text: |-
      Day pass €7 50
      Valid until 2026 3

- name: end-tag-br
  kind: </br> (and likewise a stray </p>) is dropped instead of breaking the line
  html: <div>Gate opens 08:00</br>Gate shuts 17:30</p>Dogs on leads</div>
  expect:
    text: |-
      Gate opens 08:00
      Gate shuts 17:30
      Dogs on leads

- name: self-closing-script-in-xhtml
  kind: <script/> swallows the markup up to the next </script>
  html: <html xmlns="http://www.w3.org/1999/xhtml"><head><script src="menu.js"/></head><body><h1>Seed catalogue</h1><script>start()</script><p>Orders close in May</p></body></html>
  expect:
    text: Orders close in May
    finding: self-closing-ignored

- name: unclosed-svg
  kind: An unclosed skipped element leaves the skip counter up and hides later text
  html: <main><h1>Bin days</h1><svg viewBox="0 0 4 4"><path d="M0 0h4"/><p>Glass on Tuesday</p><p>Paper on Friday</p></main>
  expect:
    text: |-
      Bin days
      Glass on Tuesday
      Paper on Friday
    finding: unclosed-skip

- name: noscript-text-in-head
  kind: With scripting off, text in a head noscript moves to the body and leaks
  html: <!DOCTYPE html><html><head><noscript>Switch scripts on for the map.</noscript><title>Hours</title></head><body><h1>Library hours</h1></body></html>
  expect:
    text: Library hours

- name: content-only-in-noscript
  kind: The only copy of the content is in noscript, so skipping it leaves nothing
  html: <!DOCTYPE html><html><head></head><body><div id="forum"></div><noscript><h1>Pruning pear trees</h1><p>Cut back in late winter, before the buds swell.</p></noscript><script src="/forum.js"></script></body></html>
  contract: |
    version: 1
    text:
      keep: [noscript]
  expect:
    status: ok
    text: |-
      Pruning pear trees
      Cut back in late winter, before the buds swell.

- name: script-writes-script
  kind: A script that writes a script tag ends early and leaks code as text
  html: |-
    <p>Market prices</p><script><!--
    document.write('<script src="ticker.js"></script>'); showTicker();
    //--></script><p>Barley is up</p>
  expect:
    text: |-
      Market prices
      Barley is up

- name: template-and-datalist
  kind: Never-rendered template and datalist content comes out as text
  html: <h1>Find a stop</h1><template><p>Row for {stop}</p></template><input list="s"><datalist id="s"><option>North Quay</option></datalist><p>Type a name</p>
  expect:
    text: |-
      Find a stop
      Type a name

- name: hidden-element-text
  kind: Text in a hidden element is extracted as though it were shown
  html: <h1>Clay pot</h1><p hidden>Sold out</p><p style="display:none">Something went wrong</p><p>In stock</p>
  contract: |
    version: 1
    text:
      skip: ['[hidden]', '[style*="display:none"]']
  expect:
    text: |-
      Clay pot
      In stock

- name: cdata-in-html
  kind: CDATA in HTML is a comment that ends at the first >, so part of it shows
  html: <div><![CDATA[<p>Frost expected</p>]]></div><p>Cover <![CDATA[all ]]>seedlings</p>
  expect:
    text: |-
      Frost expected
      ]]>
      Cover seedlings

- name: ampersand-without-semicolon
  kind: A bare ampersand in text is mangled as though it began an entity
  html: <p>Open /find?town=4&sort=new&page=2</p><p>R&D tea &amp cake &pound3 &copy 2024</p>
  expect:
    text: |-
      Open /find?town=4&sort=new&page=2
      R&D tea & cake £3 © 2024

- name: no-break-spaces
  kind: A phrase does not match because its spaces are no-break spaces
  html: <p>Last&nbsp;updated:&nbsp; 3&#160;May</p><p>&nbsp;</p><p>Prize 1&#8239;200&nbsp;€</p>
  expect:
    text: |-
      Last updated: 3 May
      Prize 1 200 €

- name: soft-hyphens
  kind: Soft hyphens stay inside words, so the words do not match
  html: <h1>Fahr&shy;plan&shy;wechsel im De&shy;zem&shy;ber</h1>
  expect:
    text: Fahrplanwechsel im Dezember

- name: zero-width-only-lines
  kind: Zero-width characters make blank lines count as text
  html: <p>&#8203;</p><p>Build 7.&#8203;1 is out</p><div>&zwnj;&nbsp;&zwnj;</div>
  expect:
    text: Build 7.1 is out

- name: ruby-readings
  kind: Ruby readings are mixed into the words they annotate
  html: <p><ruby>図<rt>と</rt>書<rt>しょ</rt>館<rt>かん</rt></ruby>は<ruby>休<rp>(</rp><rt>やす</rt><rp>)</rp></ruby>みです</p>
  expect:
    text: 図書館は休みです

- name: mathml-annotation-doubles-formula
  kind: A formula appears twice, once from its unrendered TeX annotation
  html: <p>Flow is <math><semantics><mrow><mi>v</mi><mo>×</mo><mi>A</mi></mrow><annotation encoding="application/x-tex">v \times A</annotation></semantics></math> here.</p>
  expect:
    text: Flow is v×A here.

- name: pre-lines-and-indentation
  kind: Line breaks inside pre are lost, or those outside it are kept
  html: |-
    <p>Put this
    in the file:</p><pre>
    <code><span>pump:</span>
      <span>rate:</span> 40

    valve: shut</code></pre>
  expect:
    text: |-
      Put this in the file:
      pump:
      rate: 40
      valve: shut

- name: deep-unclosed-nesting
  kind: Thousands of accidentally unclosed tags overflow a recursive walk
  html: <p>Archive start</p><div><q1>Oldest entry</div><p>Archive end</p>
  expect:
    text: |-
      Archive start
      Oldest entry
      Archive end
  repeat:
    text: <q1>
    times: 12000

- name: text-in-table-outside-cells
  kind: Text in a table but outside any cell comes out in the wrong place
  html: <table><tr><td>Ferry</td><td>09:15</td></tr>Times may <b>change</b><tr><td>Bus</td><td>09:40</td></tr></table>
  expect:
    text: |-
      Times may change
      Ferry	09:15
      Bus	09:40

- name: implied-tbody
  kind: A browser-copied selector (#rates > tbody > tr) finds nothing as the source has no tbody
  html: <table id="rates"><tr><th>Berth</th><th>Fee</th></tr><tr><td>Short stay</td><td>14</td></tr></table>
  contract: |
    version: 1
    require:
      - select: '#rates > tbody > tr'
        min: 2
  expect:
    text: |-
      Berth	Fee
      Short stay	14
    status: ok

- name: rowspan-shifts-columns
  kind: Spans are not expanded in text; a table field expands them
  html: <table><tr><th>Day</th><th>Class</th><th>Room</th></tr><tr><td rowspan="2">Monday</td><td>Weaving</td><td>A</td></tr><tr><td>Pottery</td><td>B</td></tr></table>
  expect:
    text: |-
      Day	Class	Room
      Monday	Weaving	A
      Pottery	B

- name: utf8-bom
  kind: A UTF-8 BOM reaches the parser as text (here it must also beat a stale meta charset)
  base64: 77u/PCFET0NUWVBFIGh0bWw+PGh0bWw+PGhlYWQ+PG1ldGEgY2hhcnNldD0iaXNvLTg4NTktMSI+PHRpdGxlPk1lbnU8L3RpdGxlPjwvaGVhZD48Ym9keT48aDE+Q2Fmw6kgbWVudTwvaDE+PC9ib2R5PjwvaHRtbD4=
  expect:
    text: Café menu

- name: latin1-label-means-windows-1252
  kind: A page labelled ISO-8859-1 uses windows-1252 punctuation bytes
  base64: PCFET0NUWVBFIGh0bWw+PGh0bWw+PGhlYWQ+PG1ldGEgaHR0cC1lcXVpdj0iQ29udGVudC1UeXBlIiBjb250ZW50PSJ0ZXh0L2h0bWw7IGNoYXJzZXQ9SVNPLTg4NTktMSI+PC9oZWFkPjxib2R5PjxwPpNCYWtlcpJzIGRvemVulCCWIIA0PC9wPjwvYm9keT48L2h0bWw+
  expect:
    text: “Baker’s dozen” – €4

- name: shift-jis-http-equiv
  kind: Shift_JIS declared only in http-equiv is read as UTF-8
  base64: PCFET0NUWVBFIGh0bWw+PGh0bWw+PGhlYWQ+PG1ldGEgaHR0cC1lcXVpdj0iQ29udGVudC1UeXBlIiBjb250ZW50PSJ0ZXh0L2h0bWw7IGNoYXJzZXQ9U2hpZnRfSklTIj48L2hlYWQ+PGJvZHk+PGgxPodAjp6Nj5VcPC9oMT48cD6We5P6gs2JXot4gsWCtzwvcD48L2JvZHk+PC9odG1sPg==
  expect:
    text: |-
      ①時刻表
      本日は運休です

- name: meta-charset-after-1024-bytes
  kind: The charset declaration lies beyond the 1024-byte prescan
  base64: PCFET0NUWVBFIGh0bWw+PGh0bWw+PGhlYWQ+PGxpbmsgcmVsPSJzdHlsZXNoZWV0IiBocmVmPSIvY3NzL3BhcnQtMC5jc3MiPjxsaW5rIHJlbD0ic3R5bGVzaGVldCIgaHJlZj0iL2Nzcy9wYXJ0LTEuY3NzIj48bGluayByZWw9InN0eWxlc2hlZXQiIGhyZWY9Ii9jc3MvcGFydC0yLmNzcyI+PGxpbmsgcmVsPSJzdHlsZXNoZWV0IiBocmVmPSIvY3NzL3BhcnQtMy5jc3MiPjxsaW5rIHJlbD0ic3R5bGVzaGVldCIgaHJlZj0iL2Nzcy9wYXJ0LTQuY3NzIj48bGluayByZWw9InN0eWxlc2hlZXQiIGhyZWY9Ii9jc3MvcGFydC01LmNzcyI+PGxpbmsgcmVsPSJzdHlsZXNoZWV0IiBocmVmPSIvY3NzL3BhcnQtNi5jc3MiPjxsaW5rIHJlbD0ic3R5bGVzaGVldCIgaHJlZj0iL2Nzcy9wYXJ0LTcuY3NzIj48bGluayByZWw9InN0eWxlc2hlZXQiIGhyZWY9Ii9jc3MvcGFydC04LmNzcyI+PGxpbmsgcmVsPSJzdHlsZXNoZWV0IiBocmVmPSIvY3NzL3BhcnQtOS5jc3MiPjxsaW5rIHJlbD0ic3R5bGVzaGVldCIgaHJlZj0iL2Nzcy9wYXJ0LTEwLmNzcyI+PGxpbmsgcmVsPSJzdHlsZXNoZWV0IiBocmVmPSIvY3NzL3BhcnQtMTEuY3NzIj48bGluayByZWw9InN0eWxlc2hlZXQiIGhyZWY9Ii9jc3MvcGFydC0xMi5jc3MiPjxsaW5rIHJlbD0ic3R5bGVzaGVldCIgaHJlZj0iL2Nzcy9wYXJ0LTEzLmNzcyI+PGxpbmsgcmVsPSJzdHlsZXNoZWV0IiBocmVmPSIvY3NzL3BhcnQtMTQuY3NzIj48bGluayByZWw9InN0eWxlc2hlZXQiIGhyZWY9Ii9jc3MvcGFydC0xNS5jc3MiPjxsaW5rIHJlbD0ic3R5bGVzaGVldCIgaHJlZj0iL2Nzcy9wYXJ0LTE2LmNzcyI+PGxpbmsgcmVsPSJzdHlsZXNoZWV0IiBocmVmPSIvY3NzL3BhcnQtMTcuY3NzIj48bGluayByZWw9InN0eWxlc2hlZXQiIGhyZWY9Ii9jc3MvcGFydC0xOC5jc3MiPjxsaW5rIHJlbD0ic3R5bGVzaGVldCIgaHJlZj0iL2Nzcy9wYXJ0LTE5LmNzcyI+PGxpbmsgcmVsPSJzdHlsZXNoZWV0IiBocmVmPSIvY3NzL3BhcnQtMjAuY3NzIj48bGluayByZWw9InN0eWxlc2hlZXQiIGhyZWY9Ii9jc3MvcGFydC0yMS5jc3MiPjxsaW5rIHJlbD0ic3R5bGVzaGVldCIgaHJlZj0iL2Nzcy9wYXJ0LTIyLmNzcyI+PGxpbmsgcmVsPSJzdHlsZXNoZWV0IiBocmVmPSIvY3NzL3BhcnQtMjMuY3NzIj48bWV0YSBjaGFyc2V0PSJ3aW5kb3dzLTEyNTEiPjwvaGVhZD48Ym9keT48cD7Q4PHv6PHg7ejlIO/u5efk7uI8L3A+PC9ib2R5PjwvaHRtbD4=
  expect:
    text: Расписание поездов

- name: saved-as-utf8-stale-meta
  kind: A page re-saved as UTF-8 keeps its old meta charset and decodes to mojibake
  base64: PCFET0NUWVBFIGh0bWw+PGh0bWw+PGhlYWQ+PG1ldGEgY2hhcnNldD0id2luZG93cy0xMjUyIj48L2hlYWQ+PGJvZHk+PHA+TWFyY2jDqSBmZXJtw6kgZW4gZsOpdnJpZXI8L3A+PC9ib2R5PjwvaHRtbD4=
  expect:
    finding: encoding-suspect

- name: stray-legacy-byte
  kind: A saved page holds a byte that is not valid UTF-8
  base64: PCFET0NUWVBFIGh0bWw+PGh0bWw+PGhlYWQ+PC9oZWFkPjxib2R5PjxwPkVudHJ5IGNvc3RzIKM2PC9wPjwvYm9keT48L2h0bWw+
  expect:
    status: decode-failed

- name: gzip-saved-as-html
  kind: A still-compressed response body is parsed as HTML
  base64: H4sIAAAAAAACA7NRdPF3DokMcFXIKMnNsbOBkqmJKXY2+hAqKT+lEihkaOeYk5NfkpuaV6KQl1peDJQ2BKqByOqD9QEA9ggBhU0AAAA=
  expect:
    status: invalid-input

- name: application-shell
  kind: The saved page is an empty mount point plus scripts
  html: <!DOCTYPE html><html><head><title>Parcel tracker</title></head><body><noscript>This site needs JavaScript.</noscript><div id="root"></div><script src="/assets/main.4f2a.js"></script></body></html>
  expect:
    status: needs-browser

- name: bot-challenge-with-200
  kind: A bot check is reported as a successful, empty page; its only wording is in title and noscript
  html: <!DOCTYPE html><html><head><title>Just a moment...</title><meta name="robots" content="noindex"></head><body><noscript>Enable JavaScript and cookies to continue</noscript><div id="check"></div><script src="/check/run.js"></script></body></html>
  expect:
    status: error-page
