// Maps each request to the task that handles it, and to the worker thread that runs the task.
import { type CancellationToken, type Connection, ProgressType } from 'vscode-languageserver';
import type { ProgressParams, Requests, TaskProgress } from '../protocol';
import type { TaskName, TaskParams, TaskResult } from '../tasks';
import { isContractDocument } from '../uris';
import type { CapabilityAdapter } from './capabilities';
import type { ContractIndex } from './contract-index';
import type { Editor } from './editor';
import type { Handler, Handlers } from './handlers';
import { jobRoutes } from './job-routes';
import type { Lane, Lanes } from './lanes';
import { PendingWrites } from './pending-writes';

interface ServerParts {
  adapter: CapabilityAdapter;
  editor: Editor;
  lanes: Lanes;
  index: ContractIndex;
  onWritten(this: void, uris: string[]): void;
}

type DocumentParams = { textDocument: { uri: string } };

export function registerRoutes(
  connection: Connection,
  { adapter, editor, lanes, index, onWritten }: ServerParts,
): void {
  const pendingWrites = new PendingWrites();
  const { assist, bulk } = lanes;

  const onLane =
    <Name extends TaskName>(task: Name, lane: Lane | ((params: TaskParams<Name>) => Lane)) =>
    async (params: TaskParams<Name>, token: CancellationToken): Promise<TaskResult<Name>> => {
      await index.ready;
      return (typeof lane === 'function' ? lane(params) : lane).run(task, params, { token });
    };
  const onOwnThread =
    <Name extends TaskName>(task: Name) =>
    async (params: TaskParams<Name>, token: CancellationToken): Promise<TaskResult<Name>> => {
      const { progressToken } = params as ProgressParams;
      const onProgress = (progress: TaskProgress): void => {
        if (progressToken) void connection.sendProgress(new ProgressType<TaskProgress>(), progressToken, progress);
      };
      await index.ready;
      return lanes.runOnOwnThread(task, params, { token, onProgress });
    };
  const byDocumentKind =
    <Params extends DocumentParams, Result>(contract: Handler<Params, Result>, page?: Handler<Params, Result>) =>
    (params: Params, token: CancellationToken): Promise<Result> | null => {
      const { uri } = params.textDocument;
      return (isContractDocument(editor.documents.get(uri) ?? { uri }) ? contract : page)?.(params, token) ?? null;
    };
  const pageLane = ({ uri }: { uri: string }): Lane => lanes.forPage(uri);
  const assistLane = ({ uri }: { uri: string }): Lane => lanes.forPage(uri, assist);

  const completion = byDocumentKind(onLane('completion', assist));
  const outline = byDocumentKind(onLane('outline', assist));
  const actions = byDocumentKind(
    onLane('contractActions', assist),
    onLane('pageActions', ({ textDocument }) => assistLane(textDocument)),
  );
  const hover = byDocumentKind(
    onLane('contractHover', assist),
    onLane('pageHover', ({ textDocument }) => pageLane(textDocument)),
  );
  connection.onCompletion(async (params, token) =>
    (await completion(params, token))?.map((item) => adapter.completion(item)),
  );
  connection.onDocumentSymbol(async (params, token) =>
    adapter.symbols((await outline(params, token)) ?? [], params.textDocument.uri),
  );
  connection.onCodeAction(async (params, token) => adapter.actions((await actions(params, token)) ?? []));
  connection.onHover(async (params, token) => adapter.hover(await hover(params, token)));
  connection.onDefinition(byDocumentKind(onLane('definition', assist)));
  connection.onCodeLens(byDocumentKind(onLane('codeLenses', bulk)));

  const custom: Handlers<keyof Requests> = {
    ...jobRoutes({ onLane, onOwnThread, pendingWrites, lanes }),
    'htmlContract/verdicts': onLane('verdicts', pageLane),
    'htmlContract/claims': onLane('claimingContracts', pageLane),
    'htmlContract/isNamed': onLane('isNamed', bulk),
    'htmlContract/preview': onLane('preview', pageLane),
    'htmlContract/fieldsJson': onLane('fieldsJson', pageLane),
    'htmlContract/proposals': onLane('proposals', assistLane),
    'htmlContract/alike': onLane('alike', assistLane),
    'htmlContract/teach': onLane('teach', assistLane),
    'htmlContract/prepareLesson': async (...request) =>
      pendingWrites.hold(await onLane('prepareLesson', assistLane)(...request)),
    'htmlContract/learn': async (...request) => pendingWrites.hold(await onOwnThread('learn')(...request)),
    'htmlContract/prepareRenewal': async (...request) =>
      pendingWrites.hold(await onOwnThread('prepareRenewal')(...request)),
    'htmlContract/address': onLane('address', bulk),
    'htmlContract/matches': onLane('matches', assist),
    'htmlContract/tests': onLane('tests', bulk),
    'htmlContract/runFixture': onLane('runTest', bulk),
    'htmlContract/explain': onOwnThread('explainReport'),
    'htmlContract/audit': onOwnThread('auditReport'),
    'htmlContract/prepareContract': async (...request) =>
      pendingWrites.hold(await onOwnThread('prepareContract')(...request)),
    'htmlContract/prepareTest': async (...request) => pendingWrites.hold(await onOwnThread('prepareTest')(...request)),
    'htmlContract/variables': onLane('variables', bulk),
    'htmlContract/jobs': onLane('jobs', bulk),
    'htmlContract/prepareDownload': async (...request) =>
      pendingWrites.hold(await onOwnThread('prepareDownload')(...request)),
    'htmlContract/prepareAssets': async (...request) =>
      pendingWrites.hold(await onOwnThread('prepareAssets')(...request)),
    'htmlContract/prepareExport': async (...request) =>
      pendingWrites.hold(await onOwnThread('prepareExport')(...request)),
    'htmlContract/shrink': async (...request) => pendingWrites.hold(await onOwnThread('shrinkReport')(...request)),
    'htmlContract/prepareAgain': async ({ id }, token) =>
      pendingWrites.hold(await onOwnThread('prepareAgain')(pendingWrites.sourceOf(id), token)),
    'htmlContract/followRenames': onLane('followRenames', bulk),
    'htmlContract/applyPendingWrite': async ({ id }) => {
      onWritten(pendingWrites.apply(id));
      return null;
    },
    'htmlContract/acceptFixture': async (...request) => {
      const accepted = await onLane('acceptTest', bulk)(...request);
      onWritten([accepted.expectation]);
      return accepted;
    },
  };
  for (const [method, handler] of Object.entries(custom))
    connection.onRequest(method, handler as Handler<never, unknown>);
}
