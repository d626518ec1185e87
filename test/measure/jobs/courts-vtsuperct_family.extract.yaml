version: 1
url: https://www.vermontjudiciary.org/opinions-decisions
fields:
  opinions:
    each: article.views-row
    fields:
      case_dates: { select: time, attr: datetime, type: date }
      case_names: .views-field-name a
      download_urls: { select: .views-field-name a, attr: href, type: url }
      precedential_statuses: { value: Unknown }
      docket_numbers: .views-field-field-document-number
