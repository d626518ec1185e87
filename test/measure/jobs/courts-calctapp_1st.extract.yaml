version: 1
url: https://www.courts.ca.gov/opinions-slip.htm
fields:
  opinions:
    table: table:has(.op-date)
    fields:
      case_dates: { column: Date Posted, type: date }
      case_names:
        select: .op-title
        pattern: '^(.+?) \d+/\d+/\d+'
        replace:
          - { pattern: '^P\. ', with: 'People ' }
          - { pattern: ',? et al\.', with: '' }
      download_urls: { select: 'a[href$=".PDF"]', attr: href, type: url }
      precedential_statuses: { value: Published }
      divisions: { value: 1st App. Dist. }
      docket_numbers: .op-case
