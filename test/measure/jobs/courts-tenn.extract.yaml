version: 1
url: https://www.tncourts.gov/courts/supreme-court/opinions
fields:
  opinions:
    # The opinions of one case stand in separate rows.
    compute: |
      Object.values(Object.groupBy(rows, (row) => `${row.docket} ${row.date}`)).map((own) => ({
        ...own[0],
        judges: own.map((row) => row.author).join('; '),
        only: own.length === 1 ? own[0] : null,
        several: own.length === 1 ? [] : own,
      }))
    parts:
      rows:
        each: .view-content tr
        fields:
          date: { select: time, type: date, format: MM/dd/yy }
          url: { select: .views-field-title a, attr: href, type: url }
          title: .views-field-title a
          docket: { select: .views-field-title, pattern: '^[EMW]\d{4}-\S+' }
          judge: { label: Authoring Judge, default: '' }
          isPerCuriam: { compute: /curiam/i.test(judge), type: boolean }
          author: { compute: 'isPerCuriam ? null : judge', default: '' }
          type:
            compute: |
              /\(.*in part/i.test(title) ? '035concurrenceinpart'
                : /\(concurring/i.test(title) ? '030concurrence'
                : /\(dissenting/i.test(title) ? '040dissent' : '020lead'
          trialJudge: { label: Trial Court Judge, default: '' }
          summary:
            select: .views-field-title
            pattern: 'Trial Court Judge:.*\n([^]+)'
            replace:
              - { pattern: '[“”]', with: '"' }
              - { pattern: '[‘’]', with: "'" }
              - { pattern: '\n', with: ' ' }
              - { pattern: '\*' }
            default: ''
    key: [docket_numbers, case_dates]
    fields:
      case_dates: { json: $.date, type: date }
      case_names:
        json: $.title
        replace:
          - { pattern: ',? [Ee][Tt]\.? [Aa][Ll]\.?' }
          - { pattern: ' \(([Cc]oncurr|[Dd]issent).*' }
      docket_numbers: $.docket
      judges: { json: $.judges, default: '' }
      lower_court_judges: { json: $.trialJudge, default: '' }
      summaries: { json: $.summary, default: '' }
      precedential_statuses: { value: Unknown }
      download_urls: { json: $.only.url, type: url, optional: true }
      authors: { json: $.only.author, default: '' }
      per_curiam: { json: $.only.isPerCuriam, type: boolean, optional: true }
      sub_opinions:
        json: $.several[*]
        fields:
          types: $.type
          download_urls: { json: $.url, type: url }
          per_curiam: { json: $.isPerCuriam, type: boolean }
          authors: { json: $.author, default: '' }
