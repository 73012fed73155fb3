export const isWeb = (url: URL | null): boolean => url?.protocol === 'https:' || url?.protocol === 'http:';

const SECRET_NAME = '[\\w.-]{0,40}(?:token|secret|passw(?:or)?d|pwd|signature|credential|sess(?:ion)?_?id|api[-_]?key)';
// These also name countries, threads and sort orders, whose values are short.
const VAGUE_NAME = '(?:key|sig|sid|auth|jwt|code|ticket|session)';
const parameter = (name: string, least: number) => `((?:[?&;#]|%3F|%26)${name}(?:=|%3D))[^&;#\\s"\\\\]{${least},}`;

/** Each pattern keeps its group and puts the text after it. JavaScript and DuckDB read them alike. */
export const URL_SECRETS: readonly (readonly [pattern: string, text: string])[] = [
  ['(://)[^/?#\\s"\\\\]*@', ''],
  [parameter(SECRET_NAME, 1), 'REDACTED'],
  [parameter(VAGUE_NAME, 16), 'REDACTED'],
];
const REDACTIONS = URL_SECRETS.map(([pattern, text]) => [new RegExp(pattern, 'gi'), `$1${text}`] as const);

/** Text, or JSON, without the passwords and tokens of the addresses in it. */
export const redactUrls = (text: string): string =>
  REDACTIONS.reduce((rest, [pattern, kept]) => rest.replace(pattern, kept), text);

/** The same for every string of a plain value. */
export const redacted = <T>(value: T): T => JSON.parse(redactUrls(JSON.stringify(value)));
