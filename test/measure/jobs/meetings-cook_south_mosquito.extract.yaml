version: 1
fields:
  meetings:
    within: '.s5_responsive_mobile_sidebar_sub li:has(> span:contains("Board Agenda"))'
    each: ':scope > ul > li > ul > li'
    fields:
      title: { value: Board of Trustees }
      start:
        template: '{day}, {year} 16:00'
        parts: { day: ':scope > span', year: { preceding: 'li > span:contains(20):has(+ ul span)' } }
        type: datetime
        timeZone: America/Chicago
      end: { value: null }
      location: { fields: { name: { value: SCCMAD }, address: { value: 15500 Dixie Highway } } }
      links:
        each: a
        optional: true
        fields: { title: ':scope', href: { attr: href, type: url } }
