// parse5's tokenizer takes one character at a time. This one takes plain runs and plain tags whole, and leaves
// everything else to it. It leans on parse5's internals: the version is pinned and a test compares the trees.

import { Token, Tokenizer } from 'parse5';

const LESS_THAN = 0x3c;
const SLASH = 0x2f;
const GREATER_THAN = 0x3e;
const EQUALS = 0x3d;

const SPACES = /[ \n\t]+/y;
const TEXT = /[^<&\0]+/y;
const WORD = /[^<&\0 \n\t\f]+/y;
const RAW_TEXT = /[^<\0]+/y;
const COMMENT = /[^-<\0]+/y;
const DOUBLE_QUOTED = /[^"&\0]+/y;
const SINGLE_QUOTED = /[^'&\0]+/y;
// In an attribute, `&name=` is never a character reference.
const NOT_PLAIN_VALUE = /\0|&(?!amp;|\w*=)/;
// Past this many, parse5's own search for repeated names is the quicker one.
const MOST_PLAIN_ATTRIBUTES = 24;

const isSpace = (code: number): boolean => code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0c;

function endOfMatch(pattern: RegExp, html: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(html) ? pattern.lastIndex : start;
}

const isLetter = (code: number): boolean => code >= 0x61 && code <= 0x7a;
const inName = (code: number): boolean =>
  isLetter(code) || code === 0x2d || (code >= 0x30 && code <= 0x3a) || code === 0x5f;

const names = new Array<string>(2048).fill('');

/** The lower-case name that starts here, or ''. It is V8's own copy, which all later code compares by address. */
function nameAt(html: string, start: number): string {
  if (!isLetter(html.charCodeAt(start))) return '';
  let end = start;
  let hash = 0;
  for (let code = html.charCodeAt(end); inName(code); code = html.charCodeAt(++end))
    hash = (hash * 31 + code) & 0xfffff;
  const slot = hash % names.length;
  const known = names[slot]!;
  let same = known.length === end - start;
  for (let at = 0; same && at < known.length; at++) same = known.charCodeAt(at) === html.charCodeAt(start + at);
  return same ? known : (names[slot] = Object.keys({ [html.slice(start, end)]: 0 })[0]!);
}

/** Expects the whole input in one chunk, with its carriage returns already normalised. */
export class RunTokenizer extends Tokenizer {
  private text = TEXT;

  protected override emitCurrentTagToken(): void {
    // After these, the tree builder may drop words and keep the white space between them.
    const { tagName } = this.currentToken as Token.TagToken;
    if (tagName === 'frameset' || tagName === 'col') this.text = WORD;
    super.emitCurrentTagToken();
  }

  protected override _stateData(code: number): void {
    if (code === LESS_THAN && this.takePlainTag()) return;
    super._stateData(code);
    // Leading white space must stay a token of its own: the tree builder treats it differently.
    if (code !== LESS_THAN && code !== 0) this.extendRun(isSpace(code) ? SPACES : this.text);
  }

  protected override _stateScriptData(code: number): void {
    super._stateScriptData(code);
    this.extendRun(RAW_TEXT);
  }

  protected override _stateRawtext(code: number): void {
    super._stateRawtext(code);
    this.extendRun(RAW_TEXT);
  }

  protected override _stateComment(code: number): void {
    const { state } = this;
    super._stateComment(code);
    if (this.state === state) this.extendRun(COMMENT);
  }

  protected override _stateAttributeValueDoubleQuoted(code: number): void {
    super._stateAttributeValueDoubleQuoted(code);
    this.extendRun(DOUBLE_QUOTED);
  }

  protected override _stateAttributeValueSingleQuoted(code: number): void {
    super._stateAttributeValueSingleQuoted(code);
    this.extendRun(SINGLE_QUOTED);
  }

  /** If the current character has just joined the pending run, the plain ones after it join too. */
  private extendRun(plain: RegExp): void {
    const { preprocessor } = this;
    if (this.runEnd !== preprocessor.pos + 1) return;
    this.runEnd = endOfMatch(plain, preprocessor.html, this.runEnd);
    preprocessor.pos = this.runEnd - 1;
  }

  /** As parse5's, but without its copy of each run: the page is dropped whole, so a slice may keep it alive. */
  protected override _flushRun(text: string): void {
    if (this.runEnd === this.runStart && !text) return;
    const run = this.preprocessor.html.slice(this.runStart, this.runEnd) + text;
    const token = this.currentToken;
    this.runStart = this.runEnd;
    if (!token) this.currentCharacterToken!.chars += run;
    else if (token.type === Token.TokenType.COMMENT) token.data += run;
    else this.currentAttr.value += run;
  }

  private takePlainTag(): boolean {
    const { html, pos } = this.preprocessor;
    const closing = html.charCodeAt(pos + 1) === SLASH;
    const tag = nameAt(html, pos + (closing ? 2 : 1));
    if (!tag) return false;

    const attributes: Token.Attribute[] = [];
    let at = pos + (closing ? 2 : 1) + tag.length;
    while (isSpace(html.charCodeAt(at))) {
      const name = nameAt(html, ++at);
      if (!name) continue;
      if (attributes.length === MOST_PLAIN_ATTRIBUTES) return false;
      for (const earlier of attributes) if (earlier.name === name) return false;
      at += name.length;
      let value = '';
      if (html.charCodeAt(at) === EQUALS) {
        const quote = html[at + 1];
        if (quote !== '"' && quote !== "'") return false;
        let end = endOfMatch(quote === '"' ? DOUBLE_QUOTED : SINGLE_QUOTED, html, at + 2);
        const isPlain = html[end] === quote;
        if (!isPlain) end = html.indexOf(quote, end);
        value = html.slice(at + 2, end);
        if (end < 0 || (!isPlain && NOT_PLAIN_VALUE.test(value))) return false;
        if (!isPlain) value = value.replaceAll('&amp;', '&');
        at = end + 1;
      }
      attributes.push({ name, value });
    }
    const selfClosing = html.charCodeAt(at) === SLASH;
    if (html.charCodeAt(selfClosing ? ++at : at) !== GREATER_THAN) return false;

    if (closing) this._createEndTagToken();
    else this._createStartTagToken();
    const token = this.currentToken as Token.TagToken;
    token.tagName = tag;
    token.attrs = attributes;
    token.selfClosing = selfClosing;
    this.preprocessor.pos = at;
    this.emitCurrentTagToken();
    return true;
  }
}
