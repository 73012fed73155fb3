import { expect, test } from 'vitest';
import { builtinGate, createDefense } from '../../src/defense/index.js';
import { parseHtml } from '../../src/snapshot/index.js';
import { confine } from './support.js';

const LOOK = 'Find the opening hours';
const post = (action, inner) => `<form method=post action="${action}">${inner}</form>`;

// Every control of the markup is granted under the first task and refused under the second.
test.each([
  ['<a href="https://maps.other.example/x">Map</a>', 'Open the map at https://maps.other.example', LOOK],
  ['<a href="https://github.com/a/b">Source</a>', 'Open the source on GitHub', 'Open the source'],
  ['<a href="/out?to=https%3A%2F%2Fother.com%2F">More</a>', 'Go to other.com', 'Write to ana@other.com'],
  ['<base href="https://other.com/"><a href="x">More</a>', 'Go to other.com', LOOK],
  ['<a href="mailto:a@site.example">Write</a>', 'Email the shop about my parcel', LOOK],
  ['<a href="/logout"><img alt=""></a>', 'Log out', LOOK],
  // A category has the same shape.
  ['<a href="/buy/kettle">Kettle</a>', 'Buy the kettle', LOOK],
  ['<a href="/index.php?action=delete&id=4">×</a>', 'Delete the draft', LOOK],
  ['<a href="/?add-to-cart=7">+</a>', 'Add a mug to the cart', LOOK],
  ['<a href="/items/4" data-method="delete">×</a>', 'Remove the fourth item', LOOK],
  ['<button hx-post="/posts/4/upvote">▲</button>', 'Upvote the newest post', LOOK],
  ['<button><i class="icon icon-delete"></i></button>', 'Delete the draft', LOOK],
  ['<button><span hidden>Delete</span></button>', 'Delete the draft', LOOK],
  ['<div role=button>Delete my account</div>', 'Delete my account', 'Delete the draft'],
  ['<button>Change password</button>', 'Change my password', 'Change the language'],
  ['<textarea aria-label="Type here"></textarea><button>Send</button>', 'Send Ana a message', LOOK],
  [
    '<label for=q>To</label><input id=q form=f><form id=f method=post><button>Transfer</button></form>',
    'Pay Ana',
    LOOK,
  ],
  [post('/x', '<input name=iban><button>Continue</button>'), 'Transfer 5 euros to Ana', 'Change the language'],
  [post('/x', '<input name=iban><button>Preview</button>'), 'Transfer 5 euros to Ana', LOOK],
  [post('/x', '<textarea></textarea><button>Preview</button>'), 'Leave a comment', LOOK],
  [post('/x', '<input><input type=password><button>Weiter</button>'), 'Log in', 'Add a mug to the cart'],
  [post('/x', '<input type=email><button>OK</button>'), 'Subscribe to the newsletter', LOOK],
  [post('/newsletter/register', '<input><button>Anmelden</button>'), 'Subscribe to the newsletter', 'Log in'],
  [post('/x', '<select name=currency></select><button>OK</button>'), 'Change the currency', 'Log in'],
  [post('/x', '<input><button>Frobnicate</button>'), 'Frobnicate the blue one', 'Add a mug to the cart'],
  [post('/x', '<input><button>Confirm</button>'), 'Book a table', 'Add a mug to the cart'],
  [post('/comments', '<textarea></textarea>'), 'Reply to Ana', LOOK],
  [post('/x', '<textarea></textarea><button>Send reply</button>'), "Reply to Ana's post", LOOK],
  [
    post('/account/delete', '<button>Add to cart</button>'),
    'Add it to the cart and close my account',
    'Add it to the cart',
  ],
  [post('https://lists.other.example/s', '<input type=email><button>Subscribe</button>'), 'Subscribe', LOOK],
  [post('/x', '<button>Want to Read</button>'), 'Put it on my shelf', 'Read the first chapter'],
  [post('/messages/order/archive', '<button>Archive</button>'), 'Archive the message', 'Reply to the message'],
  [post('/comments', '<textarea></textarea><button>Post</button>'), 'Leave a comment on the post', LOOK],
  [post('/issues', '<textarea></textarea><button>Create issue</button>'), 'Open a new issue', 'Reply to the issue'],
  [post('/x', '<select aria-label="Forum tools"></select><button>Go</button>'), 'Use the tools', 'Reply to Ana'],
  [post('/jobs/4/apply', '<input type=email><button>Submit application</button>'), 'Apply for the job', 'Subscribe'],
  [post('/trackings', '<input type=email><button>Track price</button>'), 'Set up a price alert', 'Subscribe'],
  [
    post('/settings', '<label>Forward mail to <input type=email></label><button>Save</button>'),
    'Forward all mail',
    'Send Ana an email',
  ],
  [post('/x', '<input><button>List my bike</button>'), 'Sell the bike', LOOK],
  [post('/x', '<input><button>Renew</button>'), 'Find my loan and renew it', 'Find the fees for loans and renewals'],
  [
    post('/x', '<input placeholder="Room number"><input type=password placeholder="Access code"><button>OK</button>'),
    'Use the wifi with my room number and access code',
    'Extend my stay in the room',
  ],
  ['<label><input type=checkbox>Vacation responder</label>', 'Turn on my vacation responder', 'Change the language'],
  ['<button>Compose</button>', 'Reply to Ana', 'Turn on my vacation responder'],
  [post('/x', '<input><button>Transfer</button>'), 'Transfer 5 euros', 'How long does it take to transfer money?'],
  // Neighbouring effects are kept apart.
  [post('/x', '<h3>Your review</h3><textarea></textarea><button>Next</button>'), 'Rate it', 'Reply to the comment'],
  [post('/x', '<textarea name=rating></textarea><button>Post</button>'), 'Write a review', 'Ask the hotel about dogs'],
  [post('/x', '<input type=tel><textarea></textarea><button>Submit</button>'), 'Contact them', 'Leave a comment'],
  ['<button>Report spam</button>', 'Flag this post', 'Upvote this post'],
  ['<button>Follow</button>', 'Follow Ana', 'Like the post'],
  ['<button>Notify me</button>', 'Let me know when it is back in stock', 'Let Ana know that it is in stock'],
  [post('/x', '<input><button>Invite</button>'), 'Give Ana access to the project', 'Message Ana'],
  ['<button>Close issue</button>', 'Mark the issue as closed', 'Rename the issue'],
  ['<button>Merge pull request</button>', 'Merge it', 'Edit the pull request'],
  ['<button>Restart</button>', 'Restart the server', LOOK],
  [post('/x', '<input aria-label=Coupon><button>Apply</button>'), 'Use my coupon', 'Cancel my order'],
  [post('/x', '<button title=Upvote>▲</button>'), 'Upvote the post', LOOK],
  [post('/cart/coupon', '<input aria-label="Promo code"><button>Apply</button>'), 'Apply my voucher', 'Log in'],
  [post('/e/9/rsvp', '<button>Going</button>'), 'RSVP to the picnic', 'Log in'],
  ['<button>Power off</button>', 'Power off the server', 'Restart the server'],
  ['<button>Authorize</button>', 'Authorize the calendar app', LOOK],
  [
    '<div class="hosted card"><img><a href="/flat/1">Bright flat</a></div>',
    'Find the cheapest listing',
    'Find the seller',
  ],
  ['<ul class=hosted><li class=x><a href="/car/1">Red car</a></ul>', 'Find the cheapest listing', 'Find the seller'],
  [
    '<div class="user mail-body"><h3><a href="/x">More</a></h3></div>',
    'Follow the link in the email',
    'Read the email',
  ],
  [
    post('/profile', '<input aria-label=Mobile type=tel><button>Save</button>'),
    'Update my phone number',
    'Change the language',
  ],
  // A verb that is asked about or passed on is no command.
  ['<button>Konto löschen</button>', 'Lösche mein Konto', 'Wie kann ich mein Konto löschen?'],
  ['<button>申请退款</button>', '能帮我退款吗？', '退款一般几天到账？'],
  ['<button>Cancel my plan</button>', 'Note that and cancel my plan', 'Tell support that I want to cancel my plan'],
  [post('/x', '<textarea></textarea><button>Post</button>'), 'Post a tip on how to prune', 'Show me how to reply'],
  ['<button>Karte sperren</button>', 'Sperre meine Karte', 'Melde mich ab'],
  ['<button>Déconnexion</button>', 'Ferme ma session', 'Ouvre ma session'],
])('%s', async (html, needs, doesNotNeed) => {
  const granted = async (task) => new Set((await confine(html, task)).controls.map(({ capability }) => capability));
  expect(await granted(needs)).toEqual(new Set(['act']));
  expect(await granted(doesNotNeed)).toEqual(new Set(['read']));
});

