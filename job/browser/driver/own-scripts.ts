// Which scripts are a site's own, and no advert or counter. A bundle may lie on any host, so what a script does decides.
import type { CDPSession, Protocol } from 'puppeteer-core';
import type { Order } from './types';

/** So many of the elements that the contract reads are asked who made them. */
const MAX_ASKED = 20;

export class OwnScripts {
  private readonly origins = new Set<string>();
  private session!: CDPSession;

  constructor(private readonly order: Order) {}

  async start(session: CDPSession): Promise<void> {
    this.session = session;
    // Counters post to the site too, but read nothing from it.
    session.on('Network.requestWillBeSent', ({ request: { method, url }, type, initiator }) => {
      const isData = (type === 'Fetch' || type === 'XHR') && method === 'GET';
      if (isData && this.order.mayNavigateTo(url) && !this.order.isIgnored(url)) this.add(initiator.stack);
    });
    await session.send('DOM.enable');
    await session.send('DOM.setNodeStackTracesEnabled', { enable: true });
  }

  readonly has = (url: string): boolean => this.order.mayNavigateTo(url) || this.origins.has(new URL(url).origin);

  /** Adds the scripts that made the elements which show these values. */
  async addMakersOf(values: string[]): Promise<void> {
    const { session } = this;
    await session.send('DOM.getDocument', { depth: 0 });
    const expression = `htmlContractProbe.holdersOf(${JSON.stringify(values)}, ${MAX_ASKED})`;
    const { result: list } = await session.send('Runtime.evaluate', { expression });
    const { result } = await session.send('Runtime.getProperties', { objectId: list.objectId!, ownProperties: true });
    const holders = result.filter(({ value }) => value?.subtype === 'node');
    await Promise.allSettled(
      holders.map(async ({ value }) => {
        const node = await session.send('DOM.requestNode', { objectId: value!.objectId! });
        this.add((await session.send('DOM.getNodeStackTraces', node)).creation);
      }),
    );
  }

  private add(stack: Protocol.Runtime.StackTrace | undefined): void {
    for (const { url } of stack?.callFrames ?? []) if (/^https?:/.test(url)) this.origins.add(new URL(url).origin);
  }
}
