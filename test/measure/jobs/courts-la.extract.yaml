version: 1
url: https://www.lasc.org/
fields:
  opinions:
    each: .nrbody p:has(> a)
    except: .nrdate
    fields:
      case_dates: { preceding: .nrdate, type: date, format: "d 'day of' MMMM, yyyy" }
      case_names:
        { select: a, pattern: '^\S+ (.+)', replace: [{ pattern: ' VS\. ', with: ' v. ' }, { pattern: ' EXECUTOR' }] }
      download_urls: { select: a, attr: href, type: url }
      precedential_statuses: { value: Published }
      dispositions: { pattern: '\n(.+) SEE OPINION' }
      docket_numbers: { select: a, pattern: '^\S+' }
      judges: { preceding: h1, pattern: '^BY (.+):' }
      per_curiam: { preceding: h1, pattern: PER CURIAM, map: { PER CURIAM: true }, type: boolean, default: false }
