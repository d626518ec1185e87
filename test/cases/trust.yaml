# Readings that must not be silently wrong. Where the right value cannot be known, a failure or a warning is expected.
# The expected values are model-labelled.
- name: second-price-with-raised-cents
  contract: |
    version: 1
    fields: { price: { select: p, pattern: 'Now (\S+)', type: number } }
  html: <p>Was 24<small>99</small> Now 19<small>99</small></p>
  expect: { status: contract-failed, finding: wrong-type }

- name: raised-cents-in-a-section
  contract: |
    version: 1
    fields: { items: { sections: h2, fields: { price: { pattern: 'Price (\S+)', type: number } } } }
  html: <h2>Lamp</h2><p>Price 19<small>99</small></p>
  expect: { status: contract-failed, finding: wrong-type }

- name: other-currency-than-declared
  contract: |
    version: 1
    fields: { price: { select: p, type: number, unit: EUR } }
  html: <p>£51.00</p>
  expect: { status: contract-failed, finding: wrong-type }

- name: rupiah-groups-with-a-point
  contract: |
    version: 1
    fields: { price: { select: p, type: number } }
  html: <p>Rp 10.000</p>
  expect: { status: contract-failed, finding: wrong-type }

- name: dash-before-a-price
  contract: |
    version: 1
    fields: { price: { select: span, type: number } }
  html: <p>Soup <span>– $5</span></p>
  expect: { status: contract-failed, finding: wrong-type }

- name: no-cents-dash
  contract: |
    version: 1
    fields: { price: { select: p, type: number, locale: de } }
  html: <p>19,- €</p>
  expect: { status: ok, fields: { price: 19 } }

- name: json-ld-price-ignores-locale
  contract: |
    version: 1
    fields: { price: { select: script, json: $.offers.price, type: number, locale: de } }
  html: '<script type="application/ld+json">{"@type":"Product","offers":{"price":"165.000"}}</script><p>165,00 €</p>'
  expect: { status: ok, fields: { price: 165 } }

- name: json-with-a-raw-line-break
  contract: |
    version: 1
    fields: { price: { select: script, json: $.offers.price, type: number } }
  html: "<script type=\"application/ld+json\">{\"description\":\"Light.\nThin.\",\"offers\":{\"price\":\"219.00\"}}</script><p>Phone</p>"
  expect: { status: ok, fields: { price: 219 } }

- name: jsonpath-fraction-and-root
  contract: |
    version: 1
    fields:
      high: { select: script, json: '$.a[?@>0.5]', type: number }
      id: { select: script, json: '$.v[?@.tags[?@==$.want]].id', type: integer }
  html: '<script>{"a":[0.25,0.75],"want":"x","v":[{"id":1,"tags":["x"]},{"id":2,"tags":["y"]}]}</script><p>Data</p>'
  expect: { status: ok, fields: { high: 0.75, id: 1 } }

- name: json-body-is-not-html
  contract: |
    version: 1
    fields: { t: { select: body, json: '$.data[*].t', many: true } }
  html: '{"data":[{"t":"a<b"},{"t":"d>e"}]}'
  expect: { status: contract-failed, finding: json-as-html }

- name: winter-zone-name-in-summer
  contract: |
    version: 1
    fields: { at: { select: p, type: datetime, timeZone: Europe/Berlin } }
  html: <p>14 July 2026 18:00 CET</p>
  expect: { status: contract-failed, finding: wrong-type }

- name: time-range-is-no-offset
  contract: |
    version: 1
    fields: { at: { select: p, type: datetime, locale: de, timeZone: Europe/Berlin } }
  html: <p>4. März 2026, 22:00-02:00 Uhr</p>
  expect: { status: contract-failed, finding: wrong-type }

- name: persian-calendar
  contract: |
    version: 1
    fields: { day: { select: p, type: date, locale: fa, format: d MMMM yyyy } }
  html: <p>13 اسفند 1404</p>
  expect: { status: contract-failed, finding: wrong-type }

- name: british-september
  contract: |
    version: 1
    fields: { days: { select: p, many: true, type: date, locale: en-GB, format: d MMM yyyy } }
  html: <p>4 Sep 2026</p><p>5 Sept 2026</p>
  expect: { status: ok, fields: { days: ['2026-09-04', '2026-09-05'] } }

- name: srcset-is-no-url
  url: https://example.org/
  contract: |
    version: 1
    fields: { image: { select: img, attr: srcset, type: url } }
  html: <p>Photo <img srcset="a.jpg 1x, b.jpg 2x"></p>
  expect: { status: contract-failed, finding: wrong-type }

- name: pattern-with-more-matches
  contract: |
    version: 1
    fields: { tags: { select: meta, attr: content, many: true, pattern: '[^,]+' } }
  html: <meta name="keywords" content="a,b,c"><p>Post</p>
  expect: { status: ok, fields: { tags: [a] }, finding: more-matches }

- name: pattern-with-a-dropped-group
  contract: |
    version: 1
    fields: { time: { select: p, pattern: 'PT(?:(\d+)H)?(?:(\d+)M)?' } }
  html: <p>PT1H30M</p>
  expect: { status: ok, fields: { time: '1' }, finding: unused-group }

- name: hidden-text-in-a-value
  contract: |
    version: 1
    fields: { name: td }
  html: <table><tr><td><span style="display:none">Tarn, Upper</span>Upper Tarn</table>
  expect: { status: ok, fields: { name: Upper Tarn } }

- name: struck-out-value
  contract: |
    version: 1
    fields: { price: { select: p, pattern: '[\d.]+', type: number } }
  html: <p><del>$20</del> <ins>$15</ins></p>
  expect: { status: ok, fields: { price: 15 } }

- name: contains-sees-normalized-text
  contract: |
    version: 1
    fields: { rows: { select: 'li:contains("Fam Ct")', many: true } }
  html: "<ul><li>A, Fam Ct<li>B, Fam\nCt<li>C, Fam&nbsp;Ct<li>D, Sup Ct</ul>"
  expect: { status: ok, fields: { rows: ['A, Fam Ct', 'B, Fam Ct', 'C, Fam Ct'] } }

- name: has-needs-a-descendant
  contract: |
    version: 1
    fields: { names: { select: 'div:has(div .price) > h2', many: true } }
  html: <div><h2>A</h2><b class=price>1</b></div><div><h2>B</h2><div><b class=price>2</b></div></div>
  expect: { status: ok, fields: { names: [B] } }

- name: mhtml
  contract: |
    version: 1
    fields: { title: h1 }
  html: "From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related; type=\"text/html\"; boundary=\"b\"\r\n\r\n--b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n<meta charset=3Dutf-8><h1>Caf=C3=A9</h1>\r\n--b--\r\n"
  expect: { status: invalid-input, finding: web-archive }

- name: consent-wall-in-dutch
  contract: |
    version: 1
    fields: { headline: h1 }
  html: <html lang=nl><title>Cookies op Voorbeeldkrant</title><h1>Jouw privacy-instellingen</h1><p>Wij en onze partners gebruiken cookies. Geef toestemming om verder te lezen.</p><button>Akkoord</button>
  expect: { status: error-page, finding: consent-wall }

- name: refresh-stub
  html: <title>Redirecting…</title><meta http-equiv="refresh" content="0; url=/next.html"><p>Redirecting… <a href="/next.html">Click here</a> if nothing happens.</p>
  expect: { status: error-page, finding: redirect-page }

- name: strict
  contract: |
    version: 1
    strict: true
    fields: { price: { select: [.price, .cost] } }
  html: <p class=cost>5</p>
  expect: { status: contract-failed, finding: alternative-used }
