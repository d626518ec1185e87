# A contract without fields, whose baseline compares lines.
version: 1
fixtures: notices/*.htm
text: { keep: noscript, blocks: .row, inline: button, whitespace: normalized }
require:
  - text: Opening hours
empty:
  - heading: Closed
