version: 1
url: http://www.cbatechworks.org/
fields:
  documents:
    each: 'a[href$=".pdf"]'
    allow: [unmatched-sibling] # some lines say "Click Here" and have no link
    where: { day: { not: null } }
    fields:
      day: { pattern: '[A-Z][a-z]+ \d+, \d{4}', type: date, default: null }
      href: { attr: href, type: url }
  meetings:
    sections: '#element106 > div:contains(", 20")'
    fields:
      title: { value: Commission }
      start:
        template: '{day} {time}'
        parts: { day: &day { pattern: '\w+ \d+, \d{4}' }, time: { pattern: '^(\S+) - ' } }
        type: datetime
        timeZone: America/Chicago
      end:
        template: '{day} {time}'
        parts: { day: *day, time: { pattern: ' - (\S+m)$' } }
        type: datetime
        timeZone: America/Chicago
      location:
        preceding: 'font:contains("will be held")'
        fields: { name: { pattern: 'at the (.+?):' }, address: { pattern: '(\d+ .+)\.' } }
      links:
        compute: top.documents.filter(({ day }) => day === formatDate(start, 'yyyy-MM-dd', 'America/Chicago'))
        fields: { title: { value: Minutes }, href: { json: $.href, type: url } }
