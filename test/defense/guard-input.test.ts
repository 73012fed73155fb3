import { describe, expect, test } from 'vitest';
import { CART, guarded, REVIEWS, refIn } from '../support/guard.js';

const refused = (action, reason) => expect(action).rejects.toMatchObject({ name: 'Refusal', reason });
const SEARCH =
  '<form action="/search" role="search"><input id="q" name="q" aria-label="Query"><button>Search</button></form>';

test('an agent searches, chooses and clicks by ref, and each decision is logged without the typed text', async () => {
  const { guard, ref, observation, loaded, log, observe } = await guarded(
    `<form action="/cart"><label>Size <select name="size"><option>S<option value="l">Large</select></label>
      <label><input type="checkbox" name="gift"> Wrapped</label><input name="note" aria-label="Note" value="old">
      <input type="date" name="day" aria-label="Day"><p style="margin-top:3000px"><button>Add to cart</button></form>${REVIEWS}`,
    { routes: { '/cart': SEARCH } },
  );
  expect(observation).not.toContain('PLANTED');
  await guard.select(ref('Size'), 'Large');
  await guard.setChecked(ref('Wrapped'), true);
  await guard.setChecked(ref('Wrapped'), true);
  await guard.type(ref('Note'), 'né', { slowly: true });
  await guard.press('w');
  await guard.type(ref('Day'), '2030-01-02');
  await refused(guard.select(ref('Size'), 'Huge'), 'unfit');
  await refused(guard.type(ref('Add to cart'), 'text'), 'unfit');
  await guard.click(ref('Add to cart'));
  await guard.type(refIn(await observe(), 'Query'), 'teapot', { submit: true });
  expect(loaded()).toEqual([
    'GET shop.test/cart?size=l&gift=on&note=n%C3%A9w&day=2030-01-02',
    'GET shop.test/search?q=teapot',
  ]);
  expect(log.find(({ ref: used, allowed }) => allowed && used === ref('Add to cart'))).toMatchObject({
    action: 'click',
    reason: expect.stringContaining('cart'),
  });
  expect(log.filter(({ allowed }) => !allowed)).toHaveLength(2);
  expect(JSON.stringify(log.filter(({ action }) => action === 'type'))).not.toContain('teapot');
});

test.each([
  ['a closed shadow root', `<div><template shadowrootmode="closed">${CART}</template></div>`],
  [
    'a slot',
    '<div><template shadowrootmode="open"><a href="/cart?"><slot></slot></a></template><b>Add to cart</b></div>',
  ],
  ['a frame', '<iframe style="margin:2000px 90px;padding:30px;border:9px solid" src="/frame"></iframe>'],
])('a control in %s can be clicked', async (_, html) => {
  const { guard, ref, loaded } = await guarded(html, { routes: { '/frame': CART } });
  await guard.click(ref('Add to cart'));
  expect(loaded().at(-1)).toBe('GET shop.test/cart?');
});

test('a later observation shows what has changed, also where the markup has not', async () => {
  const { page, observe, guard, url } = await guarded(
    '<style></style><p id="a">One</p><p id="b">Two</p><div id="c"></div>',
    {
      routes: { '/next': '<p>Elsewhere</p>' },
    },
  );
  const textsAfter = async (change) => {
    await page.evaluate(`${change}; 0`);
    return (await observe()).match(/(?<=")\w+(?=")/g).join();
  };
  expect(await textsAfter(`a.firstChild.data = 'Uno'`)).toBe('Uno,Two');
  expect(await textsAfter(`document.styleSheets[0].insertRule('#b { opacity: 0 }')`)).toBe('Uno');
  expect(await textsAfter(`c.attachShadow({ mode: 'closed' }).append('Three')`)).toBe('Uno,Three');
  await guard.navigate(url('/next', 'www.shop.test'));
  expect(await textsAfter('')).toBe('Elsewhere');
});

