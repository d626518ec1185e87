version: 1
url: https://agency.icjia-api.cloud/graphql
input: { format: json }
request:
  json:
    operationName: allMeetings
    variables: {}
    query: 'query allMeetings { meetings { title summary isCancelled start end attachments { name url } } }'
fields:
  meetings:
    json: $.data.meetings[*]
    where: start >= addDays(now, -90)
    fields:
      title:
        compute: 'isCancelled ? `${name} (Cancelled)` : name'
        parts: { name: $.title, isCancelled: { json: $.isCancelled, type: boolean, default: false } }
      description: $.summary
      start: { json: $.start, type: datetime }
      end: { json: $.end, type: datetime }
      links:
        json: $.attachments[*]
        optional: true
        fields: { href: { json: $.url, type: url }, title: $.name }
