// parse5's tokenizer takes one character at a time. This one takes plain runs and plain tags whole, and leaves
// everything else to it. It leans on parse5's internals: the version is pinned and a test compares the trees.

import { type Token, Tokenizer } from 'parse5';

const LESS_THAN = 0x3c;
const SLASH = 0x2f;
const GREATER_THAN = 0x3e;

const SPACES = /[ \n\t]+/y;
const TEXT = /[^<&\0]+/y;
const WORD = /[^<&\0 \n\t\f]+/y;
const RAW_TEXT = /[^<\0]+/y;
const COMMENT = /[^-<\0]+/y;
const DOUBLE_QUOTED = /[^"&\0]+/y;
const SINGLE_QUOTED = /[^'&\0]+/y;
const TAG_NAME = /[a-z][a-z\d-]*/y;
const ATTRIBUTE = /[ \n\t]+([a-z][a-z\d_:.-]*)(?:="([^"&\0]*)"|='([^'&\0]*)')?/y;
const TAG_END = /[ \n\t]*\/?>/y;
// Past this many, parse5's own search for repeated names is the quicker one.
const MOST_PLAIN_ATTRIBUTES = 24;

const isSpace = (code: number): boolean => code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0c;

function endOfMatch(pattern: RegExp, html: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(html) ? pattern.lastIndex : start;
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

  private takePlainTag(): boolean {
    const { html, pos } = this.preprocessor;
    const closing = html.charCodeAt(pos + 1) === SLASH;
    const nameStart = pos + (closing ? 2 : 1);
    const nameEnd = endOfMatch(TAG_NAME, html, nameStart);
    if (nameEnd === nameStart) return false;

    const attributes: Token.Attribute[] = [];
    let at = nameEnd;
    while (html.charCodeAt(at) !== GREATER_THAN) {
      ATTRIBUTE.lastIndex = at;
      const match = ATTRIBUTE.exec(html);
      if (!match) break;
      const name = match[1]!;
      if (attributes.length === MOST_PLAIN_ATTRIBUTES) return false;
      for (const earlier of attributes) if (earlier.name === name) return false;
      attributes.push({ name, value: match[2] ?? match[3] ?? '' });
      at = ATTRIBUTE.lastIndex;
    }
    const end = html.charCodeAt(at) === GREATER_THAN ? at + 1 : endOfMatch(TAG_END, html, at);
    if (end === at) return false;

    if (closing) this._createEndTagToken();
    else this._createStartTagToken();
    const token = this.currentToken as Token.TagToken;
    token.tagName = html.slice(nameStart, nameEnd);
    token.attrs = attributes;
    token.selfClosing = html.charCodeAt(end - 2) === SLASH;
    this.preprocessor.pos = end - 1;
    this.emitCurrentTagToken();
    return true;
  }
}
