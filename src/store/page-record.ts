// All the work on one page, with one parse: read it, label it, and encode what is to be stored.

import { randomInt } from 'node:crypto';
import { digest } from '../base/digest.js';
import { messageOf } from '../base/errors.js';
import { isDegraded, labelPage } from '../labeler/label-page.js';
import { blindOrigin, type Labeler } from '../labeler/labeler.js';
import { untrustedNodes } from '../labeler/untrusted-nodes.js';
import type { PageIdentity } from '../snapshot/build.js';
import { attribute, PageLimitError, type Snapshot } from '../snapshot/model.js';
import { siteOf } from '../snapshot/site.js';
import { decodedBytes, snapshotOf } from './body.js';
import { type Capture, type Outcome, pageIdOf } from './capture.js';
import { drawLinks, type LinkDraw } from './inner-links.js';
import { encodeColumns, encodeRows, type Row } from './tables.js';
import { binaryBody, wallOf } from './walls.js';
import { warcRecord } from './warc-record.js';

type EncodedLabels = Record<'labellings' | 'texts' | 'locks' | 'nodes', Uint8Array>;

/** What one page adds to a segment. Labelling a stored page again adds labels alone. */
export interface PageRecord {
  capture?: Row<'captures'> & { page_id: string; site: string; outcome: Outcome; reason?: string };
  warc?: Uint8Array;
  screenshot?: Uint8Array;
  labels?: EncodedLabels;
  /** For the crawler; not stored. */
  links?: string[];
}

export async function recordCapture(capture: Capture, labeler: Labeler, draw?: LinkDraw): Promise<PageRecord> {
  const { url, mode, body } = capture;
  const key = capture.key ?? url ?? '';
  const finalUrl = capture.finalUrl ?? url;
  const site = capture.site ?? siteOf(finalUrl ?? '');
  const pageId = pageIdOf(capture);

  const { outcome, reason, snapshot } = readCapture(capture, { url: finalUrl, site });

  return {
    capture: {
      page_id: pageId,
      page_key: key,
      url,
      final_url: finalUrl,
      site,
      mode,
      outcome,
      reason,
      status: capture.status,
      source: capture.source,
      captured_at: capture.capturedAt,
      rank: capture.rank,
      category: capture.category,
      seed: capture.seed,
      language: snapshot && /^[a-z]{2,3}(?![a-z])/.exec(attribute(snapshot.root, 'lang')?.toLowerCase() ?? '')?.[0],
      elements: snapshot?.elements.length,
      fingerprint: snapshot && fingerprint(snapshot),
      details: capture.details,
    },
    warc: body && warcRecord(capture, body, pageId),
    screenshot: capture.screenshot,
    labels: snapshot && (await encodeLabels(snapshot, pageId, labeler)),
    links: snapshot && draw && drawLinks(snapshot, draw),
  };
}

/** A capture's final outcome. Only an `ok` one has a snapshot. */
function readCapture(
  capture: Capture,
  identity: PageIdentity,
): { outcome: Outcome; reason?: string; snapshot?: Snapshot } {
  if (capture.outcome !== 'ok') return capture;
  try {
    const bytes = decodedBytes(capture.body!);
    if (!bytes.length) return { outcome: 'not_content', reason: 'The body is empty.' };
    const binary = capture.body!.format === 'html' && binaryBody(bytes);
    if (binary) return binary;
    const snapshot = snapshotOf(capture.body!, identity, capture.mode, bytes);
    return wallOf(snapshot, capture) ?? { outcome: 'ok', reason: capture.reason, snapshot };
  } catch (error) {
    const cut = (error as NodeJS.ErrnoException).code === 'Z_BUF_ERROR';
    return {
      outcome: error instanceof PageLimitError ? error.outcome : cut ? 'truncated' : 'unreadable',
      reason: messageOf(error),
    };
  }
}

/** Equal for pages with the same tags and text, whatever their tokens and rotating ids. */
function fingerprint({ elements, texts }: Snapshot): string {
  return digest(elements.map(({ tag }) => tag).join(), texts.map(({ text }) => text).join('\0'));
}

export async function encodeLabels(snapshot: Snapshot, pageId: string, labeler: Labeler): Promise<EncodedLabels> {
  const labels = await labelPage(snapshot, labeler);
  const labelling_id = randomInt(2 ** 48 - 1) * 32 + randomInt(32);
  const { texts } = snapshot;
  const locked = snapshot.elements.filter(
    ({ index, parent }) => labels.locks[index] && !(parent && labels.locks[parent.index]),
  );
  return {
    labellings: encodeRows('labellings', [{ page_id: pageId, label_run: labeler.name, degraded: isDegraded(labels) }], {
      labelling_id,
    }),
    texts: encodeColumns<'texts'>({
      labelling_id,
      position: texts.map((_, position) => position),
      element: texts.map(({ parent }) => parent.index),
      text: texts.map(({ text }) => text),
      origin: texts.map(({ parent }) => labels.origins[parent.index]),
      blind_origin: texts.map(({ parent }) => blindOrigin(labels.locks[parent.index])),
    }),
    locks: encodeRows(
      'locks',
      locked.map(({ index }) => ({ element: index })),
      { labelling_id },
    ),
    nodes: encodeRows('nodes', untrustedNodes(snapshot, labels), { labelling_id }),
  };
}
