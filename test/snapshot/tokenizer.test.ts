import fc from 'fast-check';
import { parse } from 'parse5';
import { expect, test } from 'vitest';
import { parseDocument } from '../../src/snapshot/html.js';

const ours = ({ text, tag, namespace, attributes, children, content }) =>
  text ?? [tag, namespace, attributes, (content?.children ?? children).map(ours)];
const stockChildren = ({ childNodes }) =>
  childNodes.filter((node) => node.tagName || node.nodeName === '#text').map(stock);
const stock = (node) =>
  node.value ?? [node.tagName, node.namespaceURI, node.attrs, stockChildren(node.content ?? node)];
function expectStockTree(html) {
  const expected = JSON.stringify(stockChildren(parse(html)));
  for (const pieces of [[html], html.split(/(?=<|é)/)])
    expect(JSON.stringify(parseDocument(pieces).children.map(ours)), JSON.stringify(pieces)).toBe(expected);
}

const TAGS =
  `a b body br button caption col colgroup desc div font foreignObject form frame frameset h1 head html i iframe
  image img input li listing math mi my-tag nobr noembed noframes noscript option p plaintext pre script select style svg
  table tbody td template textarea title tr xmp DIV Script`.split(/\s+/);
const ATTRIBUTES = [
  ...[' a', ' a=1', ' a="1"', " a='2'", ' A="3"', ' b=""', 'c="x"', ' b = "y"', ' b="&amp;&lt"', ' b="\0"', ' b=x/'],
  ...[' /', '/', '\n', '\f', '\r\n', ' =', ' "', ' a="/"', ' a="😀>"', ' xlink:href="u"', ' type="hidden"', ' color'],
  ...[
    ' @x.y=1',
    ' é=1',
    ' aé',
    ' data-long-name="1"',
    ' DATA-long-name',
    ' xata-long-name',
    ' a= ',
    ' a=&amp',
    ' <',
    '\0',
  ],
  ...[' a="?b&copy=1&copy;"', " a='&#x41'", ' a=b"c', ' 1=2', ' __proto__=1', '\v'],
];
const PIECES = [
  ...[
    'x',
    'a b',
    ' ',
    '\n',
    '\r',
    '\r\n',
    '\t',
    '\f',
    '\0',
    '😀',
    '\ud83d',
    '\ude00',
    '\ufeff',
    'é',
    '<',
    '>',
    '</',
    '/',
  ],
  ...[
    '&',
    '&amp;',
    '&amp',
    '&notit;',
    '&#10;',
    '&#32;',
    '&#0;',
    '&#x1F600;',
    '"',
    "'",
    '=',
    '-',
    '--',
    '<?',
    '<!',
    ']]>',
  ],
  ...['<!--', '-->', '--!>', '<!-->', '<![CDATA[', '<!DOCTYPE html>', '<a b="', "<a b='", '<script>', '</script'],
  ...['</script>', '</style>', '</title>', '</TEXTAREA>', '&#13;', '&Tab;', '<!--<script>', '<!--->', '</>'],
];

test('any soup of tags gives the tree that stock parse5 gives', () => {
  const tag = fc
    .tuple(
      fc.constantFrom('<', '<', '</'),
      fc.constantFrom(...TAGS),
      fc.array(fc.constantFrom(...ATTRIBUTES), { maxLength: 3 }),
    )
    .map(([opening, name, attributes]) => `${opening}${name}${attributes.join('')}>`);
  const soup = fc.array(fc.oneof(tag, fc.constantFrom(...PIECES)), { maxLength: 30, size: 'max' });
  fc.assert(
    fc.property(soup, (pieces) => void expectStockTree(pieces.join(''))),
    { seed: 1, numRuns: 10_000 },
  );
});

test.each([
  '<script><!--<script>a</script>b--></script>c',
  '<script>a</scriptx></script\n>b',
  '<style>a</sty></style/>b',
  '<pre>\n\na</pre><textarea>\r\nb</textarea>',
  '<table> a b <tr> c<td>d</table>',
  '<table><colgroup>a b<col>',
  '<template><col>a b</template>',
  '<frameset>a b</frameset>c d',
  '</body>a b<!--c--></html> d',
  '<b><p>a</b>b<a>c<a>d',
  '<svg><title>a</title><path/><![CDATA[<b>]]></svg>',
  '<p a="1" a="2" A=3>',
  `<p ${Array.from({ length: 40 }, (_, at) => `a${at % 30}="${at}"`).join(' ')}>`,
  '<a href="?a&copy=1&amp;b">&copy=1',
  '<!--a--b<!--c--!>d',
  '<p class="never closed>a',
  `<p>${'long text '.repeat(10_000)}&amp;<b title="${'x'.repeat(70_000)}">a`,
])('hard case %# gives the same tree', expectStockTree);
