import { basename } from 'node:path';
import { onTestFinished } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { connect, PULLS } from '../support/server';
import { type Files, workspace } from '../support/workspace';

export const CONTRACT = 'news.extract.yaml';
export const PAGE = 'news/a.html';
const SEVERITIES = ['', 'error', 'warning', 'information', 'hint'];
/** The oldest VS Code that the extension allows has an older Node than the command needs. */
const SERVER_NODE = process.env.HTML_CONTRACT_SERVER_NODE;

/** A real folder and the real server. Ranges come out as the text that they cover. */
export async function session(files: Files, params: object = {}) {
  const folder = workspace(files);
  const server = await connect(folder.root, { capabilities: PULLS, ...params }, [], { node: SERVER_NODE });
  onTestFinished(() => server.stop());
  const nameOf = (uri: string) => decodeURIComponent(uri).replace(`file://${folder.root}/`, '');
  const documentOf = (name: string) => server.document(name) ?? TextDocument.create(name, '', 0, folder.read(name));
  const covered = (name: string, range: any) => documentOf(name).getText(range);
  const place = ({ uri, range }: any) => `${basename(nameOf(uri))} «${covered(nameOf(uri), range)}»`;
  return {
    ...server,
    folder,
    covered,
    place,
    nameOf,
    open: (name: string, text = folder.read(name)) => server.open(name, text),
    /** Opens a text in which `‸` marks the cursor, and gives the parameters of a request there. */
    async openAt(name: string, marked: string) {
      await server.open(name, marked.replace('‸', ''));
      return {
        textDocument: { uri: server.uri(name) },
        position: server.document(name).positionAt(marked.indexOf('‸')),
      };
    },
    /** The parameters of a request at the first `text` in a document. */
    at(name: string, text: string) {
      const document = documentOf(name);
      const position = document.positionAt(document.getText().indexOf(text));
      return {
        textDocument: { uri: server.uri(name) },
        position,
        range: { start: position, end: position },
        context: { diagnostics: [] },
      };
    },
    async problems(name: string) {
      return (await server.diagnostics(name)).map(({ severity, code, range, message, relatedInformation = [] }) =>
        [
          `${SEVERITIES[severity]} ${code} «${covered(name, range)}» ${message}`,
          ...relatedInformation.map((related: any) => place(related.location)),
        ].join(' → '),
      );
    },
    /** The text of the one document that a workspace edit changes, after it. */
    applied({ changes }: any) {
      const [[uri, edits]] = Object.entries<any>(changes) as [[string, any]];
      return TextDocument.applyEdits(documentOf(nameOf(uri)), edits);
    },
  };
}
