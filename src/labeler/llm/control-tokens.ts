// A server such as llama.cpp's reads `<|im_end|>` or `[INST]` as the model's own token even inside a message, so a
// page could end our turn and write one of its own.

const TOKEN_START = /<(?=[^\s<>]+>)|\[(?=[/|]|g?[A-Z][A-Z_]+\])/g;

/** For text whose outside words stand in JSON strings: the escapes leave their values as they were. */
export const withoutControlTokens = (input: string): string =>
  input.replace(TOKEN_START, (start) => (start === '<' ? '\\u003c' : '\\u005b'));