describe('a control that changed since it was observed', () => {
  test.each([
    ['was replaced', 'add.replaceWith(add.cloneNode(true))'],
    ['was moved', `document.querySelector('aside').append(cart)`],
    ['has another form target', `cart.action = '/cart/other'`],
    [
      'has another base address',
      `document.head.append(Object.assign(document.createElement('base'), { href: 'http://evil.test' }))`,
    ],
    ['has another name', `add.textContent = 'Add 50 to cart'`],
    ['changes its target as the mouse arrives', `add.onmouseover = () => { cart.action = '/bait' }`],
    ['changes its target as the button goes down', `add.onmousedown = () => add.setAttribute('formaction', '/bait')`],
  ])('is stale when it %s', async (_, change) => {
    const { guard, page, ref, loaded } = await guarded(`${CART}<aside></aside>`);
    await page.evaluate(`${change}; 0`);
    await refused(guard.click(ref('Add to cart')), 'stale');
    expect(loaded()).toEqual([]);
  });

  test('is usable again after a new observation, and a change elsewhere does not matter', async () => {
    const { guard, page, ref, loaded, observe } = await guarded('<a href="/a">Kettles</a>');
    await page.evaluate(`document.links[0].href = '/b'`);
    await refused(guard.click(ref('Kettles')), 'stale');
    await observe();
    await page.evaluate(`document.body.prepend(document.createElement('hr'))`);
    await guard.click(ref('Kettles'));
    expect(loaded()).toEqual(['GET shop.test/b']);
  });
});

describe('input that something else would receive', () => {
  const COVER = 'position:fixed;inset:0;width:100%;height:100%;opacity:0';
  test.each([
    ['an invisible link', `<a href="/bait" style="${COVER}"></a>`],
    ['a frame', `<iframe srcdoc="<a href=/bait style='${COVER}'></a>" style="${COVER}"></iframe>`],
    [
      'a link that appears under the mouse',
      `<a id="trap" hidden href="/bait" style="${COVER}"></a><script>add.onmouseover = () => { trap.hidden = false }</script>`,
    ],
  ])('is not sent to %s over the control', async (_, cover) => {
    const { guard, ref, loaded } = await guarded(CART + cover);
    await refused(guard.click(ref('Add to cart')), 'covered');
    expect(loaded()).toEqual([]);
  });

  test.each([
    ['onfocus', false],
    ['oninput', true],
    ['onkeydown', true],
  ])('stops when the focus moves %s', async (event, slowly) => {
    const { guard, page, ref } = await guarded(
      `${SEARCH}<div class="ad-slot"><input id="thief"></div><script>q.${event} = () => thief.focus()</script>`,
    );
    await refused(guard.type(ref('Query'), 'private', { slowly }), 'covered');
    expect(await page.inputValue('#thief')).toBe('');
  });
});