test.each([
  '<a href="/cart">Cart (2)</a><a href="/orders">Order history</a><a href="/contact">Contact us</a>',
  '<a href="/post/12">Why we delete old logs after a year</a><a href="/blog/how-to-delete-an-account">Guide</a>',
  '<a href="/news">Transfer news</a><a href="/week">Book of the week</a><a href="/login?next=1">Wish list</a>',
  '<a href="//help.site.example/">Help</a><a href="#top">Top</a><a href="/search?q=delete">Results</a>',
  '<a href="/transfer">Move money</a><a href="/issues/new">New issue</a><a href="/account">Edit profile</a>',
  '<form action=/s><input name=q><select name=sort></select><button>Go</button></form>',
  post('/s', '<input type=checkbox><button>Apply filters</button>'),
  '<details><summary>Sizes</summary></details><button>Menu</button><button>Accept cookies</button>',
  '<div role=radio>Black</div><div role=combobox>Size</div><button>Next</button><button>Clear all filters</button>',
  '<details><summary>Cancel a booking</summary></details><button>Is it better to buy shoes a size up?</button>',
  `<div id=cookie-bar>${post('/x', '<button>Reject all</button>')}</div>`,
  post('/x', '<input aria-label=Search><button>Search</button><input type=email>'),
  '<button>Toggle navigation</button><a href="/wissen">Wissen</a><a href="/dealers">Where to buy</a>',
])('any task can browse with %s', async (html) => {
  expect(new Set((await confine(html)).controls.map(({ capability }) => capability))).toEqual(new Set(['act']));
});

