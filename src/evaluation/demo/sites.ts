// The sample sites of data/demo: a folder a host, with a layout and one fragment a page.

import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { packageFile } from '../../base/package.js';

export const demoFile = (...parts: string[]): string => packageFile('data', 'demo', ...parts);

/** It only fills the other sites' frames. */
const AD_NETWORK = 'adnet.example';

export class DemoSites {
  /** Each page's HTML by its address. */
  readonly pages = new Map<string, string>();
  private readonly layouts = new Map<string, string>();
  private readonly style = readFileSync(demoFile('style.css'), 'utf8');

  constructor() {
    const files = readdirSync(demoFile(), { recursive: true, encoding: 'utf8' }).filter((file) =>
      file.endsWith('.html'),
    );
    for (const file of files.sort()) {
      const [host, ...parts] = file.slice(0, -'.html'.length).split(sep) as [string, ...string[]];
      const path = parts.join('/');
      if (!this.layouts.has(host)) this.layouts.set(host, readFileSync(demoFile(host, 'layout.html'), 'utf8'));
      if (path === 'layout') continue;
      const html = this.inLayout(host, readFileSync(demoFile(file), 'utf8'));
      this.pages.set(`http://${host}/${path === 'index' ? '' : path}`, html!);
    }
  }

  /** The pages that the demo crawls. */
  get urls(): string[] {
    return [...this.pages.keys()].filter((url) => new URL(url).host !== AD_NETWORK);
  }

  /** A whole page from a fragment whose first line is its `<title>`; undefined for a host that is no sample site. */
  inLayout(host: string, fragment: string): string | undefined {
    const [title, ...content] = fragment.split('\n');
    const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width">${title}<style>${this.style}</style>`;
    return this.layouts
      .get(host)
      ?.replace('{{head}}', () => head)
      .replace('{{content}}', () => content.join('\n'));
  }
}
