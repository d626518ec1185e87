import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { check, extract, parseContract } from '../../cli/library';

const folder = new URL('../cases/', import.meta.url);

function inputOf({ html, base64, repeat }) {
  if (base64) return Buffer.from(base64, 'base64');
  return Buffer.from(repeat ? html.replace(repeat.text, repeat.text.repeat(repeat.times)) : html);
}

describe.each(readdirSync(folder))('%s', (file) => {
  describe.each(['auto', 'spec'] as const)('parser %s', (parser) => {
    test.each<any>(parse(readFileSync(new URL(file, folder), 'utf8')))('$name', (entry) => {
      const contract = parseContract(entry.contract ?? 'version: 1');
      const result = check(inputOf(entry), contract, { parser, now: entry.now });
      const codes = result.findings.map(({ code }) => code);
      const actual = {
        status: result.status,
        text: extract(inputOf(entry), contract, { parser }).text,
        fields: result.fields,
        finding: codes.includes(entry.expect.finding) ? entry.expect.finding : codes,
      };
      expect(Object.fromEntries(Object.keys(entry.expect).map((key) => [key, actual[key]]))).toEqual(entry.expect);
    });
  });
});
