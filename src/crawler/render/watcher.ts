// Runs in each document before its scripts, and is sent as source text. It has to share the page's world to see the
// page's timers, so a page can mislead it, though only about how long to wait.

export interface Activity {
  /** The parser has not reached the end of the document. */
  parsing: boolean;
  /** What the document is still expected to do. */
  awaited?: 'timers' | 'scrolling' | 'refresh';
  elements: number;
  screens: number;
  /** The page went on past the last screen that was scrolled to. */
  endless: boolean;
  permissionRequests: number;
}

interface Watcher {
  /** Scrolls on a little, lets the page respond, and reports. */
  probe(mostScreens: number): Promise<Activity>;
  toTop(): Promise<void>;
}

export function installWatcher(key: string, horizonMs: number): void {
  const now = performance.now.bind(performance);
  const { setTimeout: later, requestAnimationFrame: onFrame } = window;
  const pause = () => new Promise((resolve) => later(resolve));
  // A frame that is out of sight is never drawn.
  const drawn = () =>
    new Promise((resolve) => {
      onFrame(resolve);
      later(resolve, 250);
    }).then(pause);

  // biome-ignore lint/suspicious/noExplicitAny: it wraps functions of every shape.
  type Loose = any;
  function after(owner: Loose, name: string, note: (args: Loose[], result: Loose) => void): void {
    if (!owner?.[name]) return;
    owner[name] = new Proxy(owner[name], {
      apply(target, self, args) {
        const result = Reflect.apply(target, self, args);
        note(args, result);
        return result;
      },
    });
  }

  const timers = new Map<unknown, { due: number; period: number }>();
  function track(id: unknown, delay: unknown, repeats: boolean): void {
    const ms = Math.max(4, Number(delay) || 0);
    if (ms <= horizonMs) timers.set(id, { due: now() + ms, period: repeats ? ms : 0 });
  }
  after(window, 'setTimeout', ([, delay], id) => track(id, delay, false));
  after(window, 'setInterval', ([, delay], id) => track(id, delay, true));
  for (const name of ['clearTimeout', 'clearInterval']) after(window, name, ([id]) => timers.delete(id));

  // The browser reports a socket only once it has connected.
  window.WebSocket = new Proxy(WebSocket, {
    construct(target, args, newTarget) {
      const socket = Reflect.construct(target, args, newTarget);
      track(socket, horizonMs / 2, false);
      for (const type of ['open', 'close']) socket.addEventListener(type, () => timers.delete(socket));
      return socket;
    },
  });

  let heedsScrolling = false;
  after(IntersectionObserver.prototype, 'observe', () => (heedsScrolling = true));
  after(EventTarget.prototype, 'addEventListener', ([type]) => {
    heedsScrolling ||= type === 'scroll' || type === 'scrollend';
  });

  let permissionRequests = 0;
  const asks = () => permissionRequests++;
  after(window.Notification, 'requestPermission', asks);
  for (const name of ['getCurrentPosition', 'watchPosition']) after(window.Geolocation?.prototype, name, asks);
  for (const name of ['getUserMedia', 'getDisplayMedia']) after(window.MediaDevices?.prototype, name, asks);

  /** The document, or the panel that scrolls in its place. */
  function scroller(): Element | null {
    const overflows = (box: Element) => box.scrollHeight > box.clientHeight + 1;
    const page = document.scrollingElement;
    if (!page || overflows(page)) return page;
    const panels = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
    return panels.findLast((box) => overflows(box) && /auto|scroll/.test(getComputedStyle(box).overflowY)) ?? page;
  }

  let [screens, mostElements, horizon, endless] = [0, 0, 0, false];
  async function scrollOn(mostScreens: number): Promise<boolean> {
    const box = !endless && scroller();
    if (!box) return false;
    if (!screens) await drawn();
    const [began, screensBefore] = [now(), screens];
    while (!endless && now() - began < 500) {
      const from = box.scrollTop;
      // Comments stand at the end, so the last step goes there.
      const last = screens + 1 >= mostScreens;
      box.scrollTo({ top: last ? box.scrollHeight : from + box.clientHeight, behavior: 'instant' });
      if (box.scrollTop <= from) break;
      screens++;
      endless = last;
      await drawn();
    }
    return screens > screensBefore;
  }

  function refreshesSoon(): boolean {
    const content = document.querySelector<HTMLMetaElement>('meta[http-equiv=refresh i]')?.content ?? '';
    const target = /^\s*[0-2]\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)/i.exec(content)?.[1];
    return Boolean(target) && URL.parse(target!, location.href)?.href !== location.href;
  }

  const watcher: Watcher = {
    async probe(mostScreens) {
      const parsing = document.readyState === 'loading';
      const listens = heedsScrolling || window.onscroll || document.onscroll || timers.size;
      const scrolled = !parsing && window === top && listens && (await scrollOn(mostScreens));
      // Timers that are due by now run first.
      const asked = now();
      await (timers.size ? new Promise((resolve) => later(resolve, 4)) : pause());
      const elements = document.getElementsByTagName('*').length;
      // Only growth and scrolling move the horizon, so a clock or a carousel does not hold the page for ever.
      if (parsing || scrolled || elements > mostElements) horizon = asked + horizonMs;
      mostElements = Math.max(mostElements, elements);
      let pending = false;
      for (const [id, timer] of timers) {
        if (timer.due < asked && !timer.period) timers.delete(id);
        else pending ||= Math.max(timer.due, asked) < horizon;
      }
      const awaited = scrolled ? 'scrolling' : pending ? 'timers' : refreshesSoon() ? 'refresh' : undefined;
      return { parsing, awaited, elements, screens, endless, permissionRequests };
    },
    async toTop() {
      scroller()?.scrollTo({ top: 0, behavior: 'instant' });
      await drawn();
    },
  };
  Object.defineProperty(window, Symbol.for(key), { value: watcher });
}
