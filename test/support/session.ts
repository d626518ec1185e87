import { onTestFinished } from 'vitest';
import { connect, PULL_CAPABILITIES } from './server';
import { type Files, workspace } from './workspace';
import { textsIn } from './texts';

export const CONTRACT = 'news.extract.yaml';
export const PAGE = 'news/a.html';
/**
 * The Node executable to run the server with. The oldest supported VS Code ships an older Node than the command
 * requires.
 */
const SERVER_NODE = process.env.HTML_CONTRACT_SERVER_NODE;

/** Writes the files to a temporary folder, and starts the built language server with that folder as its workspace. */
export async function session(files: Files, params: object = {}, execArgv: string[] = []) {
  const folder = workspace(files);
  const server = await connect(folder.root, { capabilities: PULL_CAPABILITIES, ...params }, execArgv, {
    node: SERVER_NODE,
  });
  onTestFinished(() => server.stop());
  const texts = textsIn(folder, server.document);
  return {
    ...texts,
    ...server,
    folder,
    open: (name: string, text = folder.read(name)) => server.open(name, text),
    problems: async (name: string) => texts.linesOf(name, await server.diagnostics(name)),
  };
}
