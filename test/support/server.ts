import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-jsonrpc/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { COMMAND, QUICK_START } from './command';

/** The capabilities of a client that pulls diagnostics and supports every feature of the server. */
export const PULL_CAPABILITIES = {
  textDocument: {
    diagnostic: {},
    publishDiagnostics: { relatedInformation: true, tagSupport: { valueSet: [1, 2] } },
    hover: { contentFormat: ['markdown'] },
    completion: { completionItem: { documentationFormat: ['markdown'] }, completionItemKind: { valueSet: [] } },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } }, isPreferredSupport: true },
  },
  workspace: { diagnostics: { refreshSupport: true } },
};

/**
 * Starts the built language server over stdio, and returns a client that keeps open documents synchronised with the
 * server.
 */
export async function connect(
  root: string,
  { capabilities = {}, ...params }: Record<string, any> = {},
  execArgv: string[] = [],
  {
    command = COMMAND,
    node = process.execPath,
    ...user
  }: { command?: string; node?: string; uid?: number; gid?: number } = {},
) {
  const child = spawn(node, [...execArgv, command, 'lsp'], {
    ...user,
    env: { ...process.env, ...QUICK_START },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const documents = new Map<string, TextDocument>();
  const received: { method: string; params: any }[] = [];
  let onReceived = () => {};
  const record = (method: string, message: unknown) => {
    received.push({ method, params: message });
    onReceived();
    return null;
  };
  connection.onNotification((method, message) => void record(method, message));
  connection.onRequest(record);
  connection.listen();

  const uri = (name: string) => (name.includes(':') ? name : pathToFileURL(`${root}/${name}`).href);
  const request = (method: string, message: object, ...token: any[]): Promise<any> =>
    connection.sendRequest(method, message, ...token);
  const notify = (method: string, message: object) => connection.sendNotification(method, message);
  const workspaceFolders = [{ uri: pathToFileURL(root).href, name: 'root' }];
  await request('initialize', { processId: null, rootUri: null, workspaceFolders, capabilities, ...params });
  await notify('initialized', {});

  return {
    child,
    connection,
    uri,
    request,
    notify,
    document: (name: string) => documents.get(name)!,
    open(name: string, text: string) {
      const languageId = /\.ya?ml$/.test(name) ? 'html-contract' : 'html';
      documents.set(name, TextDocument.create(uri(name), languageId, 1, text));
      return notify('textDocument/didOpen', { textDocument: { uri: uri(name), languageId, version: 1, text } });
    },
    /** Replaces the first occurrence of `before` with `text`, and sends the edit as an incremental change. */
    edit(name: string, before: string, text: string) {
      const document = documents.get(name)!;
      const start = document.getText().indexOf(before);
      if (start < 0) throw new Error(`${name} does not hold ${before}`);
      const contentChanges = [
        { range: { start: document.positionAt(start), end: document.positionAt(start + before.length) }, text },
      ];
      TextDocument.update(document, contentChanges, document.version + 1);
      return notify('textDocument/didChange', {
        textDocument: { uri: uri(name), version: document.version },
        contentChanges,
      });
    },
    close(name: string) {
      documents.delete(name);
      return notify('textDocument/didClose', { textDocument: { uri: uri(name) } });
    },
    diagnostics: async (name: string): Promise<any[]> =>
      (await request('textDocument/diagnostic', { textDocument: { uri: uri(name) } })).items,
    /**
     * Waits for the next message from the server that has this method and satisfies `matches`. Earlier messages are
     * discarded.
     */
    async next(method: string, matches: (params: any) => boolean = () => true) {
      for (;;) {
        const message = received.shift();
        if (message?.method === method && matches(message.params)) return message.params;
        if (!message) await new Promise<void>((resolve) => (onReceived = resolve));
      }
    },
    stop() {
      connection.dispose();
      child.kill();
    },
  };
}
