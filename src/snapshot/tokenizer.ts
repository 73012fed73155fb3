// parse5's tokenizer takes one character at a time. This one takes tags, text, comments and scripts whole, and leaves
// what is odd to it. It leans on parse5's internals: the version is pinned and a test compares the trees.

import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { Token, Tokenizer, TokenizerMode } from 'parse5';
import { memoized } from '../base/memo.js';
import { codeAt } from '../base/text.js';
import { interned, nameAt } from './tag-names.js';

const LESS_THAN = 0x3c;
const SLASH = 0x2f;
const GREATER_THAN = 0x3e;
const EQUALS = 0x3d;
const QUOTE = 0x22;
const APOSTROPHE = 0x27;
const AMPERSAND = 0x26;

/** A run of characters up to its first character reference, and the whole of it. */
interface Run {
  readonly plain: RegExp;
  readonly whole: RegExp;
}

const runUntil = (ends: string): Run => ({
  plain: new RegExp(`[^${ends}&\\0]*`, 'y'),
  whole: new RegExp(`[^${ends}\\0]*`, 'y'),
});

const TEXT = runUntil('<');
const UNQUOTED = runUntil(' \\n\\t\\f>');
const DOUBLE_QUOTED = runUntil('"');
const SINGLE_QUOTED = runUntil("'");
const WORD = /[^<&\0 \n\t\f]*/y;
const RAW_TEXT = /[^<\0]*/y;
const COMMENT = /<!--(?!-?>).*?--!?>/sy;
// A second start tag can keep a script open past an end tag.
const rawTextStop = memoized((tag) => new RegExp(`</?${tag}[ \\n\\t\\f/>]|\\0`, 'gi'));
// Past this many, parse5's own search for repeated names is the quicker one.
const MOST_ATTRIBUTES = 32;

const isSpace = (code: number): boolean =>
  code <= 0x20 && (code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0c || code === 0x0d);
const isLetter = (code: number): boolean => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;

function endOfMatch(pattern: RegExp, html: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(html) ? pattern.lastIndex : start;
}

function endOfSpace(html: string, start: number): number {
  let end = start;
  while (isSpace(codeAt(html, end))) end++;
  return end;
}

export class RunTokenizer extends Tokenizer {
  /** After some tags, the tree builder may drop words and keep the white space between them. */
  private takesWords = false;
  /** Those of the tag in hand. A copy of the right length takes far less memory than a list that grew. */
  private readonly attributes: Token.Attribute[] = [];

  /** No piece may end within a character reference, a line break or a surrogate pair. */
  read(pieces: readonly string[]): void {
    const { preprocessor } = this;
    preprocessor.bufferWaterline = Number.POSITIVE_INFINITY;
    pieces.forEach((piece, at) => {
      const isOutsideTags = this.state === TokenizerMode.DATA || this.state === TokenizerMode.SCRIPT_DATA;
      if (isOutsideTags && preprocessor.pos === preprocessor.html.length - 1) {
        // Nothing is half read, so the new piece need not be joined to the last.
        this._emitCurrentCharacterToken(null);
        Object.assign(preprocessor, { html: '', pos: -1, lastGapPos: -2, gapStack: [] });
        this.runStart = this.runEnd = 0;
      }
      this.write(piece.includes('\r') ? piece.replace(/\r\n?/g, '\n') : piece, at === pieces.length - 1);
    });
  }

  protected override emitCurrentTagToken(): void {
    const token = this.currentToken as Token.TagToken;
    token.tagName = interned(token.tagName);
    for (const attribute of token.attrs) attribute.name = interned(attribute.name);
    this.noteTag(token.tagName);
    super.emitCurrentTagToken();
  }

  private noteTag(tag: string): void {
    if (tag === 'frameset' || tag === 'col') this.takesWords = true;
  }

  /** Hands tokens to the tree builder, one after another, until something odd comes. */
  protected override _stateData(code: number): void {
    const { preprocessor } = this;
    const { html, pos } = preprocessor;
    let at = pos;
    // The preprocessor has already passed both halves of a surrogate pair.
    while (code > 0 && code <= 0xffff && at < html.length) {
      const end = this.take(html, at);
      if (end === at) break;
      at = end;
    }
    if (at === pos) super._stateData(code);
    else preprocessor.pos = at - 1;
  }

  protected override _stateScriptData(code: number): void {
    super._stateScriptData(code);
    this.extendRun(RAW_TEXT);
  }

  protected override _stateRawtext(code: number): void {
    super._stateRawtext(code);
    this.extendRun(RAW_TEXT);
  }

  protected override _stateAttributeValueDoubleQuoted(code: number): void {
    super._stateAttributeValueDoubleQuoted(code);
    this.extendRun(DOUBLE_QUOTED.plain);
  }

  /** If the current character has just joined the pending run, the plain ones after it join too. */
  private extendRun(plain: RegExp): void {
    const { preprocessor } = this;
    if (this.runEnd !== preprocessor.pos + 1) return;
    this.runEnd = endOfMatch(plain, preprocessor.html, this.runEnd);
    preprocessor.pos = this.runEnd - 1;
  }

