// Opens connections, directly or through a proxy, and pools them. An idle connection does not keep the process alive.
import dns from 'node:dns';
import { once } from 'node:events';
import { Agent as HttpAgent, type AgentOptions } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect as connectTls } from 'node:tls';
import { promisify } from 'node:util';
import type * as HttpProxy from 'http-proxy-agent';
import type * as HttpsProxy from 'https-proxy-agent';
import { networkSettings, tlsOptions } from './network-settings';
import { basicCredentials } from './request';

/** Just under the five seconds after which many servers close an idle connection. */
const IDLE_MS = 4000;
/** The delay before the next of a host's IP addresses is also tried. curl uses the same value. */
const HEAD_START_MS = 200;
/**
 * The time for each IP address of a proxy. Proxy agents let Node connect, and Node abandons one address before it tries
 * the next.
 */
const PROXY_ADDRESS_TIMEOUT_MS = 5000;

/** An extra request option, needed because Node does not pass the request's own signal to its agent. */
export interface ConnectOptions {
  connectSignal: AbortSignal;
}

type Target = ConnectOptions & { host: string; port: number };

const pools = new Map<string, HttpAgent>();

export function agentFor({ protocol }: URL, proxy: URL | undefined, keepAlive: boolean): HttpAgent {
  const key = `${protocol} ${proxy?.href} ${keepAlive}`;
  const isSecure = protocol === 'https:';
  const options = keepAlive ? { keepAlive: true, timeout: IDLE_MS } : {};
  if (!pools.has(key)) pools.set(key, proxy ? proxyAgent(proxy, isSecure, options) : directAgent(isSecure, options));
  return pools.get(key)!;
}

function directAgent(isSecure: boolean, options: AgentOptions): HttpAgent {
  return Object.assign(isSecure ? new HttpsAgent(options) : new HttpAgent(options), {
    createConnection(target: Target, done: (error: unknown, socket?: Socket) => void): void {
      connectToFastest(target)
        .then((socket) => (isSecure ? connectTls({ ...target, ...tlsOptions(false), socket }) : socket))
        .then((socket) => done(null, socket), done);
    },
  });
}

/**
 * Races the host's IP addresses (RFC 8305). Node would abandon each address but the last after 250 ms, even if it is
 * only slow.
 */
async function connectToFastest({ host, port, connectSignal }: Target): Promise<Socket> {
  const addresses = await promisify(dns.lookup)(host, { all: true });
  connectSignal.throwIfAborted();
  const sockets: Socket[] = [];
  const race = new AbortController();
  const stop = (): void => race.abort();
  connectSignal.addEventListener('abort', stop);
  let turn: Promise<unknown> = Promise.resolve();
  const attempts = addresses.map(({ address }) => {
    const started = turn;
    const connected = started.then(async () => {
      race.signal.throwIfAborted();
      const socket = connect({ host: address, port, noDelay: true });
      sockets.push(socket);
      await once(socket, 'connect', { signal: race.signal });
      return socket;
    });
    const headStart = (): Promise<void> => sleep(HEAD_START_MS, undefined, { ref: false });
    const failed = new Promise((resolve) => void connected.catch(resolve));
    turn = Promise.race([started.then(headStart), failed]);
    return connected;
  });
  let winner: Socket | undefined;
  try {
    return (winner = await Promise.any(attempts));
  } catch (error) {
    throw (error as AggregateError).errors[0];
  } finally {
    stop();
    connectSignal.removeEventListener('abort', stop);
    for (const socket of sockets) if (socket !== winner) socket.destroy();
  }
}

function proxyAgent(proxy: URL, isSecure: boolean, options: AgentOptions): HttpAgent {
  const Agent = isSecure
    ? (require('https-proxy-agent') as typeof HttpsProxy).HttpsProxyAgent
    : (require('http-proxy-agent') as typeof HttpProxy).HttpProxyAgent;
  // We build the header ourselves, because the agent's decoding throws if the password contains a "%".
  const credentials = networkSettings().proxyAuthorization ?? basicCredentials(proxy);
  const agent = new Agent(proxy.origin, {
    ...options,
    ...tlsOptions(true),
    headers: credentials ? { 'Proxy-Authorization': credentials } : {},
    autoSelectFamilyAttemptTimeout: PROXY_ADDRESS_TIMEOUT_MS,
  });
  const connectThrough = agent.connect.bind(agent);
  return Object.assign(agent, {
    connect(...[request, target]: Parameters<HttpProxy.HttpProxyAgent<string>['connect']>): Promise<Socket> {
      // Without the signal, an unresponsive proxy would keep the process alive after the timeout.
      agent.connectOpts.signal = (target as Partial<ConnectOptions>).connectSignal;
      return connectThrough(request, { ...target, ...tlsOptions(true) });
    },
  });
}
