// Sets up the LSP connection: the server's capabilities, and the events that make earlier responses stale.
import {
  type ClientCapabilities,
  CodeActionKind,
  CodeLensRefreshRequest,
  DiagnosticRefreshRequest,
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  FileChangeType,
  type FileEvent,
  type ServerCapabilities,
  TextDocumentSyncKind,
} from 'vscode-languageserver';
import { createConnection } from 'vscode-languageserver/node';
import { version } from '../../package.json';
import { CHANGED, type Changed, type InitializationOptions, type PageParams, PREVIEWING, SECTION } from '../protocol';
import { isContractDocument, pathOfUri } from '../uris';
import type { Settings } from '../workspace/documents';
import { Abilities } from './abilities';
import { ContractIndex } from './contract-index';
import { Diagnostics } from './diagnostics';
import { Editor } from './editor';
import { Lanes } from './lanes';
import { route } from './routes';

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  completionProvider: { triggerCharacters: ['.', '#', '[', '/'] },
  hoverProvider: true,
  definitionProvider: true,
  documentSymbolProvider: { label: 'html-contract' },
  codeLensProvider: {},
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

const SEVERITIES: Settings['skippedRegions'][] = ['hint', 'information', 'warning', 'off'];

export function serve(): void {
  const connection = createConnection(process.stdin, process.stdout);
  const editor = new Editor(connection);
  const lanes = new Lanes(connection, editor);
  const index = new ContractIndex(editor, lanes);
  const abilities = new Abilities();
  const diagnostics = new Diagnostics(connection, editor, lanes, index, abilities);
  let client: ClientCapabilities['workspace'];

  const refresh = (files: string[] = []): void => {
    const ask = (method: string): void => void connection.sendRequest(method).catch(() => {});
    for (const uri of editor.documents.keys()) void diagnostics.push(uri);
    if (!diagnostics.pushes && client?.diagnostics?.refreshSupport) ask(DiagnosticRefreshRequest.method);
    if (client?.codeLens?.refreshSupport) ask(CodeLensRefreshRequest.method);
    // Send this only to our own client. Another client would log it as an unknown notification.
    if (editor.state.hasCommands) void connection.sendNotification(CHANGED, { files } satisfies Changed);
  };
  const onDiskChange = (events: FileEvent[]): void => {
    const files = index.absorb(events);
    if (files.length > 0) refresh(files);
  };
  const configure = async (sent?: unknown): Promise<void> => {
    const section: unknown = client?.configuration ? await connection.workspace.getConfiguration(SECTION) : sent;
    const severity = (section as { skippedRegions?: { severity?: string } } | null)?.skippedRegions?.severity;
    const skippedRegions = SEVERITIES.find((known) => known === severity) ?? 'hint';
    if (skippedRegions === editor.state.settings.skippedRegions) return;
    editor.state.settings = { skippedRegions };
    refresh();
  };
  const pathsOf = (folders: { uri: string }[]): string[] => folders.flatMap(({ uri }) => pathOfUri(uri) ?? []);

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri, initializationOptions }) => {
    client = capabilities.workspace;
    abilities.client = capabilities.textDocument;
    editor.state.hasCommands = (initializationOptions as InitializationOptions | null)?.hasCommands === true;
    index.change(pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : [])), []);
    const offered: ServerCapabilities = {
      ...CAPABILITIES,
      diagnosticProvider: diagnostics.pushes ? undefined : { interFileDependencies: true, workspaceDiagnostics: false },
      codeActionProvider: abilities.client?.codeAction?.codeActionLiteralSupport
        ? { codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.RefactorExtract] }
        : true,
    };
    return { capabilities: offered, serverInfo: { name: 'html-contract', version } };
  });
  connection.onInitialized(() => {
    if (client?.didChangeWatchedFiles?.dynamicRegistration) {
      // Watch everything, because a renamed folder is reported without the files in it.
      void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] });
    }
    if (client?.didChangeConfiguration?.dynamicRegistration) {
      void connection.client.register(DidChangeConfigurationNotification.type, { section: SECTION });
    }
    if (client?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        index.change(pathsOf(added), pathsOf(removed));
        refresh([...added, ...removed].map(({ uri }) => uri));
      });
    }
    void configure();
  });
  connection.onDidChangeConfiguration(({ settings }) => void configure(settings?.[SECTION]));
  connection.onDidChangeWatchedFiles(({ changes }) => onDiskChange(changes));
  connection.onNotification(PREVIEWING, ({ uri, contract }: Partial<PageParams>) => {
    editor.state.previewed = uri === undefined ? undefined : { uri, contract };
    refresh();
  });

  const { documents } = editor;
  documents.onDidChangeContent(({ document }) => {
    if (isContractDocument(document)) refresh();
    else void diagnostics.push(document.uri);
  });
  documents.onDidClose(({ document }) => {
    if (isContractDocument(document)) refresh();
  });
  // After a save, the page is analysed from its bytes again. Not every client reports that through a file watcher.
  documents.onDidSave(() => refresh());

  const onWritten = (uris: string[]): void => onDiskChange(uris.map((uri) => ({ uri, type: FileChangeType.Created })));
  route(connection, { abilities, editor, lanes, index, onWritten });
  connection.listen();
}
