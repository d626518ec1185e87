// A folder with the sample `cases`, whose site is served on loopback.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { htmlContract } from '../support/command';
import { SAMPLES } from '../support/samples';
import { site } from '../support/site';
import { casesUpTo, type Register, tribunal } from '../support/tribunal';
import { type Files, workspace } from '../support/workspace';

export const withoutCount = (contract: string) => contract.replace(/ +count: total.*\n/, '');

/** `change` edits the list's contract. */
export async function job(change = (contract: string) => contract, files: Files = {}) {
  const register: Register = { cases: casesUpTo(7) };
  const server = await site(tribunal(register));
  const url = `${server.url}/cases`;
  const folder = workspace({
    'cases.extract.yaml': change(SAMPLES['cases.extract.yaml']!.replace('https://tribunal.example', server.url)),
    'case.extract.yaml': SAMPLES['case.extract.yaml']!,
    ...files,
  });
  const env: Record<string, string> = {};
  const command = (...args: string[]) => htmlContract(folder.root, args, undefined, env);
  return {
    ...folder,
    register,
    url,
    env,
    origin: server.url,
    requests: server.requests,
    /** The paths that were asked for since the last call. */
    asked: () => server.requests.splice(0).map((request) => request.url!),
    command,
    async check(...args: string[]) {
      const { code, stdout, stderr } = await command('check', 'cases.extract.yaml', url, '--json', ...args);
      return { code, stderr, ...(stdout && JSON.parse(stdout)) };
    },
    async run(...args: string[]) {
      const { code, stdout, stderr } = await command('run', '--state', 'state', '--json', ...args);
      return { code, stderr, results: jsonLines(stdout) };
    },
    /** Each finding with its page, less the server's origin. */
    placesOf: ({ findings }) => findings.map(({ code, page }) => `${code} ${page?.replace(server.url, '')}`),
  };
}

export const idsOf = (records: { id: string }[]) => records.map(({ id }) => id.slice(3)).join(' ');

export const jsonLines = (text: string) => text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));

export function filesIn(root: string) {
  const names = readdirSync(root, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => statSync(join(root, name)).isFile()).toSorted();
}

/** Of a state folder, all but its cache. */
export const lastingFilesIn = (state: string) => filesIn(state).filter((name) => !name.startsWith('.cache'));

/** Every file's name and content, but for the runtime's. */
export const everythingIn = (root: string) =>
  filesIn(root)
    .filter((name) => !name.endsWith('.cjs'))
    .map((name) => `${name}\n${readFileSync(join(root, name), 'utf8')}`)
    .join('\n');
