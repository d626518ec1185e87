version: 1
url: https://www.rosenheim.de/index.php?eID=jwParkingGetParkings
input: { format: json }
fields:
  lots:
    json: $[*]
    where: { name: { not: Reserve } }
    fields:
      name: $.title
      total: { json: $.parkings, type: integer }
      state: { json: $.isOpened, map: { 'true': open, 'false': closed } }
      free:
        compute: "state === 'closed' ? 0 : shown"
        parts: { shown: { json: $.free, map: { '---': 0 }, type: integer } }
        type: integer
