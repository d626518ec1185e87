version: 1
url: https://p127393.mittwaldserver.info/LM/_pls/pls.php
fields:
  last_updated:
    {
      select: 'b:contains("Stand:")',
      type: datetime,
      format: "'Stand:' dd.MM.yyyy HH:mm:ss 'Uhr'",
      timeZone: Europe/Berlin,
    }
  lots:
    table: 'table.tabellenformat:contains("gesamt")'
    key: name
    fields:
      name: { column: Parkhaus/Parkplatz }
      total: { column: gesamt, type: integer }
      state: { column: Status, map: { Offen: open, Geschlossen: closed }, oneOf: [open, closed] }
      free:
        compute: "state === 'closed' ? 0 : shown"
        parts: { shown: { column: frei, type: integer } }
        type: integer
