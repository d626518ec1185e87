// Sets up a folder with the `cases` sample, and serves the sample's site on loopback.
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
    /** Returns the paths that were requested since the last call. */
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
    /** Lists each finding's code and page URL, without the server's origin. */
    placesOf: ({ findings }) => findings.map(({ code, page }) => `${code} ${page?.replace(server.url, '')}`),
  };
}

export const idsOf = (records: { id: string }[]) => records.map(({ id }) => id.slice(3)).join(' ');

export const jsonLines = (text: string) => text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));

export function filesIn(root: string) {
  const names = readdirSync(root, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => statSync(join(root, name)).isFile()).toSorted();
}

/** Lists the files of a state folder, except its cache. */
export const nonCacheFilesIn = (state: string) => filesIn(state).filter((name) => !name.startsWith('.cache'));

/** The name and content of every file, except the exported runtime. */
export const everythingIn = (root: string) =>
  filesIn(root)
    .filter((name) => !name.endsWith('.cjs'))
    .map((name) => `${name}\n${readFileSync(join(root, name), 'utf8')}`)
    .join('\n');
