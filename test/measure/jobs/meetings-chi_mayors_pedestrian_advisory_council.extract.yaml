version: 1
fields:
  meetings:
    sections: .page-content br
    until: '.page-content p:contains(Archives)'
    fields:
      title: { value: Mayor's Pedestrian Advisory Council }
      start: { pattern: '^\w+ \d+, \d{4}', type: date }
      end: { value: null }
      location: { fields: { name: { value: City Hall }, address: { value: 121 N LaSalle St } } }
      links:
        each: a
        optional: true
        fields: { title: ':scope', href: { attr: href, type: url } }
