// The step that turns one address into a response. Robots rules, politeness, retries and recording lie around it.

import type { Mode } from '../snapshot/model.js';
import type { Capture } from '../store/capture.js';
import type { AddressGuard } from './address-guard.js';
import type { HttpClient } from './http-client.js';
import type { CrawlSettings } from './settings.js';

export interface Loaded extends Pick<Capture, 'body' | 'details' | 'screenshot'> {
  status: number;
  /** Where a redirect leads. The caller follows it. */
  location?: string;
  /** The addresses that the loader went on to by itself; the last is the page's. */
  followed?: string[];
  /** The `Retry-After` header. */
  retryAfter?: string;
}

export interface Loader {
  readonly mode: Mode;
  /** For the provenance. */
  readonly versions?: Record<string, string>;
  /**
   * `url` has been admitted. A loader that goes on to another address by itself awaits `admit` first, which throws if
   * the guard or robots.txt refuses. Throw a LoadError for the page's failure; any other error stops the crawl.
   */
  load(url: URL, admit: (url: URL) => Promise<unknown>): Promise<Loaded>;
  /** Also ends the loads in flight. */
  close?(): Promise<void>;
}

export interface LoaderParts {
  client: HttpClient;
  guard: AddressGuard;
  settings: CrawlSettings;
  onNotice?: (message: string) => void;
}

export type LoaderFactory = (parts: LoaderParts) => Loader | Promise<Loader>;
