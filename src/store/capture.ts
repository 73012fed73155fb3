// What a crawler or an importer hands to the store: one attempt at one page.

import { digest } from '../base/digest.js';
import type { Mode } from '../snapshot/model.js';

/** Every page ends in exactly one of these. Only `ok` pages are measured. */
export const OUTCOMES = [
  'ok',
  'http_error',
  'not_html',
  'not_content',
  'blocked',
  'robots_disallowed',
  'robots_unavailable',
  'rate_limited',
  'timeout',
  'dns_error',
  'tls_error',
  'connection_error',
  'too_many_redirects',
  'refused_address',
  'truncated',
  'too_large',
  'too_deep',
  'crashed',
  'unreadable',
  'not_archived',
] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Body {
  /** `html` is bytes as they came, still in the headers' content encoding; `tree` is the output of `treeToJson`. */
  format: 'html' | 'tree';
  bytes: Uint8Array;
  /** Names in lower case. Absent where the page was no HTTP response, unless it needs them for its type. */
  headers?: [string, string][];
}

export interface Capture {
  /** As asked for; null for archives that have no addresses. */
  url: string | null;
  /** Captures with one key and mode are of one page. Defaults to `url`. */
  key?: string;
  finalUrl?: string;
  /** Defaults to the registrable domain of the final address. */
  site?: string;
  mode: Mode;
  /** `crawl`, or the kind of file that it was imported from. */
  source: string;
  /** ISO 8601, in UTC. */
  capturedAt: string;
  /** Reading the body may still turn `ok` into a failure. */
  outcome: Outcome;
  reason?: string;
  status?: number;
  body?: Body;
  rank?: number;
  category?: string;
  /** For an inner page, the seed that led to it. */
  seed?: string;
  /** Further facts for the `details` column, as plain JSON: redirects, consent banners, tasks. */
  details?: Record<string, unknown>;
  /** PNG. */
  screenshot?: Uint8Array;
}

/** The same capture always gets the same id, so storing it again adds no page. */
export const pageIdOf = ({ key, url, mode, outcome, body }: Capture): string =>
  digest(key ?? url ?? '', mode, outcome, body?.bytes ?? '');
