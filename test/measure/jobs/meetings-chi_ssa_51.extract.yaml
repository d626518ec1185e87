version: 1
url: http://www.cbatechworks.org/
fields:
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
