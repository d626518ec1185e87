// Maps each request to the task that handles it, and to the worker thread that runs the task.
import { type CancellationToken, type Connection, ProgressType } from 'vscode-languageserver';
import type { ProgressParams, Requests, TaskProgress } from '../protocol';
import type { TaskName, TaskParams, TaskResult } from '../tasks';
import { isContractDocument } from '../uris';
import type { Abilities } from './abilities';
import type { ContractIndex } from './contract-index';
import type { Editor } from './editor';
import type { Handler, Handlers } from './handlers';
import { jobRoutes } from './job-routes';
import type { Lane, Lanes } from './lanes';
import { PendingWrites } from './pending-writes';

interface ServerParts {
  abilities: Abilities;
  editor: Editor;
  lanes: Lanes;
  index: ContractIndex;
  onWritten(this: void, uris: string[]): void;
}

type InDocument = { textDocument: { uri: string } };

export function route(connection: Connection, { abilities, editor, lanes, index, onWritten }: ServerParts): void {
  const pendingWrites = new PendingWrites();
  const { assist, bulk } = lanes;

  const on =
    <Name extends TaskName>(task: Name, lane: Lane | ((params: TaskParams<Name>) => Lane)) =>
    async (params: TaskParams<Name>, token: CancellationToken): Promise<TaskResult<Name>> => {
      await index.ready;
      return (typeof lane === 'function' ? lane(params) : lane).run(task, params, { token });
    };
  const alone =
    <Name extends TaskName>(task: Name) =>
    async (params: TaskParams<Name>, token: CancellationToken): Promise<TaskResult<Name>> => {
      const { progressToken } = params as ProgressParams;
      const onProgress = (progress: TaskProgress): void => {
        if (progressToken) void connection.sendProgress(new ProgressType<TaskProgress>(), progressToken, progress);
      };
      await index.ready;
      return lanes.runAlone(task, params, { token, onProgress });
    };
  const byKind =
    <Params extends InDocument, Result>(contract: Handler<Params, Result>, page?: Handler<Params, Result>) =>
    (params: Params, token: CancellationToken): Promise<Result> | null => {
      const { uri } = params.textDocument;
      return (isContractDocument(editor.documents.get(uri) ?? { uri }) ? contract : page)?.(params, token) ?? null;
    };
  const pageLane = ({ uri }: { uri: string }): Lane => lanes.forPage(uri);
  const assistLane = ({ uri }: { uri: string }): Lane => lanes.forPage(uri, assist);

  const completion = byKind(on('completion', assist));
  const outline = byKind(on('outline', assist));
  const actions = byKind(
    on('contractActions', assist),
    on('pageActions', ({ textDocument }) => assistLane(textDocument)),
  );
  const hover = byKind(
    on('contractHover', assist),
    on('pageHover', ({ textDocument }) => pageLane(textDocument)),
  );
  connection.onCompletion(async (params, token) =>
    (await completion(params, token))?.map((item) => abilities.completion(item)),
  );
  connection.onDocumentSymbol(async (params, token) =>
    abilities.symbols((await outline(params, token)) ?? [], params.textDocument.uri),
  );
  connection.onCodeAction(async (params, token) => abilities.actions((await actions(params, token)) ?? []));
  connection.onHover(async (params, token) => abilities.hover(await hover(params, token)));
  connection.onDefinition(byKind(on('definition', assist)));
  connection.onCodeLens(byKind(on('codeLenses', bulk)));

  const custom: Handlers<keyof Requests> = {
    ...jobRoutes({ on, alone, pendingWrites, lanes, onWritten }),
    'htmlContract/verdicts': on('verdicts', pageLane),
    'htmlContract/claims': on('claimingContracts', pageLane),
    'htmlContract/isNamed': on('isNamed', bulk),
    'htmlContract/preview': on('preview', pageLane),
    'htmlContract/fieldsJson': on('fieldsJson', pageLane),
    'htmlContract/proposals': on('proposals', assistLane),
    'htmlContract/alike': on('alike', assistLane),
    'htmlContract/teach': on('teach', assistLane),
    'htmlContract/prepareLesson': async (...request) =>
      pendingWrites.hold(await on('prepareLesson', assistLane)(...request)),
    'htmlContract/learn': async (...request) => pendingWrites.hold(await alone('learn')(...request)),
    'htmlContract/prepareRenewal': async (...request) => pendingWrites.hold(await alone('prepareRenewal')(...request)),
    'htmlContract/address': on('address', bulk),
    'htmlContract/matches': on('matches', assist),
    'htmlContract/tests': on('tests', bulk),
    'htmlContract/runFixture': on('runTest', bulk),
    'htmlContract/explain': alone('explainReport'),
    'htmlContract/audit': alone('auditReport'),
    'htmlContract/prepareContract': async (...request) =>
      pendingWrites.hold(await alone('prepareContract')(...request)),
    'htmlContract/prepareTest': async (...request) => pendingWrites.hold(await alone('prepareTest')(...request)),
    'htmlContract/variables': on('variables', bulk),
    'htmlContract/jobs': on('jobs', bulk),
    'htmlContract/prepareDownload': async (...request) =>
      pendingWrites.hold(await alone('prepareDownload')(...request)),
    'htmlContract/prepareAssets': async (...request) => pendingWrites.hold(await alone('prepareAssets')(...request)),
    'htmlContract/prepareExport': async (...request) => pendingWrites.hold(await alone('prepareExport')(...request)),
    'htmlContract/shrink': async (...request) => pendingWrites.hold(await alone('shrinkReport')(...request)),
    'htmlContract/prepareAgain': async ({ id }, token) =>
      pendingWrites.hold(await alone('prepareAgain')(pendingWrites.sourceOf(id), token)),
    'htmlContract/followRenames': on('followRenames', bulk),
    'htmlContract/applyPendingWrite': async ({ id }) => {
      onWritten(pendingWrites.apply(id));
      return null;
    },
    'htmlContract/acceptFixture': async (...request) => {
      const accepted = await on('acceptTest', bulk)(...request);
      onWritten([accepted.expectation]);
      return accepted;
    },
  };
  for (const [method, handler] of Object.entries(custom))
    connection.onRequest(method, handler as Handler<never, unknown>);
}
