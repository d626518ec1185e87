// For each kind of list, a contract and a function that generates a page with a given number of records.

const TYPES = { v: "pattern: 'v(.+)', type: version", d: 'type: date', p: 'type: number' };
const fieldsBy = (key: string, places: string[]) =>
  Object.entries(TYPES).map(([name, keys], index) => `${name}: { ${key}: ${places[index]}, ${keys} }`);
const ELEMENTS = fieldsBy('select', ['h2', 'time', 'b']);
const entry = (v, d, p) => `<h2>${v}</h2><p><time>${d}</time> <b>${p}</b></p>`;
const article = (v, d, p) => `<article>${entry(v, d, p)}</article>`;

const KINDS = [
  { name: 'each', list: 'each: article', fields: ELEMENTS, record: article },
  { name: 'sections', list: 'sections: h2', fields: ELEMENTS, record: entry },
  {
    name: 'table',
    list: 'table: table',
    fields: fieldsBy('column', ['V', 'D', 'P']),
    record: (v, d, p) => `<tr><td>${v}<td>${d}<td>${p}`,
    wrap: (records) => `<table><tr><th>V<th>D<th>P${records.join('')}</table>`,
  },
  {
    name: 'json',
    list: "select: script, json: '$[*]'",
    fields: fieldsBy('json', ['$.v', '$.d', '$.p']),
    record: (v, d, p) => JSON.stringify({ v, d, p }),
    wrap: (records) => `<script>[${records.join(',')}]</script>`,
  },
  {
    name: 'label',
    list: 'each: article',
    fields: fieldsBy('label', ['V', 'D', 'P']),
    record: (v, d, p) => `<article><dl><dt>V<dd>${v}</dl><b>D:</b> ${d}<br>P: ${p}</article>`,
  },
  {
    name: 'preceding',
    list: 'each: hr',
    fields: fieldsBy('preceding', ['h2', 'time', 'b']),
    record: (v, d, p) => `${entry(v, d, p)}<hr>`,
  },
  { name: 'failing', list: 'each: article', fields: fieldsBy('select', ['h3', 'b', 'p i']), record: article },
];

export const LISTS = KINDS.map(({ name, list, fields, record, wrap = (records) => records.join('\n') }) => ({
  name,
  contract: `version: 1\nfields: { l: { ${list}, key: v, order: { by: v }, fields: { ${fields.join(', ')} } } }`,
  page: (count: number): string =>
    wrap(
      Array.from({ length: count }, (_, index) =>
        record(`v1.${index}`, `March ${1 + (index % 28)}, 2026`, `$${index}.50`),
      ),
    ),
}));
