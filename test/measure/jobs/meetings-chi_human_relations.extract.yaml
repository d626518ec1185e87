version: 1
url: https://www.chicago.gov/city/en/depts/cchr/supp_info/BoardMeetingInformation.html
fields:
  location: { label: Location }
  documents:
    each: h5:has(> a)
    where: { month: { not: null } }
    fields:
      title: { preceding: h3, map: { Agendas: Agenda } }
      month: { pattern: '^\w+ \d{4}$', type: date, format: MMMM yyyy, default: null }
      href: { select: a, attr: href, pick: last, type: url }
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
      links:
        compute: top.documents.filter(({ month }) => month === formatDate(start, 'yyyy-MM-01', 'America/Chicago'))
        fields: { title: $.title, href: { json: $.href, type: url } }
