// The time of a whole check at 1,000 and 10,000 records of each kind. Run: npx tsx test/measure/records.ts
import { check, parseContract } from '../../cli/library';

const RUNS = 5;
const TYPES = { v: "pattern: 'v(.+)', type: version", d: 'type: date', p: 'type: number' };
const fieldsBy = (key: string, places: string[]) =>
  Object.entries(TYPES).map(([name, keys], index) => `${name}: { ${key}: ${places[index]}, ${keys} }`);
const ELEMENTS = fieldsBy('select', ['h2', 'time', 'b']);
const entry = (v, d, p) => `<h2>${v}</h2><p><time>${d}</time> <b>${p}</b></p>`;
const article = (...values: [string, string, string]) => `<article>${entry(...values)}</article>`;

const KINDS = [
  { name: 'each', list: 'each: article', fields: ELEMENTS, record: article },
  { name: 'sections', list: 'sections: h2', fields: ELEMENTS, record: entry },
  {
    name: 'table',
    list: 'table: table',
    fields: fieldsBy('column', ['V', 'D', 'P']),
    record: (v, d, p) => `<tr><td>${v}<td>${d}<td>${p}`,
    page: (records) => `<table><tr><th>V<th>D<th>P${records.join('')}</table>`,
  },
  {
    name: 'json',
    list: "select: script, json: '$[*]'",
    fields: fieldsBy('json', ['$.v', '$.d', '$.p']),
    record: (v, d, p) => JSON.stringify({ v, d, p }),
    page: (records) => `<script>[${records.join(',')}]</script>`,
  },
  { name: 'each, all failing', list: 'each: article', fields: fieldsBy('select', ['h3', 'b', 'p i']), record: article },
];

for (const { name, list, fields, record, page = (records) => records.join('\n') } of KINDS) {
  const contract = parseContract(
    `version: 1\nfields: { l: { ${list}, key: v, order: { by: v }, fields: { ${fields.join(', ')} } } }`,
  );
  const [small, large] = [1000, 10_000].map((count) => {
    const records = Array.from({ length: count }, (_, index) =>
      record(`v1.${index}`, `March ${1 + (index % 28)}, 2026`, `$${index}.50`),
    );
    const html = page(records);
    const times = Array.from({ length: RUNS + 1 }, () => {
      const start = performance.now();
      const result = check(html, contract);
      const found = ((result.fields ?? result.partial!.fields).l as unknown[]).length;
      if (found !== count || (result.status === 'ok') === name.includes('failing'))
        throw new Error(`${name}: wrong result`);
      return performance.now() - start;
    });
    // The first run warms up.
    return times.slice(1).toSorted((a, b) => a - b)[Math.floor(RUNS / 2)]!;
  }) as [number, number];
  console.log(
    `${name.padEnd(18)} 1,000: ${small.toFixed(0)} ms  10,000: ${large.toFixed(0)} ms  ${(large / small).toFixed(1)}x`,
  );
}
