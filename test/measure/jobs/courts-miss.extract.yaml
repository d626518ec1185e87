version: 1
url: https://courts.ms.gov/appellatecourts/sc/scdecisions.php
fields:
  opinions:
    sections: b:not(ul b)
    where: { download_urls: { not: null } }
    fields:
      case_dates: { preceding: 'a[href$=".ZIP"]', pattern: '^\S+', type: date, format: MM/dd/yyyy }
      case_names: ul > b
      download_urls: { select: a, attr: href, type: url, optional: true }
      precedential_statuses: { value: Published }
      docket_numbers: { select: ':scope', pattern: '\S+$' }
      summaries: { select: ul, replace: { pattern: ' #:', with: ' :' } }
