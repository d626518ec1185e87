version: 1
url: http://schoolinfo.cps.edu/SchoolActions/Documentation.aspx
fields:
  meetings:
    each: table:has(> tbody > tr > td > .year)
    fields:
      title:
        template: '{school} {kind}: {action}'
        parts:
          { school: { preceding: .school }, kind: { preceding: p.sub-title }, action: { preceding: '#school-type' } }
      start:
        template: '{month} {day}, {year} {time}'
        parts: { month: .month, day: .day, year: .year, time: { select: .time, pattern: '^(.+?) -' } }
        type: datetime
        timeZone: America/Chicago
      end:
        template: '{month} {day}, {year} {time}'
        parts: { month: .month, day: .day, year: .year, time: { select: .time, pattern: '- (.+?m\.)' } }
        type: datetime
        timeZone: America/Chicago
      location: { fields: { name: .addr, address: .addr2 } }
      links:
        preceding: '#main-body'
        each: .bullets a
        optional: true
        fields: { title: ':scope', href: { attr: href, type: url } }
