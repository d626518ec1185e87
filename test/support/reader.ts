// Someone who follows the manual: a folder, a shell, and a loopback server in place of each host that it names.
import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { delimiter, dirname } from 'node:path';
import { COMMAND, PROJECT, run } from './command';
import { SAMPLES } from './samples';
import { serve, site } from './site';
import { casesUpTo, tribunal } from './tribunal';
import { workspace } from './workspace';

const ORIGIN = /https?:\/\/[a-z\d.-]+/g;

/** The programs that examples leave to the reader. Each keeps its input, as `NAME.input`. */
const STAND_IN = '#!/bin/sh\ncat > "$(basename "$0").input"\n';

export async function reader() {
  const folder = workspace();
  const tools = workspace({ mail: STAND_IN });
  chmodSync(tools.path('mail'), 0o755);
  symlinkSync(COMMAND, tools.path('html-contract'));
  const env = {
    PATH: [tools.root, dirname(process.execPath), process.env.PATH].join(delimiter),
    no_proxy: '*',
    TOKEN: 'a-token-for-the-test',
  };

  /** By address. The sample `cases` has the whole tribunal behind it. */
  const pages = new Map([
    ['https://example.org/releases', SAMPLES['releases/good.html']!],
    ['https://lantern.example/releases/', SAMPLES['releases/good.html']!],
  ]);
  const register = { cases: casesUpTo(7) };
  const requested = new Set<string>();
  const loopback = new Map<string, string>();

  const answerFor =
    (origin: string): RequestListener =>
    (request, response) => {
      const address = origin + request.url;
      const page = pages.get(address);
      requested.add(address);
      if (page !== undefined) serve(page)(request, response);
      else if (origin === 'https://tribunal.example') tribunal(register)(request, response);
      else serve('Not found', 404)(request, response);
    };

  async function toLoopback(text: string) {
    for (const origin of text.match(ORIGIN) ?? [])
      if (!loopback.has(origin)) loopback.set(origin, (await site(answerFor(origin))).url);
    return text.replace(ORIGIN, (origin) => loopback.get(origin)!);
  }

  function fromLoopback(text: string) {
    const origins = new Map([...loopback].map(([origin, url]) => [url, origin]));
    return text.replace(/http:\/\/127\.0\.0\.1:\d+/g, (url) => origins.get(url) ?? url);
  }

  async function write(name: string, text: string) {
    folder.write(name, await toLoopback(text));
  }

  return {
    pages,
    register,
    requested,
    write,
    read: (name: string) => fromLoopback(folder.read(name)),
    /** Standard output and error together, as a terminal shows them. */
    async shell(script: string) {
      const args = ['-o', 'pipefail', '-c', `exec 2>&1\n${await toLoopback(script)}`];
      const { code, stdout } = await run('bash', args, folder.root, '', env);
      return { code, output: fromLoopback(stdout).replaceAll('\r\n', '\n') };
    },
    /** The samples whose paths start with this. */
    async copySamples(prefix: string) {
      for (const [name, text] of Object.entries(SAMPLES)) if (name.startsWith(prefix)) await write(name, text);
    },
    addScript(name: string) {
      folder.write(name, STAND_IN);
      chmodSync(folder.path(name), 0o755);
    },
    addTool(name: string, script: string) {
      tools.write(name, `#!/bin/sh\n${script}\n`);
      chmodSync(tools.path(name), 0o755);
    },
    installPackage() {
      mkdirSync(folder.path('node_modules'));
      symlinkSync(PROJECT, folder.path('node_modules/html-contract'));
    },
  };
}

export type Reader = Awaited<ReturnType<typeof reader>>;
