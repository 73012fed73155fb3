// Reads back a DOM that a program wrote out tag for tag. An HTML parser would repair it, and so move a script-built
// `p > div` out of its paragraph, or let `<div/>` adopt what follows.

import { type Token, TokenizerMode } from 'parse5';
import { ignore } from '../../base/errors.js';
import { appendElement, appendText, checkLimits, createElement, type ElementNode } from '../../snapshot/model.js';
import { RunTokenizer } from '../../snapshot/tokenizer.js';
import { treeToJson } from '../../snapshot/tree-json.js';
import type { Body } from '../../store/capture.js';

const VOID = /^(area|base|basefont|bgsound|br|col|embed|frame|hr|img|input|keygen|link|meta|param|source|track|wbr)$/;
const RAW_TEXT = /^(script|style|xmp|iframe|noembed|noframes|noscript)$/;

/** XML closes every element and escapes all text; HTML has void and raw-text elements. */
export function parseSerialised(markup: string, syntax: 'html' | 'xml'): ElementNode {
  const top = createElement('body');
  const open = [top];
  let elements = 0;

  function onCharacter({ chars }: Token.CharacterToken): void {
    const parent = open.at(-1)!;
    const last = parent.children.at(-1);
    if (last?.tag === null) last.text += chars;
    else appendText(parent, chars);
  }
  const tokenizer: RunTokenizer = new RunTokenizer(
    {},
    {
      onStartTag({ tagName, attrs, selfClosing }) {
        checkLimits(open.length, ++elements);
        const element = appendElement(open.at(-1)!, createElement(tagName, attrs));
        if (selfClosing || (syntax === 'html' && VOID.test(tagName))) return;
        open.push(element);
        if (syntax === 'html' && RAW_TEXT.test(tagName)) tokenizer.state = TokenizerMode.RAWTEXT;
      },
      onEndTag({ tagName }) {
        const at = open.findLastIndex(({ tag }) => tag === tagName);
        if (at > 0) open.length = at;
      },
      onCharacter,
      onWhitespaceCharacter: onCharacter,
      onNullCharacter: ignore,
      onComment: ignore,
      onDoctype: ignore,
      onEof: ignore,
    },
  );
  // So that a CDATA section is text.
  tokenizer.inForeignNode = true;
  tokenizer.preprocessor.bufferWaterline = Number.POSITIVE_INFINITY;
  tokenizer.write(markup.replace(/\r\n?/g, '\n'), true);

  const content = top.children.filter((node) => node.tag !== null || node.text.trim());
  if (content.length === 1 && content[0]!.tag === 'html') return content[0] as ElementNode;
  const root = createElement('html');
  appendElement(root, top);
  return root;
}

export const treeBody = (root: ElementNode): Body => ({
  format: 'tree',
  bytes: new TextEncoder().encode(treeToJson(root)),
});
