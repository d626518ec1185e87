// One bundle is both the server, which only routes messages, and its workers, which do all the analysis.
import { isMainThread } from 'node:worker_threads';

if (isMainThread) void import('./connection/serve').then(({ serve }) => serve());
else void import('./worker').then(({ runWorker: work }) => work());
