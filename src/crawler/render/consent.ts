// Consent banners, through DuckDuckGo's autoconsent.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Autoconsent from '@duckduckgo/autoconsent';
import type { Frame, Page } from 'playwright-core';
import { within } from '../../base/deadline.js';
import type { Snapshot } from '../../snapshot/model.js';
import { framesOf } from './settle.js';

type Library = typeof Autoconsent.default.default;
type Rule = NonNullable<Autoconsent.RuleBundle['autoconsent']>[number];

export interface ConsentAnswer {
  /** autoconsent's name for the rule. */
  platform: string;
  action: 'reject' | 'accept';
  /** `unknown` where the banner's document went away, or did not report in time. */
  result: 'done' | 'failed' | 'unknown';
}

const DETECT_MS = 3000;
const ANSWER_MS = 8000;
const SHORTEST_NOTICE = 25;
const NOTICE =
  /cookie|consent|privac|gdpr|personal data|datenschutz|einwillig|zustimm|traceurs|toestemming|eväste|ciasteczk|çerez|süti|kakor|informasjonskaps|slapuk|kolačić|piškot|küpsis|sīkdat|бисквитк|куки|クッキー|쿠키|คุกกี้/i;

/** autoconsent costs more than a capture does, so it runs only where a reader can see a sentence on the subject. */
export const mayHaveBanner = ({ texts }: Snapshot): boolean =>
  texts.some(({ text, parent }) => !parent.facts?.hidden && NOTICE.test(text) && text.trim().length >= SHORTEST_NOTICE);

/** Runs in the page. Its own start-up would keep looking for ten seconds, so the steps are called one by one. */
async function findBanner(Library: Library, autoconsent: Rule[], action: ConsentAnswer['action']) {
  Library.prototype.start = () => undefined;
  const consent = new Library(
    async () => undefined,
    {
      autoAction: action === 'reject' ? 'optOut' : 'optIn',
      isMainWorld: true,
      // These would only hide a banner, and change what the capture calls visible.
      enablePrehide: false,
      enableCosmeticRules: false,
      heuristicMode: action === 'reject' ? 'reject' : 'off',
    },
    { autoconsent },
  );
  // On even attempts it also looks for a reject button in banners that no rule knows.
  consent.state.findCmpAttempts = 1;
  for (const platform of await consent.findCmp(0)) {
    if (await platform.detectPopup()) return { name: platform.name, answer: () => consent.handlePopup(platform) };
  }
  return undefined;
}

const require = createRequire(import.meta.url);
let library: string | undefined;

export const autoconsentVersion = (): string =>
  require(join(require.resolve('@duckduckgo/autoconsent'), '../../package.json')).version;

function script(frame: Frame, action: ConsentAnswer['action']): string {
  library ??= readFileSync(require.resolve('@duckduckgo/autoconsent'), 'utf8');
  const all: { autoconsent: Rule[] } = require('@duckduckgo/autoconsent/rules/rules.json');
  // Most rules are for one site, and need not be sent to the others.
  const rules = all.autoconsent.filter(
    ({ runContext: { main = true, frame: inFrames = false, urlPattern = '' } = {} }) =>
      (frame.parentFrame() ? inFrames : main) && frame.url().match(urlPattern),
  );
  const exported = `((module) => { ${library}\n return module.exports.default; })({})`;
  return `(${findBanner})(${exported}, ${JSON.stringify(rules)}, '${action}')`;
}

/** Answers the banners that are open, but for the platforms in `answered`. */
export async function answerBanners(
  page: Page,
  action: ConsentAnswer['action'],
  answered: readonly ConsentAnswer[],
): Promise<ConsentAnswer[]> {
  async function answerIn(frame: Frame): Promise<ConsentAnswer[]> {
    const banner = await within(
      DETECT_MS,
      frame.evaluateHandle<Awaited<ReturnType<typeof findBanner>>>(script(frame, action)),
    );
    const platform = await within(
      DETECT_MS,
      banner.evaluate((found) => found && `${found.name}`.slice(0, 80)),
    );
    if (!platform || answered.some((earlier) => earlier.platform === platform)) return [];
    const result = await within(
      ANSWER_MS,
      banner.evaluate((found) => found!.answer()),
    ).then(
      (done) => (done ? 'done' : 'failed') as ConsentAnswer['result'],
      () => 'unknown' as const,
    );
    return [{ platform, action, result }];
  }
  const frames = framesOf(page).filter((frame) => frame.url().startsWith('http'));
  return (await Promise.all(frames.map((frame) => answerIn(frame).catch(() => [])))).flat();
}
