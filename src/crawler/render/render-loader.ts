// Loads a page in Chromium, in a context of its own, and turns whatever goes wrong there into an outcome.

import type { BrowserContextOptions } from 'playwright-core';
import { DeadlineError, within } from '../../base/deadline.js';
import { messageOf, UserError } from '../../base/errors.js';
import { VIEWPORT } from '../../snapshot/media.js';
import { PageLimitError } from '../../snapshot/model.js';
import { LoadError } from '../failure.js';
import { loadDocument } from '../http-loader.js';
import type { Loaded, Loader, LoaderParts } from '../loader.js';
import { renderSettings } from '../settings.js';
import { Browsers } from './browsers.js';
import { autoconsentVersion } from './consent.js';
import { handoverOf } from './navigation.js';
import { Relay } from './relay.js';
import { Tab } from './tab.js';

/** Starts the browser, which runs until `close`. */
export async function renderLoader({ client, guard, settings, onNotice }: LoaderParts): Promise<Loader> {
  const { timeoutMs, userAgent, proxy } = settings;
  const render = renderSettings(settings.render);
  const browsers = new Browsers(render, onNotice);
  // Each step has its own deadline. This one holds even if the browser itself hangs.
  const longestMs = 4 * (timeoutMs + render.waitMs) + 30_000;

  async function renderIn(tab: Tab, { origin, username, password }: URL): Promise<Loaded> {
    const relay = await Relay.open(guard, proxy);
    const options: BrowserContextOptions = {
      proxy: { server: relay.address, bypass: '<-loopback>' },
      userAgent,
      viewport: VIEWPORT,
      acceptDownloads: false,
      serviceWorkers: 'block',
      httpCredentials: username
        ? { origin, username: decodeURIComponent(username), password: decodeURIComponent(password) }
        : undefined,
    };
    try {
      const loaded = await browsers.withContext(options, (context) => within(longestMs, tab.render(context)));
      if (relay.refused.size) loaded.details = { ...loaded.details, refused_hosts: [...relay.refused] };
      return loaded;
    } catch (error) {
      throw failureOf(error);
    } finally {
      relay.close();
    }
  }

  return {
    mode: 'rendered',
    versions: { chromium: await browsers.version(), autoconsent: autoconsentVersion() },
    async load(url, admit) {
      const loaded = await loadDocument(client, url);
      const first = handoverOf(loaded, url);
      if (!first) return loaded;
      return browsers.inTurn(() => renderIn(new Tab(url, first, { client, admit }, { ...render, timeoutMs }), url));
    },
    close: () => browsers.close(),
  };
}

function failureOf(error: unknown): Error {
  if (error instanceof PageLimitError) return new LoadError(error.outcome, error.message);
  if (error instanceof LoadError || error instanceof UserError) return error;
  const what = error instanceof DeadlineError ? 'The page hung' : 'The browser failed';
  return new LoadError('crashed', `${what}: ${messageOf(error).split('\n')[0]!.slice(0, 200)}`, { tries: 2 });
}
