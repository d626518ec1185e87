// Distinguishes a site's own scripts from adverts and analytics. A site's bundle may be on any host, so scripts are
// judged by what they do: rendering the contract's values, or fetching data from the site.
import type { CDPSession, Protocol } from 'puppeteer-core';
import type { RenderTask } from './types';

/** The most elements for which we look up the script that created them. */
const MAX_TRACED_ELEMENTS = 20;

export class OwnScripts {
  private readonly origins = new Set<string>();
  private session!: CDPSession;

  constructor(private readonly task: RenderTask) {}

  async start(session: CDPSession): Promise<void> {
    this.session = session;
    // Only GET requests count, because analytics scripts also POST to the site.
    session.on('Network.requestWillBeSent', ({ request: { method, url }, type, initiator }) => {
      const isData = (type === 'Fetch' || type === 'XHR') && method === 'GET';
      if (isData && this.task.mayNavigateTo(url) && !this.task.isIgnored(url)) this.addOriginsOf(initiator.stack);
    });
    await session.send('DOM.enable');
    await session.send('DOM.setNodeStackTracesEnabled', { enable: true });
  }

  readonly has = (url: string): boolean => this.task.mayNavigateTo(url) || this.origins.has(new URL(url).origin);

  /** Marks as the site's own the scripts that created the elements with these values. */
  async addCreatorsOf(values: string[]): Promise<void> {
    const { session } = this;
    await session.send('DOM.getDocument', { depth: 0 });
    const expression = `htmlContractProbe.elementsWithText(${JSON.stringify(values)}, ${MAX_TRACED_ELEMENTS})`;
    const { result: list } = await session.send('Runtime.evaluate', { expression });
    const { result } = await session.send('Runtime.getProperties', { objectId: list.objectId!, ownProperties: true });
    const nodes = result.filter(({ value }) => value?.subtype === 'node');
    await Promise.allSettled(
      nodes.map(async ({ value }) => {
        const node = await session.send('DOM.requestNode', { objectId: value!.objectId! });
        this.addOriginsOf((await session.send('DOM.getNodeStackTraces', node)).creation);
      }),
    );
  }

  private addOriginsOf(stack: Protocol.Runtime.StackTrace | undefined): void {
    for (const { url } of stack?.callFrames ?? []) if (/^https?:/.test(url)) this.origins.add(new URL(url).origin);
  }
}
