version: 1
url: https://www.courts.michigan.gov/api/CaseSearch/SearchCaseOpinions?releaseDate=Past+Year&page=1&pageSize=100
input: { format: json }
next: { url: '?page={{ page + 1 }}' }
vars:
  small: [a, an, and, as, at, by, for, in, of, on, or, the, to]
  spelled: { LLC: LLC, USA: USA, V: v. }
fields:
  total: { json: $.resultCount, type: integer }
  cases:
    json: $.searchItems[*]
    count: total
    fields:
      case_dates: { json: $.filingDate, type: date }
      case_names:
        compute: &title-case |
          words.toLowerCase().split(/\s+/).map((word, index) =>
            spelled[word.toUpperCase()] ?? (index > 0 && small.includes(word)
              ? word
              : word.replace(/(?<=^|-|^o'|^mc)\w/g, (letter) => letter.toUpperCase()))).join(' ')
        parts:
          words:
            json: $.title
            pattern: '(?:MSC|COA) \d{6}\s+(.+)\s+Opinion'
            replace: { pattern: '^PEOPLE OF MI ', with: 'PEOPLE OF MICHIGAN ' }
        default: Placeholder case name
      download_urls: { json: $.documentUrl, type: url }
      precedential_statuses: { json: $.title, pattern: Unpublished, default: Published }
      date_filed_is_approximate: { value: false }
      docket_numbers:
        { json: $.title, pattern: '(?:MSC|COA) (\d{6})\s+.+\s+Opinion', default: Placeholder docket number }
      lower_courts: { compute: *title-case, parts: { words: { json: '$.courts[*]', pick: first } }, optional: true }
      per_curiam: { compute: /per curiam/i.test(title), parts: { title: $.title }, type: boolean }
