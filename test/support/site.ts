// Loopback servers for tests.
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo, Server } from 'node:net';
import { onTestFinished } from 'vitest';

/** Listens on a free loopback port until the test ends, and returns `127.0.0.1:PORT`. */
export async function listen(server: Server) {
  const sockets = new Set<{ destroy(): void }>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Starts a real HTTP server that records the requests it receives. */
export async function site(handler: RequestListener) {
  const requests: IncomingMessage[] = [];
  const host = await listen(createServer((request, response) => (requests.push(request), handler(request, response))));
  return { host, url: `http://${host}`, requests };
}

export function serve(body: string | Uint8Array, status = 200, headers = {}): RequestListener {
  return (_, response) => response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
}
