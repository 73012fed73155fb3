import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  capturePage,
  findChromium,
  isActionable,
  parseHtml,
  selectAll,
  textOf,
  treeToJson,
} from '../../src/snapshot/index.js';
import { isSameCapture } from '../../src/snapshot/live/capture.js';
import { newPage, openPage, serve } from '../support/browser.js';

const capture = async (html, routes?) => capturePage((await openPage(html, routes)).page);
const seenTexts = ({ texts }) => texts.filter(({ parent }) => !parent.facts?.hidden).map(({ text }) => text.trim());
const shape = (node) =>
  node.tag === null
    ? node.text
    : [node.tag, node.attributes, node.facts?.scoped, node.facts?.slotted, node.children.map(shape)];

test('a live page has the tree that its HTML parses to, with open and closed shadow roots and slots', async () => {
  const html = `<!doctype html><title>T</title><p class="a">One <b>two<p>three</b> 😀<table><tr><td>cell</table>
    <x-card><template shadowrootmode="open"><div class="review"><slot name="body">none</slot></div><slot></slot></template>
      <p slot="body">slotted</p>loose<p slot="nowhere"><a href="/">unslotted</a></p></x-card>
    <div><template shadowrootmode="closed"><span><template shadowrootmode="closed"><i>inner</i></template></span>
      <ul class="comments"><slot></slot></ul></template><li>entry</li></div>
    <iframe srcdoc="<p>framed</p>"></iframe>
    <form><input name="firstChild"><input name="localName"><input name="getAttributeNames"><p>kept</p></form>`;
  const { snapshot, unreadFrames } = await capture(html);
  expect(shape(snapshot.root)).toEqual(shape(parseHtml(html, { url: snapshot.url }).root));
  expect(selectAll(snapshot, 'ul.comments li').map(textOf)).toEqual(['entry']);
  expect(selectAll(snapshot, 'a').map(isActionable)).toEqual([false]);
  expect(unreadFrames).toEqual([]);
});

test('frames of the same and of other sites are read, nested ones and their closed roots too', async () => {
  const { snapshot, unreadFrames } = await capture(
    '<iframe src="/own"></iframe><iframe src="http://ads.test:$PORT/ad"></iframe><iframe hidden src="/own"></iframe>',
    {
      '/own': '<p>own</p>',
      '/ad':
        '<div><template shadowrootmode="closed">ad</template></div><iframe src="http://shop.test:$PORT/own"></iframe>',
    },
  );
  expect(snapshot.texts.map(({ text }) => text)).toEqual(['own', 'ad', 'own', 'own']);
  expect(seenTexts(snapshot)).toEqual(['own', 'ad', 'own']);
  expect(selectAll(snapshot, 'iframe')[1].facts.frameUrl).toMatch(/^http:\/\/ads\.test:\d+\/ad$/);
  expect(unreadFrames).toEqual([]);
});

test('frames that failed, never answered or spin are listed, and the rest is captured', async () => {
  const site = await serve({
    '/': '<p>main</p><iframe src="/reset"></iframe><iframe src="/silent"></iframe><iframe src="http://ads.test:$PORT/spin"></iframe>',
    '/reset': (request) => request.socket.destroy(),
    '/silent': () => undefined,
    '/spin': `<script>onmessage = () => { console.log('spinning'); for (;;); }; parent.postMessage('', '*')</script>`,
  });
  const page = await newPage();
  await page.addInitScript(
    () => window === top && addEventListener('message', ({ source }) => source.postMessage('', '*')),
  );
  await Promise.all([
    page.waitForEvent('console', (line) => line.text() === 'spinning'),
    page.goto(site.url(), { waitUntil: 'commit' }),
  ]);
  const { snapshot, unreadFrames } = await capturePage(page, { frameTimeoutMs: 1500 });
  expect(seenTexts(snapshot)).toEqual(['main']);
  expect(unreadFrames.map(({ reason }) => reason)).toEqual(['not_loaded', 'not_loaded', 'timeout']);
});

test('text that a reader cannot see is marked hidden', async () => {
  const hiding = [
    'display:none',
    'visibility:hidden',
    'opacity:0',
    'font-size:0',
    'color:transparent',
    'position:absolute;left:-9999px',
    'text-indent:-9999px',
    'height:0;overflow:hidden',
    'position:absolute;clip:rect(0,0,0,0)',
    'clip-path:inset(100%)',
    'transform:scale(0)',
    'opacity:0.05',
  ];
  const { snapshot } = await capture(
    `<style>${hiding.map((style, at) => `.h${at} { ${style} }`).join('')}</style>
    ${hiding.map((style, at) => `<div class="h${at}">${style}<p>below ${style}</p></div>`).join('')}
    <details><summary>summary</summary><p>folded</p></details><div style="display:contents">contents</div>
    <div style="visibility:hidden"><p style="visibility:visible">shown again</p></div><p style="margin-top:3000px">far down</p>`,
  );
  expect(seenTexts(snapshot)).toEqual(['summary', 'contents', 'shown again', 'far down']);
});

