// Tracks the timers of a page or worker, and can fire them early. `installClock` is sent to the browser as source text,
// so it must not refer to anything else in this module.

export interface PendingWork {
  /** The timers that have not fired yet. Times are in milliseconds. */
  timers: { delay: number; age: number }[];
  /** True if an animation is running, or a script is waiting for an animation frame or idle callback. */
  awaitsFrame: boolean;
  /** The URLs of pending `fetch` calls. They are tracked here because the browser reports a request slightly later. */
  fetching: string[];
  /** The number of started workers that have not failed or been terminated. */
  workers: number;
  /** The URLs whose responses a script failed to parse as JSON. */
  notJson: string[];
}

export interface ClockJump {
  /** How far to advance the clock. */
  ms: number;
  /** A shorter timer delay is rounded up to this value. */
  minDelay: number;
  /** A timer with a longer delay is not fired early. */
  maxDelay: number;
}

export interface Clock {
  pending(): PendingWork;
  /**
   * Fires the timers in order, and returns how many milliseconds the clock advanced. Stops when a request starts, so
   * that the request's timeout does not fire.
   */
  runAhead(jump: ClockJump): Promise<number>;
  /** Resets `Date` to the real time. */
  resetDate(): void;
}

declare global {
  var htmlContractClock: Clock;
}

