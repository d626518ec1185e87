import { delimiter, join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { run } from '../../support/command';
import { isAvailable } from '../../support/tools';
import { workspace } from '../../support/workspace';
import { CASES } from './cases';
import type { Sample } from './written';

const others = process.env.HTML_CONTRACT_OTHER_NODES?.split(delimiter).filter(Boolean) ?? [];
const canRun = isAvailable(others[0], 'The comparison of Nodes', 'their paths in HTML_CONTRACT_OTHER_NODES');

const ZONES =
  '+01:00 -0330 +01 +1 +24:00 UTC+1 Z BST EST MST CET WET PST IST ECT EST5EDT GMT CEST utc europe/berlin Asia/Calcutta Europe/Kyiv US/Eastern';
const LOCALES = 'en no iw tl sh mo oc tok prg ba xx und en_US de-CH-1996 ar-u-nu-latn';
const ADDRESSES = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index)).flatMap((sign) => [
  `/a${sign}b`,
  `/?a${sign}b`,
  `/#a${sign}b`,
  `mailto:a${sign}b`,
]);

const SAMPLES: Sample[] = [
  ...Object.entries(CASES).flatMap(([type, cases]) => cases.map(([text, , keys = {}]) => ({ type, text, keys }))),
  ...ZONES.split(' ').map((text) => ({ type: 'timeZone', text, keys: {} })),
  ...LOCALES.split(' ').map((text) => ({ type: 'locale', text, keys: {} })),
  ...ADDRESSES.map((text) => ({ type: 'url', text, keys: { attr: 'href' } })),
  ...'-0330 BST EST MST CET WET PST IST ECT EST5EDT Asia/Calcutta Europe/Kyiv'.split(' ').flatMap((timeZone) =>
    ['1975-07-14 18:00', '2026-07-14 18:00', '2026-01-14 18:00 IST'].map((text) => ({
      type: 'datetime',
      text,
      keys: { timeZone },
    })),
  ),
];

// Vitest fails a file that has no tests, so a placeholder is registered and skipped.
test.runIf(canRun).each(canRun ? others : ['Another Node'])(
  '%s gives the same readings, also of what its Intl writes',
  { timeout: 180_000 },
  async (other) => {
    const { root } = workspace({});
    const program = join(root, 'program.cjs');
    buildSync({ entryPoints: [join(__dirname, 'other-node.ts')], outfile: program, bundle: true, platform: 'node' });
    const ask = async (node: string, mode: string, input?: string) => {
      const { stdout, stderr } = await run(node, [program, mode], root, input);
      expect(stderr).toBe('');
      return JSON.parse(stdout);
    };
    const samples: Sample[] = [...SAMPLES, ...(await ask(other, 'write'))];
    const input = JSON.stringify(samples);
    const [here, there] = [await ask(process.execPath, 'read', input), await ask(other, 'read', input)];
    const answers = samples.map((sample, index) => ({ ...sample, here: here[index], there: there[index] }));
    expect(answers.filter((each) => JSON.stringify(each.here) !== JSON.stringify(each.there))).toEqual([]);
    expect(
      answers.filter((each) => 'meant' in each && 'value' in each.there && each.there.value !== each.meant),
    ).toEqual([]);
  },
);
