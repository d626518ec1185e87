# Every kind of field, as the first release read it.
version: 1
url: https://shop.example/catalogue/
input: { encoding: auto, onDecodeError: fail, maxBytes: 1000000, contentType: [text/html] }
parser: auto
builtInSigns: true
drift: { maxTextLoss: 0.6, maxRecordLoss: 0.6 }
text: { root: main, skip: [nav], links: true, images: true }
require:
  - heading: Catalogue
  - { pattern: '\d+,\d\d', min: 0, max: 50 }
  - { select: footer, message: The download was cut off }
  - minLength: 20
  - maxLineLength: 400
reject:
  - title: Access denied
fields:
  title: h1
  updated: { select: .updated, type: datetime, format: 'dd.MM.yyyy HH:mm', timeZone: Europe/Berlin, maxAgeDays: 30 }
  opened: { select: .opened, type: datetime, timeZone: CET }
  keywords: { select: 'meta[name=keywords]', attr: content, pattern: '[^,]+' }
  rating: { select: 'script[type="application/ld+json"]', json: $.rating.value, type: number, minValue: 0, maxValue: 5 }
  products:
    each: .product
    within: main
    except: .advert
    key: link
    order: { by: price, direction: ascending }
    max: 10
    empty:
      - text: Nothing is on sale
    fields:
      name: { select: [h3, h2] }
      link: { select: a, attr: href, type: url }
      price: { select: .price, type: number, locale: de }
      stocked: { select: .stock, map: { auf Lager: true, ausverkauft: false }, type: boolean }
      tags: { select: .tag, many: true, optional: true, oneOf: [new, sale] }
      sizes: { each: li, optional: true, fields: { size: { type: integer, unit: cm } } }
  shipping:
    table: '#shipping'
    headerRows: 1
    fields:
      zone: { column: [Zone, Region] }
      days: { column: Days, type: integer }
  firmware:
    sections: h4
    until: footer
    fields:
      version: { select: h4, type: version }
      date: { select: p, pick: first, type: date }
  stores:
    select: 'script[type="application/ld+json"]'
    json: $.stores[?@.open==true]
    fields: { city: $.city }
