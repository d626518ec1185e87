// Preloaded into the language server, and therefore into each of its threads. On SIGUSR2, every thread collects garbage
// and appends its live memory to the file named by HEAP_LOG.
const { appendFileSync } = require('node:fs');
const { BroadcastChannel, isMainThread } = require('node:worker_threads');

function record() {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  appendFileSync(process.env.HEAP_LOG, `${heapUsed + external}\n`);
}

const channel = new BroadcastChannel('heap').unref();
channel.onmessage = record;
if (isMainThread) {
  process.on('SIGUSR2', () => {
    channel.postMessage('record');
    record();
  });
}
