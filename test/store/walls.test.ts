import { beforeAll, expect, test } from 'vitest';
import { htmlCapture, studyOf } from '../support/study.js';
import { rowsOf } from '../support/web.js';

const PROSE = `<p>${'A sentence of an ordinary article, long enough to be prose. '.repeat(30)}</p>`;
const LOGIN_FORM = '<form><input name=user><input type=password><button>Go</button></form>';

const CASES = [
  ['a challenge', 'blocked', '<title>Just a moment...</title><p>example.test</p>'],
  ['a challenge with no title', 'blocked', '<p>Please verify you are a human.</p>'],
  ["a vendor's challenge", 'blocked', '<iframe src="https://geo.captcha-delivery.com/captcha/"></iframe>'],
  ['a login page', 'blocked', `<title>Sign in - Shop</title>${LOGIN_FORM}`],
  ['a redirect to a login page', 'blocked', `<h1>Welcome</h1>${LOGIN_FORM}`, { finalUrl: 'https://a.test/login' }],
  ['a consent page', 'blocked', '<h1>Before you continue</h1><button>Accept all</button>'],
  ['a soft 404', 'not_content', '<title>Page not found | Shop</title><a href="/">Home</a>'],
  ['a soft 404 in German', 'not_content', '<h1>Seite nicht gefunden</h1>'],
  ['a parked domain', 'not_content', '<h1>This domain is for sale!</h1>'],
  ['a shell for scripts', 'not_content', '<div id=root></div><script src=app.js></script>'],
  ['an empty body', 'not_content', ''],
  ['JSON', 'not_html', '{"items": []}'],
  ['deep nesting', 'too_deep', '<div>'.repeat(100_000)],
  ['one word', 'ok', 'Hello'],
  ['a picture alone', 'ok', '<img src=cat.png>'],
  ['an article about 404s', 'ok', `<title>404 Not Found</title>${PROSE}`],
  ['a short thread about 404s', 'ok', '<title>Why do I get 404 not found?</title><p>Help</p>'],
  ['a page with a login box', 'ok', `<title>Forum</title><h2>Log in</h2>${LOGIN_FORM}<p>New posts</p>`],
  ['a page with a banner', 'ok', '<h1>News</h1><div><h2>We value your privacy</h2><button>Accept</button></div>'],
  ['a login step of a recorded task', 'ok', `<title>Sign in</title>${LOGIN_FORM}`, { url: null, key: 'step' }],
];

let rows: Record<string, unknown>[];
beforeAll(async () => {
  const captures = CASES.map(([, , markup, more], rank) =>
    htmlCapture(`https://s${rank}.test/`, markup, { rank, ...more }),
  );
  const sql =
    'SELECT outcome, reason, page_id IN (SELECT page_id FROM labellings) AS labelled FROM pages ORDER BY rank';
  rows = await rowsOf(await studyOf(captures), sql);
});

test.each(CASES.map(([name, outcome], at) => [name, outcome, at]))('%s is %s', (_name, outcome, at) => {
  const ok = outcome === 'ok';
  expect(rows[at]).toEqual({ outcome, labelled: ok, reason: ok ? null : expect.any(String) });
});
