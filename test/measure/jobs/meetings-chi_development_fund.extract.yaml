version: 1
url: https://www.chicago.gov/city/en/depts/dcd/supp_info/chicago_developmentfund.html
fields:
  meetings:
    within: .col-12 td p
    sections: br
    lead: true
    where: start !== null && start.slice(0, 4) >= today.slice(0, 4) - 1 # this year and the last
    fields:
      title: { pattern: '[Aa]dvisory', case: lower, map: { advisory: Advisory Board }, default: Board of Directors }
      start: { pattern: '[A-Z][a-z]+\.? \d{1,2},? \d{4}', type: date, default: null }
      links:
        each: a
        optional: true
        fields:
          title: { attr: title, replace: { pattern: '.*Agenda.*', with: Agenda } }
          href: { attr: href, type: url }
