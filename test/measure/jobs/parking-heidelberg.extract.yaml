version: 1
url: https://parken.heidelberg.de/v1/parking-location?key=${KEY}
request: { headers: { Referer: 'https://parken.heidelberg.de/' } }
input: { format: json }
fields:
  last_updated: { json: $.data.updated, type: datetime }
  lots:
    json: $.data.parkinglocations[*]
    key: name
    fields:
      name: { template: 'P{uid} {name}', parts: { uid: $.uid, name: $.name } }
      total: { json: $.parkingupdate.total, type: integer }
      state: { json: $.parkingupdate.status, pattern: '^closed$', default: open }
      free:
        compute: "state === 'closed' ? 0 : total - taken"
        parts: { taken: { json: $.parkingupdate.current, type: integer } }
        type: integer
