/**
 * Zero past the end, since one read there makes V8 give up its quick path. A page's strings come in more shapes than
 * V8 tracks, so the method is not looked up on each.
 */
export const codeAt = (text: string, at: number): number =>
  at < text.length ? String.prototype.charCodeAt.call(text, at) : 0;

export const squash = (text: string): string => text.replace(/\s+/g, ' ').trim();

export const clip = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;

/** Spells out control and direction characters, so that page text cannot drive a terminal. */
export const printable = (text: string): string =>
  text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Outside text as it appears in a message: bounded, quoted and inert. */
export const quoted = (text: string): string => printable(JSON.stringify(clip(text, 200)));

/** For a command that the user is to copy. */
export const shellWord = (word: string): string =>
  /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
