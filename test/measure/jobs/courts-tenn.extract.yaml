version: 1
url: https://www.tncourts.gov/courts/supreme-court/opinions
fields:
  opinions:
    each: .view-content tr
    fields:
      case_dates: { select: time, type: date, format: MM/dd/yy }
      download_urls: { select: .views-field-title a, attr: href, type: url }
      case_names:
        select: .views-field-title a
        replace:
          - { pattern: ',? [Ee][Tt]\.? [Aa][Ll]\.?', with: '' }
          - { pattern: ' \(([Cc]oncurr|[Dd]issent).*', with: '' }
      docket_numbers: { select: .views-field-title, pattern: '^[EMW]\d{4}-\S+' }
      judges: &judge { label: Authoring Judge, replace: { pattern: '^P(er|ER) .*' }, default: '' }
      authors: *judge
      per_curiam:
        {
          label: Authoring Judge,
          pattern: '^P(?:er|ER) .*',
          case: lower,
          map: { per curiam: true },
          type: boolean,
          default: false,
        }
      lower_court_judges: { label: Trial Court Judge, default: '' }
      summaries:
        select: .views-field-title
        pattern: 'Trial Court Judge:.*\n([^]+)'
        replace:
          [
            { pattern: '[“”]', with: '"' },
            { pattern: '[‘’]', with: "'" },
            { pattern: '\n', with: ' ' },
            { pattern: '\*' },
          ]
        default: ''
      precedential_statuses: { value: Unknown }
