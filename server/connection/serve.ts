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
import {
  CHANGED_NOTIFICATION,
  type ChangedParams,
  type InitializationOptions,
  type PageParams,
  PREVIEWING_NOTIFICATION,
  SETTINGS_SECTION,
} from '../protocol';
import { isContractDocument, pathOfUri } from '../uris';
import type { Settings } from '../workspace/documents';
import { CapabilityAdapter } from './capabilities';
import { ContractIndex } from './contract-index';
import { Diagnostics } from './diagnostics';
import { Editor } from './editor';
import { Lanes } from './lanes';
import { registerRoutes } from './routes';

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
  const adapter = new CapabilityAdapter();
  const diagnostics = new Diagnostics(connection, editor, lanes, index, adapter);
  let workspaceCapabilities: ClientCapabilities['workspace'];

  const refresh = (files: string[] = []): void => {
    const requestRefresh = (method: string): void => void connection.sendRequest(method).catch(() => {});
    for (const uri of editor.documents.keys()) void diagnostics.push(uri);
    if (!diagnostics.usesPush && workspaceCapabilities?.diagnostics?.refreshSupport)
      requestRefresh(DiagnosticRefreshRequest.method);
    if (workspaceCapabilities?.codeLens?.refreshSupport) requestRefresh(CodeLensRefreshRequest.method);
    // Send this only to our own client. Another client would log it as an unknown notification.
    if (editor.state.hasCommands)
      void connection.sendNotification(CHANGED_NOTIFICATION, { files } satisfies ChangedParams);
  };
  const onDiskChange = (events: FileEvent[]): void => {
    const files = index.applyFileEvents(events);
    if (files.length > 0) refresh(files);
  };
  const configure = async (pushedSettings?: unknown): Promise<void> => {
    const section: unknown = workspaceCapabilities?.configuration
      ? await connection.workspace.getConfiguration(SETTINGS_SECTION)
      : pushedSettings;
    const severity = (section as { skippedRegions?: { severity?: string } } | null)?.skippedRegions?.severity;
    const skippedRegions = SEVERITIES.find((known) => known === severity) ?? 'hint';
    if (skippedRegions === editor.state.settings.skippedRegions) return;
    editor.state.settings = { skippedRegions };
    refresh();
  };
  const pathsOf = (folders: { uri: string }[]): string[] => folders.flatMap(({ uri }) => pathOfUri(uri) ?? []);

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri, initializationOptions }) => {
    workspaceCapabilities = capabilities.workspace;
    adapter.client = capabilities.textDocument;
    editor.state.hasCommands = (initializationOptions as InitializationOptions | null)?.hasCommands === true;
    index.update(pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : [])), []);
    const serverCapabilities: ServerCapabilities = {
      ...CAPABILITIES,
      diagnosticProvider: diagnostics.usesPush
        ? undefined
        : { interFileDependencies: true, workspaceDiagnostics: false },
      codeActionProvider: adapter.client?.codeAction?.codeActionLiteralSupport
        ? { codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.RefactorExtract] }
        : true,
    };
    return { capabilities: serverCapabilities, serverInfo: { name: 'html-contract', version } };
  });
  connection.onInitialized(() => {
    if (workspaceCapabilities?.didChangeWatchedFiles?.dynamicRegistration) {
      // Watch everything, because a renamed folder is reported without the files in it.
      void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] });
    }
    if (workspaceCapabilities?.didChangeConfiguration?.dynamicRegistration) {
      void connection.client.register(DidChangeConfigurationNotification.type, { section: SETTINGS_SECTION });
    }
    if (workspaceCapabilities?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        index.update(pathsOf(added), pathsOf(removed));
        refresh([...added, ...removed].map(({ uri }) => uri));
      });
    }
    void configure();
  });
  connection.onDidChangeConfiguration(({ settings }) => void configure(settings?.[SETTINGS_SECTION]));
  connection.onDidChangeWatchedFiles(({ changes }) => onDiskChange(changes));
  connection.onNotification(PREVIEWING_NOTIFICATION, ({ uri, contract }: Partial<PageParams>) => {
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
  registerRoutes(connection, { adapter, editor, lanes, index, onWritten });
  connection.listen();
}
