// Tests that markup, quotes, ${} and terminal escapes in pages, contracts and file names are always treated as plain
// text.
import { Parser } from 'htmlparser2';
import { describe, expect, test } from 'vitest';
import { run } from '../support/command';
import { isLinux, project } from './samples';

const ODD = `<b>]]>&"'\`\${process.exit(9)}\x1b]0;title\x07\x9b2J\u202e`;
const SHOWN = `<b>]]>&"'\`\${process.exit(9)}\\u001b]0;title\\u0007\\u009b2J\\u202e`;
const PAGE = `<p>Some ordinary words around ${ODD.replace('&', '&amp;').replace('<', '&lt;')}</p>`;
const CONTROLS = /[^\P{Cc}\t\n]|\u202e/u;

const NAME = `c${ODD}\n`;
const CONTRACT = `${NAME}.extract.yaml`;

async function oddProject() {
  const rules = `version: 1\nfixtures: pages/*.html\nrequire: [{ text: absent, message: ${JSON.stringify(ODD)} }]`;
  const folder = project({ [CONTRACT]: rules, [`${ODD}.html`]: PAGE });
  const added = await folder.command('add', CONTRACT, `${ODD}.html`);
  expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining(`wrote pages/${SHOWN}.html\n`) });
  expect(added.stdout + added.stderr).not.toMatch(CONTROLS);
  return folder;
}

describe.skipIf(process.platform === 'win32')('odd text stays text', () => {
  test('in reports, and unchanged in JSON', async () => {
    const { command } = await oddProject();
    const { stdout } = await command('check', CONTRACT, `${ODD}.html`);
    expect(stdout).toContain(`✗ contract-failed  ${SHOWN}.html`);
    expect(stdout).toContain(`error missing-text: ${SHOWN}.`);
    const json = (await command('check', CONTRACT, `${ODD}.html`, '--json')).stdout;
    expect(JSON.parse(json)).toMatchObject({ page: `${ODD}.html`, partial: { text: expect.stringContaining(ODD) } });
    expect(stdout + json + (await command(ODD)).stderr + (await command('test', ODD)).stderr).not.toMatch(CONTROLS);
  });

  test('in the changes against a baseline', async () => {
    const { command, write } = project({ 'any.extract.yaml': 'version: 1' });
    await command('check', 'any.extract.yaml', 'good.html', '--baseline', 'b.json');
    write('good.html', PAGE);
    expect((await command('check', 'any.extract.yaml', 'good.html', '--baseline', 'b.json')).stdout).toContain(SHOWN);
  });

  test('in the generated test', async () => {
    const { root, write } = await oddProject();
    const generated = () => run(process.execPath, ['--test-reporter=tap', `${NAME}.test.mjs`], root);
    expect(await generated()).toMatchObject({ code: 0, stdout: expect.stringContaining('# pass 1\n') });
    write(`pages/${ODD}.html`, '<p>Other');
    expect(await generated()).toMatchObject({ code: 1, stdout: expect.stringContaining('\\u009b2J\\u202e"') });
  });

  test('in JUnit', async () => {
    const { command, write } = await oddProject();
    write(`pages/${ODD}.html`, '<p>\uffff</failure>');
    const { stdout } = await command('test', CONTRACT, '--reporter', 'junit');
    const elements = [];
    new Parser({ onopentag: (tag, { name }) => elements.push([tag, name]) }, { xmlMode: true }).end(stdout);
    expect(elements).toEqual([
      ['testsuites', 'html-contract'],
      ['testsuite', `c${SHOWN}\n.extract.yaml`],
      ['testcase', `pages/${SHOWN}.html`],
      ['failure', undefined],
    ]);
    expect(stdout).not.toMatch(CONTROLS);
    expect(stdout).not.toMatch(/\uffff|]]>/);
  });

  test.runIf(isLinux)('in extracted text on a terminal, while a pipe gets it exactly', async () => {
    const { command, onTerminal } = project({ 'odd.html': PAGE });
    expect((await onTerminal(['extract', 'odd.html'])).screen).toBe(`Some ordinary words around ${SHOWN}\n`);
    expect((await command('extract', 'odd.html')).stdout).toBe(`Some ordinary words around ${ODD}\n`);
  });
});
