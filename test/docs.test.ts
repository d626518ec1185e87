// Runs every fenced block of the manual. Each section is one test, in an empty folder, and its blocks run in order:
//
//   html            Is saved as page.html.
//   yaml            Is saved as page.extract.yaml, with `version: 1` if it lacks that, and page.html must pass it.
//   json            After html and yaml: the expected fields. The check must have no findings.
//   console         Each `$ ` line is run, and prints exactly what follows it. A failure shows its code with `echo $?`.
//   sh              Each line is run, and exits with 0, or as its comment says: "exits with 1".
//   js, ts, python  Is run, and prints what the section's entry in SETTINGS says.
//
// A block after "`NAME`:" is saved under that name instead, or served at that URL. A later block must use it.
import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import which from 'which';
import { version } from '../package.json';
import { PROJECT } from './support/command';
import { type Block, PAGES, type Section, sectionsOf } from './support/manual';
import { type Reader, reader } from './support/reader';
import { SAMPLES } from './support/samples';
import { isAvailable } from './support/tools';
import { casesUpTo } from './support/tribunal';

/** The blocks that cannot be run, each written as its section and language. */
const CANNOT_RUN = [
  'README.md#install sh', // npm start, and the like
  'docs/architecture.md#architecture ', // a diagram
  'docs/python.md#comparing-on-your-pages sh', // a synopsis
];

/**
 * The blocks that another test runs, keyed by section and language. Each value is that test's file, and a string that
 * the file must contain.
 */
const RUN_ELSEWHERE: Record<string, [file: string, words: string]> = {
  'docs/jobs.md#cron crontab': ['test/command/schedules.test.ts', "exampleUnder('cron')"],
  'docs/jobs.md#github-actions yaml': ['test/command/schedules.test.ts', "exampleUnder('GitHub Actions')"],
  'docs/other-editors.md#neovim lua': ['test/editor/neovim.test.ts', 'docs/other-editors.md'],
  'docs/python.md#working-on-the-module sh': ['.ci/run', '--strict export/python'],
};

/** The setup that a section assumes, and assertions on effects that the section does not show. */
interface Setting {
  before?: (r: Reader) => Promise<unknown>;
  /** The expected output of the section's programs, by language. */
  prints?: Record<string, string>;
  after?: (r: Reader) => void;
}

const RELEASES = SAMPLES['releases/good.html']!;
const RENAMED = RELEASES.replaceAll('class="release"', 'class="entry"');

const onReleases: Setting = { before: (r) => r.write('page.html', RELEASES) };
const withReleases: Setting = { before: (r) => r.copySamples('releases') };

async function succeeds(r: Reader, script: string) {
  expect(await r.shell(`set -e; ${script}`)).toMatchObject({ code: 0 });
}

/** Runs the `cases` sample once, and then adds a case to its site. */
async function afterOneRun(r: Reader, command = 'run --state state') {
  await r.copySamples('case');
  await succeeds(r, `html-contract ${command} --now 2026-03-04T03:00`);
  r.register.cases = casesUpTo(8);
}

/** Writes the module that `export python` generates, and two pages to check with it. */
async function withPythonModule(r: Reader) {
  await r.write('releases.extract.yaml', 'version: 1\ntext: { root: h1 }\nrequire: [{ heading: Release notes }]');
  for (const name of ['march.html', 'april.html']) await r.write(name, RELEASES);
  await succeeds(r, 'html-contract export python releases.extract.yaml');
}