test('current form values are captured, and passwords never leave the browser', async () => {
  const { page } = await openPage(`<input id="q" value="old"><input id="p" type="password" value="preset-secret">
    <input type="hidden" value="token-secret"><input id="c" type="checkbox"><select><option>S<option>L</select>`);
  await page.fill('#q', 'new');
  await page.fill('#p', 'typed-secret');
  await page.check('#c');
  await page.selectOption('select', 'L');
  const { snapshot } = await capturePage(page);
  expect(selectAll(snapshot, '#q, #c, select').map(({ facts }) => facts)).toEqual([
    { value: 'new' },
    { checked: true },
    { value: 'L' },
  ]);
  expect(JSON.stringify(snapshot.elements.map(({ attributes, facts }) => [attributes, facts]))).not.toContain('secret');
  await page.evaluate(() => document.querySelector('#p').setAttribute('type', 'text'));
  expect(treeToJson((await capturePage(page)).snapshot.root)).not.toContain('secret');
});

test('the page’s scripts can neither fool nor notice a capture', async () => {
  const { page } = await openPage(`<div class="review">text</div><script>
    window.noticed = 0;
    Element.prototype.getAttribute = Element.prototype.getAttributeNames = JSON.stringify = () => noticed++;
    addEventListener('load', () => new MutationObserver(() => noticed++).observe(document, { subtree: true, attributes: true, childList: true }));
  </script>`);
  expect(selectAll((await capturePage(page)).snapshot, '.review').map(textOf)).toEqual(['text']);
  expect(await page.evaluate('noticed')).toBe(0);
});

test.each([
  [
    '2,000 nested elements',
    'too_deep',
    `let at = document.createElement('div'); for (let n = 0; n < 2000; n++) { const up = document.createElement('div'); up.append(at); at = up } box.append(at)`,
  ],
  ['a million siblings', 'too_large', `box.innerHTML = '<i></i>'.repeat(1e6)`],
  ['huge attributes', 'too_large', `for (const name of 'abc') box.setAttribute(name, name.repeat(1e7))`],
])('a page with %s is refused whole', async (_, outcome, script) => {
  const { page } = await openPage(`<div id="box" hidden></div><script>${script}</script>`);
  await expect(capturePage(page)).rejects.toMatchObject({ outcome });
});

const CHANGES = {
  move: (a, b) => a.contains(b) || b.append(a),
  write: (a) => a.append('more'),
  edit: (a) => a.firstChild?.appendData?.('!'),
  rename: (a) => a.classList.toggle('on'),
  remove: (a) => a.remove(),
  slot: (a) => a.setAttribute('slot', a.slot ? '' : 's'),
  async editOutside(a, b) {
    if (a.contains(b)) return;
    a.remove();
    await new Promise((done) => setTimeout(done));
    a.querySelector('*')?.append('unwatched');
    b.append(a);
  },
  hideByRule: (a) => document.styleSheets[0].insertRule(`#${a.id} { visibility: hidden }`),
  type: () => (document.querySelector('input').value += 'x'),
  shadow(a, b) {
    if (a.inner) return a.inner.firstChild.append('inner');
    a.inner = a.attachShadow({ mode: a.id < b.id ? 'open' : 'closed' });
    a.inner.innerHTML = '<p><slot name=s>none</slot></p><slot></slot>';
  },
  frame: () => frames[0].document.body?.append('framed'),
  reframe: () =>
    new Promise((onload) => Object.assign(document.querySelector('iframe'), { onload, srcdoc: 'another' })),
};

test('whatever changes, a capture that builds on the last is the same as a fresh one', async () => {
  const boxes = [0, 2, 4].map((n) => `<div id=n${n}>a<div id=n${n + 1}>b<b>c</b></div></div>`).join('');
  const { page } = await openPage(`<style>.on + div, .on b { display: none }</style><input><iframe></iframe>${boxes}
    <script>all = [...document.querySelectorAll('div')]</script>`);
  const change = fc.tuple(fc.constantFrom(...Object.keys(CHANGES)), fc.nat(5), fc.nat(5));
  const json = ({ root }) => treeToJson(root);
  let confirmed = 0;
  for (const steps of fc.sample(fc.array(change, { minLength: 8, maxLength: 8 }), { seed: 1, numRuns: 12 })) {
    await page.reload();
    let previous = (await capturePage(page, { previous: null })).snapshot;
    for (const [at, [name, a, b]] of steps.entries()) {
      await page.evaluate(
        `(${String(CHANGES[name]).replace(/^(async )?(?=\w+\()/, '$1function ')})(all[${a}], all[${b}])`,
      );
      const draft = (await capturePage(page, { previous, draft: true })).snapshot;
      previous = (await capturePage(page, { previous: draft })).snapshot;
      if (isSameCapture(previous, draft)) {
        confirmed++;
        expect(json(draft)).toBe(json(previous));
      }
      if (at % 4 < 3) continue;
      const fresh = (await capturePage(page, { previous: null })).snapshot;
      expect(json(previous), JSON.stringify(steps)).toBe(json(fresh));
      previous = fresh;
    }
  }
  expect(confirmed).toBeGreaterThan(30);
}, 60_000);

test('a missing browser is reported with its fix', () => {
  expect(() => findChromium({ env: { PATH: '' } })).toThrow(
    /apt-get install chromium-headless-shell.*PRISMATA_CHROMIUM/,
  );
  expect(() => findChromium({ env: { ...process.env, PRISMATA_CHROMIUM: '/nowhere' } })).toThrow(/"\/nowhere"/);
  expect(findChromium({ env: { PRISMATA_CHROMIUM: process.execPath } })).toBe(process.execPath);
});
