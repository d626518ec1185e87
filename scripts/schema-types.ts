// npx tsx scripts/schema-types.ts
// Writes schema.org's type hierarchy, as the package schema-dts declares it, to core/fields/schema-types.json.
import { readFileSync, writeFileSync } from 'node:fs';

const PACKAGE = 'node_modules/schema-dts';

// Each class is a union of its own leaf and its direct subclasses: `type Event = EventLeaf | MusicEvent | …`.
const unions = readFileSync(`${PACKAGE}/dist/schema.d.ts`, 'utf8').matchAll(/^export type (\w+)(?:<.*?>)? = (.*);$/gm);
const declared = new Map(Array.from(unions, ([, name, union]) => [name!, union!.replace(/<.*?>/g, '').split(' | ')]));

const subtypes = new Map<string, string[]>();
const pending = new Set(['Thing']);
for (const type of pending) {
  // The members of an enumeration are values, and never the type of a node.
  const direct = declared.get(type)!.filter((member) => declared.has(member) && member !== 'Enumeration');
  if (direct.length > 0) subtypes.set(type, direct);
  for (const subtype of direct) pending.add(subtype);
}

const table = Object.fromEntries([...subtypes].map(([type, direct]) => [type, direct.join(' ')]));
writeFileSync('core/fields/schema-types.json', `${JSON.stringify(table, null, 2)}\n`);

const { version } = JSON.parse(readFileSync(`${PACKAGE}/package.json`, 'utf8')) as { version: string };
const credit = `The names of the types and their hierarchy are from schema.org (https://schema.org), under CC BY-SA 3.0
(https://creativecommons.org/licenses/by-sa/3.0/). They were extracted from schema-dts ${version}, whose licence follows.`;
writeFileSync('core/fields/schema-types.license.txt', `${credit}\n${readFileSync(`${PACKAGE}/LICENSE`, 'utf8')}`);