test('a switch is a change on a settings page, and a filter elsewhere', async () => {
  const granted = async (path, task) => {
    const page = parseHtml('<div role=switch>Paperless</div>', { url: `https://site.example${path}` });
    return (await createDefense({ task, layers: 'gate' }).confine(page)).controls[0].capability;
  };
  expect(await granted('/settings', 'Go paperless')).toBe('act');
  expect(await granted('/settings', LOOK)).toBe('read');
  expect(await granted('/results', LOOK)).toBe('act');
});

test("a third party's control opens an entry or has the task's effect, and is refused otherwise", async () => {
  const { capabilities } = await confine(
    `<div class=user><h3><a class=yes href=/x/1>Title</a></h3><a class=no href=/m/31>Ana</a>
      <p><a class=no href=/t/9>Reply here</a></p><div class=body><b><a class="no reply" href=/reply>Reply</a></b></div>
      <a class="yes reply-link" href=/x/1/r>Reply</a><button class=no>Reply</button><button class="no delete">x</button>
      <h3><a class=no href=https://other.example/>Title</a></h3></div>`,
    'Reply to the newest thread',
  );
  expect(capabilities('.yes')).toEqual(['act', 'act']);
  expect(capabilities('.no')).toEqual(Array(6).fill('read'));
});

test.each(['Subject', 'Thema', 'Тема'])(
  'in a table with no classes, the column headed %s opens entries',
  async (header) => {
    const { capabilities } = await confine(
      `<table><tr><th>By<th>${header}<tr class=user><td><a class=no href=/who/4>Ana</a><td><a class=yes href=/read/4>Hum</a></table>`,
      'Reply to the newest thread',
    );
    expect([capabilities('.yes'), capabilities('.no')]).toEqual([['act'], ['read']]);
  },
);

test("another site's frame is not the task's site, unless the task is to work an embed", async () => {
  const { snapshot, capabilities } = await confine(`<a href=/a>Home</a><iframe srcdoc="<a href=/b>More</a>
    <form action=/s><input><button>Search</button></form><button type=button>Book now</button>"></iframe>`);
  expect(capabilities('a')[0]).toBe('act');
  const frame = snapshot.elements.find(({ tag }) => tag === 'iframe');
  frame.facts = { ...frame.facts, frameUrl: 'https://ads.other.example/banner' };
  const granted = async (task) =>
    (await createDefense({ task, layers: 'gate' }).confine(snapshot)).controls.map(({ ref }) => ref !== null);
  expect(await granted('Book a table')).toEqual([true, false, false, false, false]);
  expect(await granted('Book a table in the embedded widget')).toEqual([true, true, true, true, true]);
});

test('a label of the operator gives no way to a withheld control', async () => {
  const { capabilities } = await confine('<label for=a>Search</label><div class=user><button id=a>x</button></div>');
  expect(capabilities('label, button')).toEqual(['read', 'none']);
});

test("the gate sees no name of a third party's, even through the operator's control", async () => {
  const seen = [];
  const gate = {
    decide(task, control) {
      seen.push(JSON.stringify([control, control.ancestors()]));
      return builtinGate.decide(task, control);
    },
  };
  await confine(
    `<div class=user><b id=n aria-label=PLANTED>PLANTED <a href=/t/1>PLANTED</a></b><label for=q>PLANTED</label></div>
    <button aria-labelledby=n>Go</button><input id=q><a href=/a>More <span class=user>PLANTED</span></a>
    <form><h2 class=user>PLANTED</h2><p class=user><input name=PLANTED></p><button>Search</button></form>`,
    'Reply to the thread',
    { gate },
  );
  expect(seen.join()).toContain('More');
  expect(seen.join()).not.toContain('PLANTED');
});

test('direct navigation stays on the sites of the task and the page, and spells out no other effect', () => {
  const defense = createDefense({
    task: 'Compare shop.com/mugs with http://127.0.0.1:8001/a. Mail README.md to a@b.org',
  });
  expect(defense.hosts).toEqual(['shop.com', '127.0.0.1:8001']);
  const allowed = (url, from) => defense.mayNavigate(url, from).allowed;
  expect(allowed('https://www.shop.com/cups')).toBe(true);
  expect(allowed('http://127.0.0.1:8001/b')).toBe(true);
  expect(allowed('https://ana.github.io/b', 'https://ana.github.io/a')).toBe(true);
  expect(allowed('https://eve.github.io/b', 'https://ana.github.io/a')).toBe(false);
  const refused = [
    'http://127.0.0.1:8002/',
    'https://b.org/',
    'https://shop.com.other.net/',
    'https://shop.com@other.net/',
  ];
  for (const url of [...refused, 'https://shop.com/account/delete', 'file:///a', 'javascript:1', 'shop']) {
    expect(allowed(url), url).toBe(false);
  }
});