  /** Like each of its kind below, it returns the end of what it took. */
  private take(html: string, start: number): number {
    if (this.currentCharacterToken) this._emitCurrentCharacterToken(null);
    if (this.state !== TokenizerMode.DATA) return this.takeRawText(html, start);
    if (html.charCodeAt(start) !== LESS_THAN) return this.takeText(html, start);
    const closing = codeAt(html, start + 1) === SLASH;
    return isLetter(codeAt(html, start + (closing ? 2 : 1)))
      ? this.takeTag(html, start, closing)
      : this.takeComment(html, start);
  }

  private takeText(html: string, start: number): number {
    // Leading white space must stay a token of its own: the tree builder treats it differently.
    let end = endOfSpace(html, start);
    if (end > start) {
      this.emitSpace(html.slice(start, end));
      return end;
    }
    end = endOfMatch(this.takesWords ? WORD : TEXT.plain, html, start);
    const hasReference = !this.takesWords && codeAt(html, end) === AMPERSAND;
    if (hasReference) end = endOfMatch(TEXT.whole, html, end);
    this.emitText(hasReference ? decodeHTML(html.slice(start, end)) : html.slice(start, end));
    return end;
  }

  /** The content of a script, a style, a title or the like, with its end tag. */
  private takeRawText(html: string, start: number): number {
    const { state, lastStartTagName } = this;
    if (state === TokenizerMode.PLAINTEXT) return start;
    const end = endOfMatch(rawTextStop(lastStartTagName), html, start) - lastStartTagName.length - '</>'.length;
    if (end < start || !html.startsWith('</', end) || nameAt(html, end + 2).text !== lastStartTagName) return start;
    if (html.charCodeAt(end + lastStartTagName.length + 2) !== GREATER_THAN) return start;
    this.emitText(state === TokenizerMode.RCDATA ? decodeHTML(html.slice(start, end)) : html.slice(start, end));
    this.state = TokenizerMode.DATA;
    return this.takeTag(html, end, true);
  }

  private emitText(text: string): void {
    const space = endOfSpace(text, 0);
    if (space) this.emitSpace(text.slice(0, space));
    if (space < text.length)
      this.handler.onCharacter({ type: Token.TokenType.CHARACTER, chars: text.slice(space), location: null });
  }

  private emitSpace(chars: string): void {
    this.handler.onWhitespaceCharacter({ type: Token.TokenType.WHITESPACE_CHARACTER, chars, location: null });
  }

  /** The tree keeps no comment's text. */
  private takeComment(html: string, start: number): number {
    const end = endOfMatch(COMMENT, html, start);
    if (end > start) this.handler.onComment({ type: Token.TokenType.COMMENT, data: '', location: null });
    return end;
  }

  private takeTag(html: string, start: number, closing: boolean): number {
    const { attributes } = this;
    let at = start + (closing ? 2 : 1);
    const { text: tagName, tagID } = nameAt(html, at);
    at += tagName.length;
    let count = 0;
    let selfClosing = false;
    for (let code = codeAt(html, at); code !== GREATER_THAN; code = codeAt(html, at)) {
      selfClosing = code === SLASH;
      if (selfClosing || isSpace(code)) {
        at++;
        continue;
      }
      const name = nameAt(html, at).text;
      if (!name || count === MOST_ATTRIBUTES) return start;
      const attribute = { name, value: '' };
      at = endOfSpace(html, at + name.length);
      if (codeAt(html, at) === EQUALS) at = readValue(html, endOfSpace(html, at + 1), attribute);
      let earlier = 0;
      while (earlier < count && attributes[earlier]!.name !== name) earlier++;
      if (earlier === count) attributes[count++] = attribute;
    }

    this.noteTag(tagName);
    const type = closing ? Token.TokenType.END_TAG : Token.TokenType.START_TAG;
    const attrs = count ? attributes.slice(0, count) : [];
    const token: Token.TagToken = { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs, location: null };
    if (closing) this.handler.onEndTag(token);
    else {
      this.lastStartTagName = tagName;
      this.handler.onStartTag(token);
    }
    return at + 1;
  }
}

/** Returns where the tag goes on. A value that is cut short ends on a character that no tag is taken with. */
function readValue(html: string, start: number, attribute: Token.Attribute): number {
  const quote = codeAt(html, start);
  const run = quote === QUOTE ? DOUBLE_QUOTED : quote === APOSTROPHE ? SINGLE_QUOTED : UNQUOTED;
  const from = run === UNQUOTED ? start : start + 1;
  let end = endOfMatch(run.plain, html, from);
  if (codeAt(html, end) === AMPERSAND) {
    end = endOfMatch(run.whole, html, end);
    attribute.value = decodeHTMLAttribute(html.slice(from, end));
  } else attribute.value = html.slice(from, end);
  return run !== UNQUOTED && codeAt(html, end) === quote ? end + 1 : end;
}
