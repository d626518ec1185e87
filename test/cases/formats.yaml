# XML and CSV. `html` is the body, whatever its format.

- name: job-feed
  contract: |
    version: 1
    input: { format: xml }
    fields:
      items:
        each: item
        fields: { title: title, link: { select: link, type: url }, by: 'dc|creator', at: { select: pubDate, type: datetime } }
  html: <?xml version="1.0"?><rss xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>News</title><item><title><![CDATA[A & B]]></title><link>https://example.org/a</link><dc:creator>Desk</dc:creator><pubDate>Wed, 04 Mar 2026 09:00:00 GMT</pubDate></item></channel></rss>
  expect: {"status":"ok","fields":{"items":[{"title":"A & B","link":"https://example.org/a","by":"Desk","at":"2026-03-04T09:00:00Z"}]}}

- name: job-cut-off-feed
  contract: |
    version: 1
    input: { format: xml }
    fields:
      items: { each: item, fields: { title: title } }
  html: <rss><channel><item><title>A</title></item><item><title>B
  expect: {"status":"parse-failed"}

- name: job-csv
  contract: |
    version: 1
    input: { format: csv }
    fields:
      sites: { table: table, fields: { site: { column: Site }, lead: { column: Lead } } }
  html: "Site,Lead\r

    \"Mill, east\",0.2\r

    Quay,<LOD\r

    Dam,>9\r\n"
  expect: {"status":"ok","fields":{"sites":[{"site":"Mill, east","lead":"0.2"},{"site":"Quay","lead":"<LOD"},{"site":"Dam","lead":">9"}]}}
