version: 1
fields:
  opinions:
    table: table:has(> caption)
    where: { child_courts: { pattern: '^Fam(ily)? C' } }
    fields:
      case_dates: { column: Date, type: date, format: M/d/yyyy }
      case_names: { column: Title, replace: { pattern: ' v ', with: ' v. ' } }
      download_urls: { column: Title, select: a, attr: href, type: url }
      precedential_statuses: { column: Slip Op No., pattern: '\(U\)', map: { (U): Unpublished }, default: Published }
      docket_numbers: { value: '' }
      citations: { column: Slip Op No. }
      child_courts: { column: Court }
