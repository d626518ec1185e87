import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { check, extract, parseContract } from '../../library/library';
import { inputOf } from '../support/cases';

const folder = new URL('../cases/', import.meta.url);

describe.each(readdirSync(folder))('%s', (file) => {
  describe.each(['auto', 'spec'] as const)('parser %s', (parser) => {
    test.each<any>(parse(readFileSync(new URL(file, folder), 'utf8')))('$name', (entry) => {
      const contract = parseContract(entry.contract ?? 'version: 1');
      const result = check(inputOf(entry), contract, { parser, now: entry.now, url: entry.url });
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
