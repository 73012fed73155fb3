// What interfaces.mjs times. `on` names the input that grows; `out` is a new path, and `copy()` a copy of the study.

const onStudy = (name, more = () => []) => ({
  name,
  on: 'study',
  args: (input) => [...more(input), '--study', input.study],
});
const crawling = (name) => ({
  name,
  on: 'study',
  args: ({ seeds, out, proxy }) => [seeds, '--study', out, '--proxy', proxy],
});

export const COMMANDS = [
  { name: '--help', limit: 150, args: () => [] },
  { name: 'confine', on: 'page', limit: 300, args: ({ file, url, task }) => [file, '--url', url, '--task', task] },
  { name: 'outline', on: 'page', args: ({ file, url }) => [file, '--url', url] },
  { name: 'seeds', on: 'list', args: ({ list, out }) => [list, '--size', '1000', '--out', out] },
  { name: 'demo', args: ({ out }) => ['--study', out] },
  crawling('run'),
  crawling('crawl'),
  { name: 'import', on: 'study', args: ({ folder, out }) => [folder, '--url', 'http://site.test/', '--study', out] },
  { name: 'merge', on: 'study', args: ({ study, out }) => [study, '--study', out] },
  { name: 'label', on: 'study', args: ({ copy, weights }) => ['--study', copy(), '--weights', weights] },
  onStudy('status'),
  onStudy('verify'),
  onStudy('stats'),
  onStudy('query', () => ['SELECT origin, count(*), sum(length(text)) FROM texts GROUP BY origin']),
  onStudy('export', ({ out }) => ['--out', out]),
  onStudy('compare', ({ copy }) => ['--against', copy()]),
  onStudy('report', ({ out }) => ['--out', `${out}.html`]),
  onStudy('validate', ({ annotations }) => [annotations]),
  onStudy('attack', ({ urls }) => ['--pages', urls.length, '--trials-per-page', '1', '--no-replay']),
  { ...onStudy('annotate', ({ out }) => ['--out', out]), ready: 'http://' },
];

// Each call is sent to another process as text, so it may use its arguments alone.
export const ENTRIES = [
  ['snapshot', 'page', ({ parseHtml }, { html, url }) => parseHtml(html, { url })],
  [
    'annotations',
    'page',
    ({ locateMarks, readAnnotations }, { page, annotations }) => locateMarks(page, readAnnotations(annotations)[0]),
  ],
  ['labeler', 'page', ({ builtinLabeler, labelPage }, { page }) => labelPage(page, builtinLabeler())],
  [
    'llm',
    'page',
    ({ estimateRun, ModelClient }, { page, proxy }) =>
      estimateRun(new ModelClient({ model: 'none', baseUrl: proxy, apiKey: '' }), [page], 1),
  ],
  ['defense', 'page', ({ createDefense }, { page, task }) => createDefense({ task }).confine(page)],
  ['seeds', 'list', async ({ readSeeds, sampleSeeds }, { list }) => sampleSeeds(await readSeeds(list), { size: 1000 })],
  [
    'store',
    'study',
    ({ readPage, Study, Views }, { study }) =>
      Views.with(Study.open(study), {}, async (views) => {
        for await (const page of views.storedPages()) readPage(page);
      }),
  ],
  [
    'crawler',
    'study',
    ({ crawl }, { store, out, urls, proxy }) =>
      crawl(
        store.Study.openOrCreate(out),
        urls.map((url) => ({ url })),
        { proxy },
      ),
  ],
  [
    'queue',
    'study',
    async ({ crawlOnQueue, work }, { store, out, urls, proxy, queue }) => {
      const [study, stop] = [store.Study.openOrCreate(out), new AbortController()];
      const working = work(study, { queue, proxy, signal: stop.signal });
      await crawlOnQueue(
        study,
        urls.map((url) => ({ url })),
        { queue, proxy },
      );
      stop.abort();
      await working;
    },
  ],
  [
    'analysis',
    'study',
    ({ statistics }, { store, study }) => store.Views.with(store.Study.open(study), {}, statistics),
  ],
  [
    'evaluation',
    'study',
    ({ validate }, { store, study, annotations }) =>
      store.Views.with(store.Study.open(study), {}, (views) => validate(views, [annotations])),
  ],
].map(([name, on, call]) => ({ name: `prismata/${name}`, on, call }));

/** The controls that the tools use. */
export const FORM = `<form action="/cart"><input name="quantity" aria-label="Quantity">
  <select name="size" aria-label="Size"><option>Small<option>Large</select><button type="button">Add to cart</button></form>`;

export const TOOL_CALLS = {
  browser_navigate: ({ url }) => ({ url }),
  browser_snapshot: () => ({}),
  browser_hover: ({ ref }) => ({ target: ref('Add to cart') }),
  browser_click: ({ ref }) => ({ target: ref('Add to cart') }),
  browser_type: ({ ref }) => ({ target: ref('Quantity'), text: '2' }),
  browser_press_key: () => ({ key: 'Tab' }),
  browser_select_option: ({ ref }) => ({ target: ref('Size'), values: ['Large'] }),
  browser_fill_form: ({ ref }) => ({ fields: [{ target: ref('Quantity'), type: 'textbox', value: '3' }] }),
  browser_wait_for: () => ({ text: 'Add to cart' }),
  browser_handle_dialog: () => ({ accept: false }),
  browser_tabs: () => ({ action: 'select', index: 0 }),
  browser_navigate_back: () => ({}),
  browser_close: () => ({}),
};
