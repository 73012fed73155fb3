import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser, LaunchOptions } from 'playwright-core';
import { messageOf, UserError } from '../../base/errors.js';
import { quoted } from '../../base/text.js';

// The shell has no window, and starts and opens a context far sooner than the full browser.
const SHELL = 'chromium-headless-shell';
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

// Playwright already turns off background networking, component updates and sync.
const QUIET = ['--disable-domain-reliability', '--disable-quic', '--no-pings', '--dns-prefetch-disable'];

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The browser's path: `PRISMATA_CHROMIUM`, or else the first known name on PATH. */
export function findChromium({ headless = true, env = process.env } = {}): string {
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean);
  const onPath = (name: string) => folders.map((folder) => join(folder, name));
  const chosen = env.PRISMATA_CHROMIUM;
  const candidates = chosen
    ? [chosen, ...onPath(chosen)]
    : (headless ? [SHELL, ...BROWSERS] : BROWSERS).flatMap(onPath);
  const found = candidates.find(isProgram);
  if (found) return found;
  throw new UserError(
    chosen
      ? `PRISMATA_CHROMIUM is ${quoted(chosen)}, which is not a program. Set it to the path of Chromium or Chrome.`
      : `Chromium is not on PATH. Install it (on Debian: apt-get install ${headless ? SHELL : 'chromium'}), or set PRISMATA_CHROMIUM to the path of Chromium or Chrome.`,
  );
}

/** Playwright's launch options for that browser, for callers that launch it themselves. */
export function chromiumOptions(options: LaunchOptions = {}): LaunchOptions {
  return {
    ...options,
    executablePath: options.executablePath ?? findChromium({ headless: options.headless }),
    args: [...QUIET, ...(options.args ?? [])],
  };
}

export async function launchChromium(options?: LaunchOptions): Promise<Browser> {
  const settings = chromiumOptions(options);
  const { chromium } = await import('playwright-core');
  try {
    return await chromium.launch(settings);
  } catch (cause) {
    const fix = 'Set PRISMATA_CHROMIUM to the path of a working Chromium or Chrome.';
    throw new UserError(`${settings.executablePath} did not start. ${fix}\n${messageOf(cause)}`, { cause });
  }
}
