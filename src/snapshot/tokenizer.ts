// parse5's tokenizer takes one character at a time. This one takes plain runs and plain tags whole, and leaves
// everything else to it. It leans on parse5's internals: the version is pinned and a test compares the trees.

import { html as standard, Token, Tokenizer } from 'parse5';

const LESS_THAN = 0x3c;
const SLASH = 0x2f;
const GREATER_THAN = 0x3e;
const EQUALS = 0x3d;
const QUOTE = 0x22;
const APOSTROPHE = 0x27;
const NO_VALUE = -1;

const TEXT = /[^<&\0]+/y;
const WORD = /[^<&\0 \n\t\f]+/y;
const RAW_TEXT = /[^<\0]+/y;
const COMMENT = /[^-<\0]+/y;
const PLAIN_COMMENT = /<!--(?!-?>)(?:(?!--).){0,2000}-->/sy;
const UNQUOTED = /[^&\0 \n\t\f>"']+/y;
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

const lowered = (code: number): number => (code >= 0x41 && code <= 0x5a ? code | 0x20 : code);
const isLetter = (code: number): boolean => code >= 0x61 && code <= 0x7a;
const inName = (code: number): boolean =>
  isLetter(code) || code === 0x2d || (code >= 0x30 && code <= 0x3a) || code === 0x5f;

/** V8's own copy of a name. While all names are such copies, later code compares them by address. */
const interned = (name: string): string => Object.keys({ [name]: 0 })[0]!;

interface Name {
  readonly text: string;
  readonly tagID: standard.TAG_ID;
  readonly hash: number;
}

const NO_NAME: Name = { text: '', tagID: standard.TAG_ID.UNKNOWN, hash: 0 };
const names = new Array<Name>(2039).fill(NO_NAME);
// Seven bits a letter: the hash of a name this short is the name itself.
const LONGEST_EXACT = 4;

/** The name that starts here, in lower case. */
function nameAt(html: string, start: number): Name {
  let code = lowered(html.charCodeAt(start));
  if (!isLetter(code)) return NO_NAME;
  let end = start;
  let hash = 0;
  for (; inName(code); code = lowered(html.charCodeAt(++end))) hash = ((hash << 7) ^ (hash >> 23) ^ code) & 0x3fffffff;
  const slot = hash % names.length;
  const known = names[slot]!;
  const { text } = known;
  let same = known.hash === hash && text.length === end - start;
  if (end - start > LONGEST_EXACT)
    for (let at = 0; same && at < text.length; at++)
      same = text.charCodeAt(at) === lowered(html.charCodeAt(start + at));
  if (same) return known;
  const own = interned(html.slice(start, end).toLowerCase());
  return (names[slot] = { text: own, tagID: standard.getTagID(own), hash });
}

/** Expects the whole input in one chunk, with its carriage returns already normalised. */
export class RunTokenizer extends Tokenizer {
  private text = TEXT;
  /** Those of the tag in hand. A copy of the right length takes far less memory than a list that grew. */
  private readonly attributes: Token.Attribute[] = [];

  protected override emitCurrentTagToken(): void {
    const token = this.currentToken as Token.TagToken;
    token.tagName = interned(token.tagName);
    for (const attribute of token.attrs) attribute.name = interned(attribute.name);
    this.noteTag(token.tagName);
    super.emitCurrentTagToken();
  }

  private noteTag(tag: string): void {
    // After these, the tree builder may drop words and keep the white space between them.
    if (tag === 'frameset' || tag === 'col') this.text = WORD;
  }

  /** Hands plain tags and runs to the tree builder, one after another, until something else comes. */
  protected override _stateData(code: number): void {
    const { preprocessor, state } = this;
    const { html, pos } = preprocessor;
    let at = pos;
    // The preprocessor has already passed both halves of a surrogate pair.
    while (code <= 0xffff && at < html.length && this.state === state) {
      const end = html.charCodeAt(at) === LESS_THAN ? this.takeTag(html, at) : this.takeRun(html, at);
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

  /** Like `takeTag`, it returns the end of what it took. */
  private takeRun(html: string, start: number): number {
    // Leading white space must stay a token of its own: the tree builder treats it differently.
    let end = start;
    while (end < html.length && isSpace(html.charCodeAt(end))) end++;
    const isBlank = end > start;
    if (!isBlank) end = endOfMatch(this.text, html, start);
    if (end === start) return start;
    this.emitPending();
    const chars = html.slice(start, end);
    if (isBlank)
      this.handler.onWhitespaceCharacter({ type: Token.TokenType.WHITESPACE_CHARACTER, chars, location: null });
    else this.handler.onCharacter({ type: Token.TokenType.CHARACTER, chars, location: null });
    return end;
  }

  /** The tree keeps no comment's text. */
  private takeComment(html: string, start: number): number {
    const end = endOfMatch(PLAIN_COMMENT, html, start);
    if (end === start) return start;
    this.emitPending();
    this.handler.onComment({ type: Token.TokenType.COMMENT, data: '', location: null });
    return end;
  }

  private emitPending(): void {
    if (this.currentCharacterToken) this._emitCurrentCharacterToken(null);
  }

  private takeTag(html: string, start: number): number {
    const closing = html.charCodeAt(start + 1) === SLASH;
    let at = start + (closing ? 2 : 1);
    const { text: tagName, tagID } = nameAt(html, at);
    if (!tagName) return this.takeComment(html, start);

    let count = 0;
    at += tagName.length;
    while (isSpace(html.charCodeAt(at))) {
      const name = nameAt(html, ++at).text;
      if (!name) continue;
      if (count === MOST_PLAIN_ATTRIBUTES) return start;
      for (let earlier = 0; earlier < count; earlier++) if (this.attributes[earlier]!.name === name) return start;
      at += name.length;
      let value = '';
      const quote = html.charCodeAt(at) === EQUALS ? html.charCodeAt(at + 1) : NO_VALUE;
      if (quote !== NO_VALUE && quote !== QUOTE && quote !== APOSTROPHE) {
        const end = endOfMatch(UNQUOTED, html, at + 1);
        if (end === at + 1) return start;
        value = html.slice(at + 1, end);
        at = end;
      } else if (quote !== NO_VALUE) {
        let end = endOfMatch(quote === QUOTE ? DOUBLE_QUOTED : SINGLE_QUOTED, html, at + 2);
        const isPlain = html.charCodeAt(end) === quote;
        if (!isPlain) end = html.indexOf(html[at + 1]!, end);
        value = html.slice(at + 2, end);
        if (end < 0 || (!isPlain && NOT_PLAIN_VALUE.test(value))) return start;
        if (!isPlain) value = value.replaceAll('&amp;', '&');
        at = end + 1;
      }
      this.attributes[count++] = { name, value };
    }
    const selfClosing = html.charCodeAt(at) === SLASH;
    if (html.charCodeAt(selfClosing ? ++at : at) !== GREATER_THAN) return start;

    this.emitPending();
    this.noteTag(tagName);
    const type = closing ? Token.TokenType.END_TAG : Token.TokenType.START_TAG;
    const attrs = count ? this.attributes.slice(0, count) : [];
    const token: Token.TagToken = { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs, location: null };
    if (closing) this.handler.onEndTag(token);
    else {
      this.lastStartTagName = tagName;
      this.handler.onStartTag(token);
    }
    return at + 1;
  }
}
