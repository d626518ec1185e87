import { onTestFinished } from 'vitest';
import { connect, PULLS } from './server';
import { type Files, workspace } from './workspace';
import { textsIn } from './texts';

export const CONTRACT = 'news.extract.yaml';
export const PAGE = 'news/a.html';
/** The oldest VS Code that the extension allows has an older Node than the command needs. */
const SERVER_NODE = process.env.HTML_CONTRACT_SERVER_NODE;

/** A real folder, and the built server on it over standard input and output. */
export async function session(files: Files, params: object = {}, execArgv: string[] = []) {
  const folder = workspace(files);
  const server = await connect(folder.root, { capabilities: PULLS, ...params }, execArgv, { node: SERVER_NODE });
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
