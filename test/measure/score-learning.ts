// Scores `learn`, or `explain`, on sites with several labelled pages each.
// Usage: tsx test/measure/score-learning.ts FOLDER [--from N] [--only REGEX] [--part tuned|aside] [--repair] [--details FILE]
// FOLDER/KIND/SITE/ has pages (NN.html) and their labels (NN.json). A field that a page's labels omit is not scored on
// that page, and null means that the page has no value. An optional site.json sets `contentType`, the lists that are
// `unordered`, and for each page the alternative values that are `also` correct.
//
// One contract is learned from the first N pages, without the fields that `learn` refuses. The other pages are checked
// against that contract, with these outcomes:
//   a value: right | loud (an error names the field, or the page is refused) | absent (loud, and there is no value) | wrong
//   a page:  right | loud (it fails) | wrong (it passes with a wrong value)
// --repair checks the pages of `series` and `history` sites in chronological order. At each of a site's first four
// failures it scores the repair from `explain`, and then learns a new contract from the failing page.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { learn } from '../../assist/learn/learn';
import { foldersIn, NOW, partOf, plain, readJson, repaired, resultOn, Totals } from './scoring';

const MAX_BREAKS = 4;
const CHRONOLOGICAL_KINDS = ['series', 'history'];
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: 'string', default: '1' },
    only: { type: 'string', default: '' },
    part: { type: 'string', default: 'all' },
    repair: { type: 'boolean' },
    details: { type: 'string' },
  },
});
const from = Number(options.from);
const isNone = (value: any) => value === null || value === undefined || value.length === 0;

/**
 * Compares a value with its label. Strings are compared by their letters and digits, numbers exactly, and records only
 * by the keys that the label has.
 */
function matchesLabel(got: any, wanted: any, isUnordered = false): boolean {
  if (isNone(got) || isNone(wanted)) return isNone(got) && isNone(wanted);
  if (Array.isArray(wanted)) {
    if (!Array.isArray(got) || got.length !== wanted.length) return false;
    if (!isUnordered) return wanted.every((item, at) => matchesLabel(got[at], item));
    const unmatched = [...got];
    return wanted.every((item) => {
      const at = unmatched.findIndex((other) => matchesLabel(other, item));
      return at >= 0 && unmatched.splice(at, 1);
    });
  }
  if (typeof wanted === 'object') return Object.keys(wanted).every((key) => matchesLabel(got[key], wanted[key]));
  return typeof wanted === 'number' ? Number(got) === wanted : typeof got !== 'object' && plain(got) === plain(wanted);
}

function pagesOf(folder: string) {
  const settings = existsSync(join(folder, 'site.json')) ? readJson(join(folder, 'site.json')) : {};
  const names = readdirSync(folder).filter((name) => name.endsWith('.html'));
  return names.toSorted().map((name, at) => ({
    name,
    input: readFileSync(join(folder, name)),
    checkContext: { now: NOW, contentType: settings.contentType },
    values: readJson(join(folder, name.replace(/html$/, 'json'))),
    also: settings.also?.[at] ?? {},
    unordered: settings.unordered ?? [],
  }));
}

type Page = ReturnType<typeof pagesOf>[number];

