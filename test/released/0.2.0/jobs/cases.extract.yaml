version: 1
url: http://tribunal.test/cases
next: a[rel=next]
fields:
  total: { select: .count, pattern: '(\d+) open', type: integer }
  cases:
    each: .case
    key: id
    count: total
    fields:
      id: a
      link: { select: a, attr: href, type: url }
      filed: { select: time, type: date }
      detail: { follow: link, contract: case.extract.yaml, optional: true }
