version: 1
url: https://www.transitchicago.com/board/notices-agendas-minutes/
fields:
  total: { select: .sortStatus, pattern: 'of (\d+)', type: integer, pick: first }
  meetings:
    table: .agendaminuteDataTbl
    count: total
    fields:
      title: { column: Meeting name }
      start:
        column: Date/time
        pattern: '^\S+\s\d.*'
        type: datetime
        format: MM/dd/yyyy h:mm a
        timeZone: America/Chicago
        default: null # "Immediately following" another meeting
      day: { column: Date/time, pattern: '^\d+/\d+/\d+', type: date, format: MM/dd/yyyy }
      end: { value: null }
      location:
        fields:
          name: { column: Location, pattern: '^(\D.*)\n\d', default: null }
          address:
            { column: Location, pattern: '^\d[^]+', replace: [{ pattern: ' ,|,$' }, { pattern: '\n', with: ', ' }] }
      links:
        column: Attachments
        each: a
        optional: true
        fields: { title: ':scope', href: { attr: href, type: url } }
