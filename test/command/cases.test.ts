// Tests that the built command and the editor's preview return the same result for each case.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { CONTRACT, PAGE, session } from '../support/session';
import { inputOf } from '../support/cases';
import { htmlContract } from '../support/command';

describe.each(['trust.yaml', 'values.yaml', 'doubts.yaml'])('%s', (file) => {
  const cases = parse(readFileSync(new URL(`../cases/${file}`, import.meta.url), 'utf8'));

  test.each<any>(cases)('$name', async (entry) => {
    const { contract = 'version: 1\n', url, now, expect: expected } = entry;
    const s = await session({ [CONTRACT]: url ? `${contract}url: ${url}\n` : contract, [PAGE]: inputOf(entry) });
    const clock = now ? ['--now', now] : [];
    // The preview reads the current time from the page's expectation file.
    if (now) await htmlContract(s.folder.root, ['add', CONTRACT, PAGE, ...clock]);
    const { code, stdout } = await htmlContract(s.folder.root, ['check', CONTRACT, PAGE, '--json', ...clock]);
    const { status, fields, partial, findings } = JSON.parse(stdout);
    expect([status, code === 0]).toEqual([expected.status, expected.status === 'ok']);
    if (expected.fields) expect(fields).toEqual(expected.fields);
    if (expected.finding) expect(findings.map((finding) => finding.code)).toContain(expected.finding);

    const page = { uri: s.uri(PAGE) };
    const preview = await s.request('htmlContract/preview', page);
    const summary = (all) => all.map((finding) => `${finding.severity} ${finding.code} ${finding.message}`).toSorted();
    expect([preview.verdict.status, summary(preview.findings)]).toEqual([status, summary(findings)]);
    expect(JSON.parse(await s.request('htmlContract/fieldsJson', page))).toEqual(fields ?? partial?.fields ?? {});
  });
});