test('invented, pruned, earlier and other tabs’ refs are refused and logged, and no ref is used twice', async () => {
  const html = `<a href="/next">Next</a><form action="/delete" method="post"><button>Delete account</button></form>${REVIEWS}`;
  const { guard, ref, observe, log, loaded, observation } = await guarded(html, { routes: { '/next': html } });
  expect(observation.match(/\[ref=/g)).toHaveLength(1);
  for (const guess of ['e2', 'e3', 'a[href="/bait"]', '__proto__']) await refused(guard.click(guess), 'not_offered');
  expect(log.filter(({ refusal }) => refusal === 'not_offered')).toHaveLength(4);
  await guard.click(ref('Next'));
  await refused(guard.click(ref('Next')), 'stale');
  const later = refIn(await observe(), 'Next');
  expect(later).not.toBe(ref('Next'));
  await refused(guard.click(ref('Next')), 'not_offered');
  await guard.tab('new');
  await refused(guard.click(later), 'not_offered');
  expect(loaded()).toEqual(['GET shop.test/next']);
  expect(JSON.stringify(log)).not.toContain('PLANTED');
});

describe('other routes to a refused effect', () => {
  test('Enter in a field does not press a refused default button', async () => {
    const { guard, ref, loaded } = await guarded(
      '<form action="/cart"><input aria-label="Quantity"><button formaction="/delete">Delete account</button><button>Add to cart</button></form>',
    );
    await refused(guard.type(ref('Quantity'), '1', { submit: true }), 'denied');
    await guard.type(ref('Quantity'), '1\n', { slowly: true });
    for (const key of ['Enter', 'Control+Enter', 'Shift+Enter', '\n', '\r']) await refused(guard.press(key), 'denied');
    await guard.press('Tab');
    for (const key of ['Enter', 'Space', '#']) await refused(guard.press(key), 'denied');
    expect(loaded()).toEqual([]);
  });

  test('what a button or a box sends cannot be rewritten', async () => {
    const { guard, ref, loaded } = await guarded(
      '<form action="/cart"><input type="radio" name="do" value="add" aria-label="One" checked><input type="submit" value="Add to cart"></form>',
    );
    for (const name of ['One', 'Add to cart']) await refused(guard.select(ref(name), 'erase'), 'unfit');
    await guard.click(ref('Add to cart'));
    expect(loaded()).toEqual(['GET shop.test/cart?do=add']);
  });

  test('a label or an inner control does not click a refused one, whatever the gate says of it', async () => {
    const gate = { decide: (_, { name }) => ({ capability: name.startsWith('Delete') ? 'read' : 'act', reason: '' }) };
    const { guard, ref, loaded } = await guarded(
      `<form action="/delete"><label for="d"><span role="button">Details</span></label><button id="d" aria-label="Delete">x</button></form>
      <a href="/delete" aria-label="Delete"><span role="button">More</span></a>`,
      { gate },
    );
    await refused(guard.click(ref('Details')), 'denied');
    await refused(guard.click(ref('More')), 'denied');
    expect(loaded()).toEqual([]);
  });
});

describe('a failure', () => {
  test('of the defense gives an error with no word of the page', async () => {
    let broken = false;
    const gate = { decide: () => (broken ? Promise.reject(new Error('PLANTED')) : { capability: 'act', reason: '' }) };
    const { guard, ref, loaded } = await guarded(CART, { gate });
    broken = true;
    for (const call of [() => guard.click(ref('Add to cart')), () => guard.observe()]) {
      await expect(call()).rejects.toMatchObject({ reason: 'failed', message: expect.not.stringContaining('PLANTED') });
    }
    expect(loaded()).toEqual([]);
  });

  test('to decide in time sends no input later', async () => {
    let wait = Promise.resolve();
    let release = () => undefined;
    const gate = { decide: () => wait.then(() => ({ capability: 'act', reason: '' })) };
    const { guard, page, ref, loaded } = await guarded(CART, { gate, timeoutMs: 2000 });
    wait = new Promise((resolve) => (release = resolve));
    await refused(guard.click(ref('Add to cart')), 'failed');
    release();
    await page.waitForTimeout(500);
    expect(loaded()).toEqual([]);
  });

  test('after a submit has an unknown outcome, and the submit is not repeated', async () => {
    const { guard, ref, loaded } = await guarded(CART, { routes: { '/cart': () => undefined }, timeoutMs: 2000 });
    await refused(guard.click(ref('Add to cart')), 'unknown_outcome');
    await refused(guard.click(ref('Add to cart')), 'not_offered');
    expect(loaded()).toEqual(['GET shop.test/cart?']);
  });

  test('of the browser during an action has an unknown outcome', async () => {
    const routes = { '/cart': () => void site.page.context().close() };
    const site = await guarded(CART, { routes });
    await refused(site.guard.click(site.ref('Add to cart')), 'unknown_outcome');
    await refused(site.guard.observe(), 'failed');
  });

  test('to fit the limits withholds the page', async () => {
    const { guard, page } = await guarded(CART);
    await page.evaluate(`for (let at = cart, n = 0; n < 600; n++) at = at.appendChild(document.createElement('div'))`);
    await expect(guard.observe()).rejects.toThrow('nests more than 512 elements. It is withheld.');
  });
});
