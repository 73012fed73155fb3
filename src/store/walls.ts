// Responses that claim to be a page and are not. Counting one would add a page "with no third-party content".
// Each rule needs positive evidence, and none fires on a page with prose, which may merely talk about such things.

import { quoted, squash } from '../base/text.js';
import { attribute, type ElementNode, isFrame, type Snapshot, textOf } from '../snapshot/model.js';
import type { Capture } from './capture.js';

interface Wall {
  outcome: 'blocked' | 'not_content' | 'not_html';
  reason: string;
}

const MOST_TEXT = 6000;
const MOST_PROSE = 1200;
const SHORTEST_PROSE_NODE = 80;
/** On a page this bare, its text is as telling as its title. */
const BARE_TEXT = 400;

const BOT_TITLE =
  /^(just a moment|one moment, please|attention required|access (to this page has been )?denied|are you a (ro)?bot|robot (check|or human)|bot verification|human verification|security check(point)?|pardon our interruption|request (rejected|unsuccessful)|client challenge|ddos-guard|captcha|(403 )?forbidden|you have been blocked|zugriff verweigert|accès refusé|acceso denegado|доступ запрещ[её]н|вы не робот|安全验证)$/;
const BOT_TEXT =
  /(verify(ing)?|confirm|prove|know|make sure)( that)? you( are|['’]re) (a human|human|not a (ro)?bot)|checking (your browser|if the site connection)|enable javascript and cookies to continue|unusual traffic from your|complete the (captcha|security check)/;
const BOT_MARKUP =
  /^(cf-)?challenge-(form|running)$|^px-captcha$|^sec-if-cpt-container$|captcha-delivery\.com|_Incapsula_Resource/;
const NOT_FOUND =
  /^((oops|sorry|whoops)\W+)?((error |http )?404( error)?( (page |file )?not found)?|((the |this |that )?(requested )?(page|file) (was )?)?not found( \(?404\)?)?|(the |this |that )?page (you.{5,25} )?(does not exist|doesn.t exist|(cannot|can.t|could not|couldn.t) be found)|we (can.t|couldn.t|could not) find (that|this|the)( page.*)?|seite (wurde )?nicht gefunden|page (introuvable|non trouvée)|p[áa]gina (no|não) encontrada|pagina (non trovata|niet gevonden)|страница не найдена|ページが見つかりません(でした)?|页面(不存在|未找到)|페이지를 찾을 수 없습니다)$/;
const PARKED =
  /^(this domain (name )?(is|may be) for sale|\S+\.\S+ is for sale|buy this domain|welcome to nginx|apache2? .*default page|account suspended)$/;
const LOGIN =
  /^(please |you must |member )?((log|sign)[ -]?(in|on)\b|anmeld(en|ung)|connexion|se connecter|iniciar sesi[óo]n|entrar|accedi|inloggen|вход|войти|ログイン|登录|로그인)/;
const LOGIN_PATH = /\b(log|sign)[-_]?(in|on)\b|\bauth\b|\bsso\b/i;
const CONSENT =
  /^(before you continue|we (value|care about|respect) your privacy|your privacy choices|cookie ?(consent|wall)|(we use|accept) cookies|consent required|bevor sie (fortfahren|zu .* weitergehen)|avant de continuer|antes de continuar|prima di continuare)/;
const CONSENT_ADDRESS = /^(consent|guce|myprivacy)\.|\/(consent|cookiewall|cookie-wall|zustimmung)(\/|$)/;

const SHELL_REASONS = {
  static: 'Scripts build all of its text. Use --render.',
  rendered: 'Its scripts built no text.',
};

/** Judges the first bytes, as a browser does before it believes a content type. */
export function binaryBody(bytes: Uint8Array): Wall | undefined {
  const start = bytes.subarray(0, 1024);
  const text = String.fromCharCode(...start.subarray(0, 64));
  if (/^(\xff\xfe|\xfe\xff|\0?\s*<)/.test(text)) return undefined;
  const controls = start.filter((byte) => byte < 9 || (byte > 13 && byte < 32 && byte !== 27)).length;
  if (controls > start.length / 50) return { outcome: 'not_html', reason: 'The body is binary.' };
  return /^(%PDF-|\s*\[?\s*\{\s*")/.test(text)
    ? { outcome: 'not_html', reason: 'The body is PDF or JSON.' }
    : undefined;
}

export function wallOf(page: Snapshot, { url }: Pick<Capture, 'url'>): Wall | undefined {
  const text = textWithoutProse(page);
  if (text === undefined) return undefined;
  const { elements } = page;
  const titles = titlesOf(elements);
  const parts = titles.flatMap((title) => title.split(/ [-–—|·:] |: /)).map((part) => part.replace(/[\s.!?…。]+$/, ''));
  const titled = (pattern: RegExp) => parts.find((part) => pattern.test(part));
  const redirect = url !== null && page.url !== url ? URL.parse(page.url ?? '') : null;
  const redirected = (pattern: RegExp) => redirect && pattern.exec(redirect.host + redirect.pathname)?.[0];
  const wall = (outcome: Wall['outcome'], kind: string, evidence: string | null | undefined | false) =>
    evidence ? { outcome, reason: `${kind}: ${quoted(evidence)}` } : undefined;

  const botText = BOT_TEXT.exec(text.length < BARE_TEXT ? `${titles} ${text}` : `${titles}`)?.[0];
  const botMarkup = elements.map((element) => attribute(element, isFrame(element) ? 'src' : 'id') ?? '');
  // A page with no address is a step of a recorded task, and tasks do pass through login and consent pages.
  const isVisit = url !== null;
  const asksPassword = elements.some((element) => element.tag === 'input' && attribute(element, 'type') === 'password');
  return (
    wall('blocked', 'Bot wall', titled(BOT_TITLE) ?? botText ?? botMarkup.find((name) => BOT_MARKUP.test(name))) ??
    wall('blocked', 'Login wall', isVisit && asksPassword && (titled(LOGIN) ?? redirected(LOGIN_PATH))) ??
    wall('blocked', 'Consent wall', isVisit && (titled(CONSENT) ?? redirected(CONSENT_ADDRESS))) ??
    wall('not_content', 'Soft 404', titled(NOT_FOUND)) ??
    wall('not_content', 'Placeholder', titled(PARKED)) ??
    (isScriptShell(page) ? { outcome: 'not_content', reason: SHELL_REASONS[page.mode] } : undefined)
  );
}

/** The page's text in lower case; undefined where there is too much of it for a wall. */
function textWithoutProse({ texts }: Snapshot): string | undefined {
  let [all, prose] = ['', 0];
  for (const node of texts) {
    const text = node.text.trim();
    all += `${text} `;
    if (text.length >= SHORTEST_PROSE_NODE) prose += text.length;
    if (all.length > MOST_TEXT || prose > MOST_PROSE) return undefined;
  }
  return squash(all).toLowerCase();
}

/** The title, and the main heading where there is just one. */
function titlesOf(elements: readonly ElementNode[]): string[] {
  const title = elements.find(({ tag, parent }) => tag === 'title' && parent?.tag === 'head');
  const headings = elements.filter(({ tag }) => tag === 'h1');
  return [title, headings.length === 1 ? headings[0] : undefined].flatMap((element) =>
    element ? squash(textOf(element)).toLowerCase() : [],
  );
}

const isScriptShell = ({ texts, elements }: Snapshot): boolean =>
  texts.length === 0 &&
  elements.some(({ tag }) => tag === 'script' || tag === 'noscript') &&
  !elements.some((element) => isFrame(element) || element.tag === 'a' || element.tag === 'input');
