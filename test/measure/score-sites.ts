// Scores `learn`, `explain` or `init` on sites before and after a change.
// Usage: tsx test/measure/score-sites.ts learn|repair|starter FOLDER [--only REGEX] [--part tuned|aside] [--bare]
// FOLDER/steady/SITE/ and FOLDER/redesign/SITE/ have before.html and after.html, their values as before.json and
// after.json, and for a redesign site.extract.yaml. --bare removes scripts and comments from the pages.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { learn } from '../../assist/learn/learn';
import { starterContract } from '../../assist/propose/starter';
import { UserError } from '../../core/errors';
import { foldersIn, NOW, partOf, plain, readJson, repaired, resultOn, Totals } from './scoring';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: '' },
    part: { type: 'string', default: 'all' },
    bare: { type: 'boolean' },
  },
});

/**
 * Normalises a value for comparison. A link is reduced to its last path segment, because the labels and the saved pages
 * use different hosts.
 */
function comparable(value: any, name?: string): unknown {
  if (Array.isArray(value)) return value.map((item) => comparable(item, name)).filter((item) => item !== '');
  if (value && typeof value === 'object')
    return Object.keys(value)
      .toSorted()
      .map((key) => [key, comparable(value[key], key)]);
  if (name !== 'link') return plain(value);
  const segment = String(value).trim().split('/').findLast(Boolean) ?? '';
  return plain(new URLSearchParams(`a=${segment.replaceAll('&', '')}`).get('a'));
}

function siteIn(folder: string) {
  const [before, after] = ['before', 'after'].map((name) => {
    const markup = readFileSync(join(folder, `${name}.html`), 'latin1');
    const kept = options.bare ? markup.replace(/<!--[^]*?-->|<script\b[^]*?<\/script\s*>/gi, '') : markup;
    const values = readJson(join(folder, `${name}.json`));
    return { name, input: Buffer.from(kept, 'latin1'), checkContext: { now: NOW }, values };
  });
  return { folder, before: before!, after: after! };
}

type Site = ReturnType<typeof siteIn>;

function outcomeOn({ input, values }: Site['before'], source: string) {
  const { status, fields } = resultOn(input, source);
  if (!/^(?:ok|empty)$/.test(status)) return 'fails';
  return JSON.stringify(comparable(fields ?? {})) === JSON.stringify(comparable(values)) ? 'right' : 'wrong';
}

const MEASURES = {
  learn({ before, after }: Site) {
    const { source } = learn([before]);
    if (!source) return 'none';
    return outcomeOn(before, source) === 'right' ? outcomeOn(after, source) : 'untrue';
  },
  repair({ folder, before, after }: Site) {
    const repair = repaired(readFileSync(join(folder, 'site.extract.yaml'), 'utf8'), before.input, after.input);
    if (!repair) return 'none';
    const keepsOld = outcomeOn(before, repair.source) === 'right';
    return `${repair.tier}-${keepsOld ? outcomeOn(after, repair.source) : 'breaks-old'}`;
  },
  starter({ before, after }: Site) {
    try {
      return outcomeOn(after, starterContract([before])) === 'fails' ? 'false-alarm' : 'holds';
    } catch (error) {
      if (error instanceof UserError) return 'none';
      throw error;
    }
  },
};

const [measure, root] = positionals as [keyof typeof MEASURES, string];
const folder = join(root, measure === 'repair' ? 'redesign' : 'steady');
const totals = new Totals();
for (const { name, part } of partOf(foldersIn(folder), options.part)) {
  // A starter contract is meant for one URL over time, and only the court sites have two pages from the same URL.
  if (!new RegExp(options.only).test(name) || (measure === 'starter' && !name.startsWith('courts-'))) continue;
  const outcome = MEASURES[measure](siteIn(join(folder, name)));
  totals.add(part, measure, outcome);
  console.log(outcome.padEnd(18), name);
}
totals.print();