const SETTINGS: Record<string, Setting> = {
  'README.md#commands': withReleases,
  'README.md#in-the-job': {
    async before(r) {
      await r.copySamples('releases');
      await afterOneRun(r);
      r.installPackage();
    },
    prints: { js: '3.2.0\n' },
    after: (r) => expect(r.read('news.md')).toContain('26-108'),
  },
  'README.md#when-the-job-fails': withReleases,
  'docs/command.md#the-command-and-the-library': { before: (r) => r.write('saved.html', RELEASES) },
  'docs/command.md#check-contract-page': {
    async before(r) {
      await r.copySamples('releases.extract.yaml');
      for (const name of ['archive/a.html', 'saved/spring/2026-03.html']) await r.write(name, RELEASES);
    },
    after: (r) => expect(r.read('results.jsonl').match(/^\{"/gm)).toHaveLength(2),
  },
  'docs/command.md#the-library': {
    async before(r) {
      await r.copySamples('releases');
      r.installPackage();
    },
    prints: { js: 'ok 6\n' },
  },
  // The converter is a stub that echoes its input, and the input is the text that the recipe shows.
  'docs/cookbook.md#a-pdf': { before: (r) => r.addTool('pdftotext', 'cat') },
  'docs/cookbook.md#coming-from-scrapy-or-beautifulsoup': { prints: { python: '7\n' } },
  'docs/downloads.md#downloads': withReleases,
  'docs/downloads.md#secrets-in-addresses': {
    async before(r) {
      r.pages.set('https://example.org/a;jsessionid=A1?page=2&next=%2Fb%3Fid_token%3DB2', RELEASES);
    },
  },
  'docs/jobs.md#scheduled-jobs': {
    async before(r) {
      await afterOneRun(r);
      for (const name of ['announce.sh', 'alarm.sh']) r.addScript(name);
    },
    after: (r) => expect(JSON.parse(r.read('announce.sh.input')).changes.state).toBe('changed'),
  },
  'docs/jobs.md#run': {
    async before(r) {
      await r.copySamples('releases');
      await afterOneRun(r);
      r.register.cases = casesUpTo(7).map((it) => (it.id === '26-102' ? { ...it, stage: 'Decided' } : it));
    },
  },
  'docs/jobs.md#announcing-changes': {
    async before(r) {
      await afterOneRun(r);
      await succeeds(r, 'cp state/cases.baseline.json .; html-contract export runtime');
    },
    prints: { js: 'New: 26-108\n' },
    after: (r) => expect(r.read('mail.input')).toContain('26-108'),
  },
  'docs/jobs.md#one-file': withReleases,
  'docs/other-editors.md#json-schema': onReleases,
  'docs/output.md#types': { before: (r) => r.copySamples('case'), prints: { ts: 'Filed\n' } },
  'docs/output.md#python-with-node': {
    before: (r) =>
      afterOneRun(r, 'check cases.extract.yaml https://tribunal.example/cases --baseline cases.baseline.json'),
    prints: { python: 'New: Change of use, former tram depot\n' },
  },
  'docs/pages.md#request-and-origins': onReleases,
  'docs/pages.md#when-a-page-fails': {
    async before(r) {
      await r.copySamples('case');
      r.pages.set(
        'https://tribunal.example/cases/26-107',
        SAMPLES['cases/good.html.pages/case-1.html']!.replace('class="stage"', 'class="status"'),
      );
    },
  },
  'docs/python.md#python': withReleases,
  'docs/python.md#as-a-library': { before: withPythonModule, prints: { python: 'Release notes\n' } },
  'docs/python.md#as-a-script': { before: withPythonModule },
  'docs/repair.md#from-breakage-to-repair': {
    async before(r) {
      await r.copySamples('releases');
      await r.write('failed.html', RENAMED);
    },
    after: (r) => expect(JSON.parse(r.read('releases/small.releases.expected.json')).status).toBe('ok'),
  },
  'CHANGELOG.md#upgrading': {
    before: (r) => succeeds(r, `cp -R '${PROJECT}/test/released/0.1.0/.' .`),
  },
  'media/walkthrough/schedule.md#every-night': {
    async before(r) {
      await r.copySamples('releases');
      await succeeds(r, 'html-contract export runtime');
    },
  },
};

const TSC = `node '${PROJECT}/node_modules/typescript/bin/tsc' --strict --module nodenext --target es2022`;
const PROGRAMS: Record<string, [file: string, command: string]> = {
  js: ['example.mjs', 'node example.mjs'],
  ts: ['example.mts', `${TSC} example.mts && node example.mjs`],
  python: ['example.py', 'python3 example.py'],
};

async function runScript(r: Reader, script: string) {
  for (const line of script.trimEnd().split('\n')) {
    const code = Number(/#.*exits with (\d+)/.exec(line)?.[1] ?? 0);
    const result = await r.shell(line);
    expect(result.code, `${line}\n${result.output}`).toBe(code);
  }
}

async function runSession(r: Reader, session: string) {
  const commands = [...session.matchAll(/^\$ (.*)/gm)].map((match) => match[1]!);
  let transcript = '';
  let lastCode: number | null = 0;
  for (const [index, command] of commands.entries()) {
    const { code, output } = await r.shell(`(exit ${lastCode}); ${command}`);
    transcript += `$ ${command}\n${output}`;
    if (code !== 0 && commands[index + 1] !== 'echo $?') transcript += `$ echo $?\n${code}\n`;
    lastCode = code;
  }
  expect(transcript).toBe(session);
}

/** Returns the fields of page.html under page.extract.yaml, and asserts that the check passes without any finding. */
async function fieldsOfPage(r: Reader) {
  const { code, output } = await r.shell('html-contract check page.extract.yaml page.html --json');
  expect(code, output).toBe(0);
  const { findings, fields } = JSON.parse(output);
  expect(findings).toEqual([]);
  return fields;
}

/** Returns the file name or URL whose content a block shows, if any. */
function nameOf({ language, name }: Block) {
  if (['html', 'yaml', 'json', 'xml', 'csv', 'text'].includes(language) && name) return name;
  return { html: 'page.html', yaml: 'page.extract.yaml' }[language];
}

async function follow({ id, blocks }: Section) {
  const { before, prints, after } = SETTINGS[id] ?? {};
  const r = await reader();
  await before?.(r);
  /** The names of the blocks that were saved or served, but that nothing has used yet. */
  const unused = new Set<string>();
  const use = (text: string) =>
    [...unused].filter((name) => text.includes(name)).forEach((name) => unused.delete(name));

  for (const block of blocks) {
    const { language, code } = block;
    const name = nameOf(block);
    const program = PROGRAMS[language];
    if (name) {
      expect(unused, 'It would be replaced before its use.').not.toContain(name);
      // A followed contract counts as used by the contract that follows it.
      use(code);
      unused.add(name);
      if (URL.canParse(name)) r.pages.set(name, code);
      else await r.write(name, language === 'yaml' && !/^version:/m.test(code) ? `version: 1\n${code}` : code);
    } else if (language === 'json') {
      expect(await fieldsOfPage(r)).toEqual(JSON.parse(code));
      use('page.extract.yaml page.html');
    } else if (language === 'console' || language === 'sh') {
      await (language === 'sh' ? runScript : runSession)(r, code);
      use(code);
    } else if (program) {
      await r.write(program[0], code);
      expect(await r.shell(program[1])).toEqual({ code: 0, output: prints?.[language] });
      use(code);
    } else throw new Error(`Nothing runs this block of "${language}":\n${code}`);
  }

  if (unused.has('page.extract.yaml')) {
    await fieldsOfPage(r);
    use('page.extract.yaml page.html');
  }
  expect([...unused].filter((name) => !r.requested.has(name))).toEqual([]);
  after?.(r);
}

const SECTIONS = PAGES.flatMap(sectionsOf);
const EXEMPT = [...CANNOT_RUN, ...Object.keys(RUN_ELSEWHERE)];
const keyOf = (id: string, block: Block) => `${id} ${block.language}`;

const TOOLS = ['bash', 'curl', 'jq', 'patch', 'python3'];
const hasTools = TOOLS.every((tool) => which.sync(tool, { nothrow: true }));

describe.runIf(isAvailable(hasTools, "The test of the manual's examples", `${TOOLS.join(', ')} on PATH`))(
  'the examples of',
  () => {
    const examples = SECTIONS.map((section) => ({
      ...section,
      blocks: section.blocks.filter((block) => !EXEMPT.includes(keyOf(section.id, block))),
    })).filter(({ blocks }) => blocks.length > 0);

    test.each(examples.map((section) => [section.id, section] as const))('%s', (_, section) => follow(section));
  },
);

test('each exemption is for one block, and each setting for a section with blocks', () => {
  const keys = SECTIONS.flatMap(({ id, blocks }) => blocks.map((block) => keyOf(id, block)));
  expect(keys.filter((key) => EXEMPT.includes(key)).sort()).toEqual(EXEMPT.toSorted());
  expect(Object.keys(SETTINGS).filter((id) => !keys.some((key) => key.startsWith(`${id} `)))).toEqual([]);
  for (const [file, words] of Object.values(RUN_ELSEWHERE))
    expect(readFileSync(join(PROJECT, file), 'utf8')).toContain(words);
});

test('every fence belongs to a block', () => {
  expect(SECTIONS.filter(({ prose }) => /```|~~~/.test(prose)).map(({ id }) => id)).toEqual([]);
});

test('relative links and their anchors resolve', () => {
  const ids = new Set(SECTIONS.map(({ id }) => id));
  const links = SECTIONS.flatMap(({ id, prose }) => {
    const page = id.replace(/#.*/, '');
    return [...prose.matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link = '']) => ({
      from: id,
      to: link.startsWith('#') ? page + link : posix.join(posix.dirname(page), link),
    }));
  });
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter(({ to }) => !ids.has(to) && !existsSync(join(PROJECT, to)))).toEqual([]);
});

test('the README links to every page of docs/, and names the files of this version', () => {
  const readme = readFileSync(join(PROJECT, 'README.md'), 'utf8');
  expect(PAGES.filter((page) => page.startsWith('docs/') && !readme.includes(`](${page})`))).toEqual([]);
  expect(new Set(readme.match(/(?<=html-contract-)\d+\.\d+\.\d+/g))).toEqual(new Set([version]));
});