function learnFrom(pages: Page[], among?: string[]) {
  const labelled = pages.flatMap(({ values }) => Object.keys(values).filter((name) => !isNone(values[name])));
  const asked = [...new Set(labelled)].filter((name) => !among || among.includes(name));
  const refused: Record<string, string> = {};
  for (let names = asked; names[0]; names = names.filter((name) => !(name in refused))) {
    const pick = (values: object) =>
      Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
    const { source, problems, warnings } = learn(pages.map((page) => ({ ...page, values: pick(page.values) })));
    if (source) return { asked, names, refused, source, warnings };
    const named = problems.filter(({ path }) => names.includes(path?.split(/[.[]/)[0] ?? ''));
    for (const { path, message } of named) refused[path!.split(/[.[]/)[0]!] ??= `${path}: ${message}`;
    if (!named[0]) for (const name of names) refused[name] = problems[0]!.message;
  }
  return { asked, names: [], refused };
}

function check(page: Page, source: string, names: string[]) {
  const { status, fields, partial, findings } = resultOn(page.input, source, page.checkContext.contentType) as any;
  const found = fields ?? partial?.fields;
  const values = names
    .filter((name) => name in page.values)
    .map((name) => {
      const own = findings.filter(({ rule }: any) => new RegExp(`^fields\\.${name}\\b`).test(rule ?? ''));
      const errors = found ? own.filter(({ severity }: any) => severity === 'error') : findings;
      const [got, wanted] = [found?.[name], page.values[name]];
      const isRight = [wanted, ...(page.also[name] ?? [])].some((each) =>
        matchesLabel(got, each, page.unordered.includes(name)),
      );
      const outcome = errors[0] ? (isNone(wanted) ? 'absent' : 'loud') : isRight ? 'right' : 'wrong';
      return outcome === 'right' ? { name, outcome } : { name, outcome, got, wanted, error: errors[0]?.message };
    });
  const isWrong = values.some(({ outcome }) => outcome === 'wrong');
  return { page: page.name, outcome: !/^(?:ok|empty)$/.test(status) ? 'loud' : isWrong ? 'wrong' : 'right', values };
}

type Count = (row: string, outcome: string) => void;

function scoreLearning(pages: Page[], count: Count) {
  const learned = learnFrom(pages.slice(0, from));
  const results = learned.source ? pages.slice(from).map((page) => check(page, learned.source, learned.names)) : [];
  const words = learned.asked.map((name) => {
    const own = results.flatMap(({ values }) => values.filter((value) => value.name === name));
    const [right, loud, absent, wrong] = ['right', 'loud', 'absent', 'wrong'].map(
      (outcome) => own.filter((value) => value.outcome === outcome).length,
    );
    count('fields', name in learned.refused ? 'refused' : wrong ? 'someWrong' : loud ? 'someLoud' : 'allRight');
    return name in learned.refused ? `${name}:refused` : `${name}:${right}/${loud! + absent!}/${wrong}`;
  });
  for (const { outcome } of results) count('pages', outcome);
  return { words, ...learned, results };
}

function scoreRepairs(pages: Page[], count: Count) {
  const breaks = [];
  const among = learnFrom(pages.slice(0, 1)).names;
  for (let at = 0; among[0] && at < pages.length - 1 && breaks.length < MAX_BREAKS;) {
    const { source, names } = learnFrom([pages[at]!], among);
    if (!source) {
      at++;
      continue;
    }
    const failing = pages.findIndex((page, later) => {
      const outcome = later > at && check(page, source, names).outcome;
      if (outcome) count('pages', outcome);
      return outcome === 'loud';
    });
    if (failing < 0) break;
    const [good, bad] = [pages[failing - 1]!, pages[failing]!];
    const repair = repaired(source, good.input, bad.input, bad.checkContext.contentType);
    const [before, after] = repair ? [good, bad].map((page) => check(page, repair.source, names).outcome) : [];
    const outcome = repair ? `${repair.tier}-${before === 'loud' ? 'breaks-old' : after}` : 'none';
    count('repairs', outcome);
    breaks.push({ page: bad.name, outcome, source, repair });
    at = failing;
  }
  return { words: breaks.map(({ page, outcome }) => `${page}:${outcome}`), breaks };
}

const folder = positionals[0]!;
const sites = foldersIn(folder).flatMap((kind) => foldersIn(join(folder, kind)).map((site) => `${kind}/${site}`));
const totals = new Totals();
const details = [];
if (!options.repair) console.log('site, then field:right/loud/wrong');
for (const { name, part } of partOf(sites, options.part)) {
  const kind = name.split('/')[0]!;
  if (!new RegExp(options.only).test(name) || (options.repair && !CHRONOLOGICAL_KINDS.includes(kind))) continue;
  const group = CHRONOLOGICAL_KINDS.includes(kind) || kind.endsWith('-pair') ? kind : 'sites';
  const pages = pagesOf(join(folder, name));
  if (pages.length <= from) continue;
  const count: Count = (row, outcome) => {
    for (const each of [group, 'every kind']) totals.add(part, `${each}: ${row}`, outcome);
  };
  const { words, ...detail } = (options.repair ? scoreRepairs : scoreLearning)(pages, count);
  console.log(name.padEnd(40), words.join(' '));
  details.push({ site: name, ...detail });
}
if (options.details) writeFileSync(options.details, JSON.stringify(details));
totals.print();
