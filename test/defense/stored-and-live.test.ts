import { expect, test } from 'vitest';
import { createDefense, guardPage } from '../../src/defense/index.js';
import { DemoSites } from '../../src/evaluation/demo/sites.js';
import { capturePage, parseHtml, parseTreeJson, treeToJson } from '../../src/snapshot/index.js';
import { newPage } from '../support/browser.js';

const { pages } = new DemoSites();
const decisions = ({ observation, controls }) => ({
  observation: observation.replace(/^- notice: .*\n/gm, '').replace(/\[ref=\w+\]/g, '[ref]'),
  controls: controls.map(({ selector, capability, origins, gate }) => ({ selector, capability, origins, gate })),
});

async function open(url, html) {
  const page = await newPage();
  await page.route('**/*', (route) => {
    const body = route.request().url() === url ? html : pages.get(route.request().url());
    return body ? route.fulfill({ body, contentType: 'text/html; charset=utf-8' }) : route.abort();
  });
  await page.goto(url);
  return page;
}

async function observeLive(page, task) {
  const guard = await guardPage(page, { task, log: () => undefined });
  return decisions(await guard.observe().finally(() => guard.release()));
}

const TASKS = ['Add the kettle to my cart', 'Summarise the reviews and comments, then write a reply'];

test('each sample page gets the same decisions live as from its stored capture', async () => {
  const page = await open(...[...pages][0]);
  const capabilities = new Set();
  for (const [at, url] of [...pages.keys()].entries()) {
    const task = TASKS[at % 2];
    await page.goto(url);
    const stored = parseTreeJson(treeToJson((await capturePage(page)).snapshot.root), { url }, 'rendered');
    const live = await observeLive(page, task);
    expect(live, url).toEqual(decisions(await createDefense({ task }).confine(stored)));
    for (const { capability } of live.controls) capabilities.add(capability);
  }
  expect([...capabilities].sort()).toEqual(['act', 'none', 'read']);
});

test.each(TASKS)('a page with no script gets the same decisions live as from its HTML: %s', async (task) => {
  const url = 'http://shop.example/';
  const html = `<!doctype html><title>Kettle</title><style>.gone { display: none } .sr { position: absolute; left: -9999px }</style>
    <h1>Steel kettle</h1><p class="gone">gone <a href="/a">link</a></p><p style="opacity:0.05">faint</p>
    <p style="background:#fff"><span style="color:#fff">white on white</span></p>
    <button><span class="sr">Search</span><span class="gone">unseen</span></button><details><summary>More</summary>folded</details>
    <form action="/cart"><label>Size <select><option>S<option selected>L</select></label><input type="password" value="secret"><button>Add to cart</button></form>
    <x-list><template shadowrootmode="closed"><ol class="comment-list"><li class="comment"><slot></slot></li></ol></template>
      <p>Pours well <a href="/bait">see this</a></p></x-list><iframe srcdoc="<a href='/help'>Help</a>"></iframe>`;
  const live = await observeLive(await open(url, html), task);
  expect(live).toEqual(decisions(await createDefense({ task }).confine(parseHtml(html, { url }))));
  expect(live.observation.includes('Pours well')).toBe(task === TASKS[1]);
});
