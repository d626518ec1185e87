version: 1
fields:
  meetings:
    each: .entry-content a
    except: ':contains(Audit)'
    fields:
      title: { value: Commission }
      start: { pattern: '\d+-\d+-\d{4}', type: date, format: M-d-yyyy }
      end: { value: null }
      location:
        fields: { name: { value: Belmont-Central Chamber of Commerce }, address: { value: 5534 W. Belmont Avenue } }
      links:
        each: a
        fields: { title: { value: Minutes }, href: { attr: href, type: url } }
