version: 1
url: http://media.ca11.uscourts.gov/opinions/pub/logname.php
fields:
  opinions:
    table: .gridtable
    fields:
      case_dates: { column: Date of Issuance, type: date, format: MM-dd-yyyy }
      case_names:
        column: Case Name
        replace:
          - { pattern: ',? et al\.?', with: '' }
          - { pattern: '^USA\b', with: United States }
      download_urls: { column: Case Name, select: a, attr: href, type: url }
      precedential_statuses: { value: Published }
      docket_numbers: { column: 'Appeal Case #' }
      lower_court_numbers: { column: 'District Court Docket #' }
      nature_of_suit: { column: Type }
