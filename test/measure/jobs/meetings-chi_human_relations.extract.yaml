version: 1
url: https://www.chicago.gov/city/en/depts/cchr/supp_info/BoardMeetingInformation.html
fields:
  meetings:
    each: 'h5:contains("next meeting")'
    except: ':contains(Location)'
    fields:
      title: { value: Board of Commissioners }
      start:
        template: '{day}, {year} {time}'
        parts:
          day: { pattern: 'for (.+) at' }
          year: { preceding: 'h5:contains(Schedule)', pattern: '^\d{4}' }
          time: { pattern: ' at (.+)' }
        type: datetime
        timeZone: America/Chicago
      end: { value: null }
  location: { label: Location }
  links:
    each: h5:has(> a)
    where: { month: { not: null } }
    fields:
      kind: { preceding: h3 }
      month: { pattern: '^\w+ \d{4}$', type: date, format: MMMM yyyy, default: null }
      href: { select: a, attr: href, pick: last, type: url }