/** Wraps the timer, request and worker APIs. Must run before the scripts of the page or worker. */
export function installClock(): void {
  /** The most real time that one call of `runAhead` may take. */
  const MAX_WORK_MS = 100;
  type Call = (...values: unknown[]) => number;
  const scope = globalThis as unknown as Record<string, Call>;
  const realNow = performance.now.bind(performance);
  const RealDate = Date;
  const realDateNow = Date.now;
  let [skew, dateSkew] = [0, 0];
  performance.now = () => realNow() + skew;
  Date.now = () => realDateNow() + Math.round(dateSkew);
  globalThis.Date = new Proxy(Date, {
    construct: (_, args, target) => Reflect.construct(RealDate, args.length > 0 ? args : [Date.now()], target) as Date,
  });
  RealDate.prototype.constructor = Date;

  const timers = new Map<number, { delay: number; setAt: number; skewThen: number; fire(): void }>();
  for (const kind of ['Timeout', 'Interval']) {
    const [set, clear] = [scope[`set${kind}`]!, scope[`clear${kind}`]!];
    scope[`set${kind}`] = (handler, wanted, ...rest) => {
      const delay = Number(wanted) | 0;
      const trackTimer = (): void => void timers.set(id, { delay, setAt: realNow(), skewThen: skew, fire });
      const fire = (): void => {
        if (kind === 'Interval') trackTimer();
        else scope.clearTimeout!(id);
        if (typeof handler === 'function') handler.apply(globalThis, rest);
        else scope['eval']!(String(handler));
      };
      const id = set(fire, delay);
      trackTimer();
      return id;
    };
    scope[`clear${kind}`] = (id) => (timers.delete(Number(id)), clear(id));
  }

  // The `delay` of `scheduler.postTask` is routed through `setTimeout`, so that it is tracked like any timer.
  const { scheduler } = globalThis as {
    scheduler?: { postTask(task: unknown, options?: { delay?: number }): unknown };
  };
  const postTask = scheduler?.postTask.bind(scheduler);
  if (scheduler && postTask)
    scheduler.postTask = async (task, { delay, ...options } = {}) => {
      if (delay) await new Promise((resume) => scope.setTimeout!(resume, delay));
      return postTask(task, options);
    };

  const frames = new Set<string>();
  for (const kind of ['AnimationFrame', 'IdleCallback']) {
    const [request, cancel] = [scope[`request${kind}`], scope[`cancel${kind}`]];
    if (!request || !cancel) continue;
    scope[`request${kind}`] = (handler, options) => {
      if (typeof handler !== 'function') return request(handler, options);
      const id = request((time: unknown) => {
        frames.delete(kind + id);
        handler(typeof time === 'number' ? time + skew : time);
      }, options);
      frames.add(kind + id);
      return id;
    };
    scope[`cancel${kind}`] = (id) => (frames.delete(kind + (id as number)), cancel(id));
  }
  const runningAnimations = (): Animation[] =>
    (globalThis.document?.getAnimations() ?? []).filter(({ playState }) => playState === 'running');

  let requests = 0;
  const fetching = new Set<{ url: string }>();
  globalThis.fetch = new Proxy(fetch, {
    async apply(target, self, args: Parameters<typeof fetch>) {
      const [wanted] = args;
      const base = globalThis.document?.baseURI ?? location.href;
      const url = wanted instanceof Request ? wanted.url : URL.canParse(wanted, base) && new URL(wanted, base).href;
      const request = { url: url || '' };
      requests++;
      fetching.add(request);
      try {
        return await Reflect.apply(target, self, args);
      } finally {
        fetching.delete(request);
      }
    },
  });
  // oxlint-disable-next-line unbound-method
  XMLHttpRequest.prototype.send = new Proxy(XMLHttpRequest.prototype.send, {
    apply: (target, self, args) => void (requests++, Reflect.apply(target, self, args)),
  });

  const workers = new Set<Worker>();
  globalThis.Worker = class extends Worker {
    constructor(...args: ConstructorParameters<typeof Worker>) {
      super(...args);
      workers.add(this);
      this.addEventListener('error', () => workers.delete(this));
    }

    override terminate(): void {
      workers.delete(this);
      super.terminate();
    }
  };

  const notJson = new Set<string>();
  // oxlint-disable-next-line unbound-method
  const { json } = Response.prototype;
  Response.prototype.json = async function () {
    try {
      const value: unknown = await json.call(this);
      notJson.delete(this.url);
      return value;
    } catch (error) {
      if (error instanceof SyntaxError && this.url && this.ok) notJson.add(this.url);
      throw error;
    }
  };

  // A session timeout that fires early must not delete the token that the job's later pages need.
  const storage = globalThis.Storage?.prototype as unknown as Record<string, Call> | undefined;
  if (storage)
    for (const name of ['removeItem', 'clear'])
      storage[name] = new Proxy(storage[name]!, {
        apply(target, self, args) {
          if (dateSkew === 0 || self !== localStorage) Reflect.apply(target, self, args);
        },
      });

  const clock: Clock = {
    pending: () => ({
      timers: [...timers.values()].map(({ delay, setAt }) => ({ delay, age: realNow() - setAt })),
      awaitsFrame: frames.size > 0 || runningAnimations().length > 0,
      fetching: Array.from(fetching, ({ url }) => url),
      workers: workers.size,
      notJson: [...notJson],
    }),
    async runAhead(jump) {
      const [start, startedAt, requestsBefore] = [skew, realNow(), requests];
      const advance = (ms: number): void => void ([skew, dateSkew] = [skew + ms, dateSkew + ms]);
      const { port1, port2 } = new MessageChannel();
      while (requests === requestsBefore && realNow() - startedAt < MAX_WORK_MS) {
        const left = start + jump.ms - skew;
        const [next] = [...timers.values()]
          .filter(({ delay }) => delay <= jump.maxDelay)
          .map((timer) => ({ ...timer, dueAt: timer.setAt + timer.skewThen + Math.max(timer.delay, jump.minDelay) }))
          .toSorted((a, b) => a.dueAt - b.dueAt);
        const wait = next ? Math.max(0, next.dueAt - realNow() - skew) : Infinity;
        advance(Math.min(wait, left));
        if (wait >= left) break;
        try {
          next!.fire();
        } catch (error) {
          reportError(error);
        }
        // Yield to the event loop, because promises and messages from this timer may set the next timer.
        await new Promise(
          (resume) => (port1.addEventListener('message', resume, { once: true }), port1.start(), port2.postMessage(0)),
        );
      }
      port1.close();
      for (const animation of runningAnimations())
        if (typeof animation.currentTime === 'number') animation.currentTime += skew - start;
      return Math.ceil(skew - start);
    },
    resetDate: () => void (dateSkew = 0),
  };
  Object.defineProperty(globalThis, 'htmlContractClock', { value: clock });
}
