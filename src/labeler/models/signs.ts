// The small signs of a third party's entry that only a reader of the whole page sees: dates, profile links, avatars,
// reply buttons, ratings and ad labels.

import { memoized } from '../../base/memo.js';
import { attribute, type ElementNode } from '../../snapshot/model.js';
import { asToken, FNV_START, fnv } from '../cues/names.js';
import { announcementOf } from '../cues/phrases.js';

export const SIGNS = [
  'date',
  'clock',
  'profile',
  'avatar',
  'action',
  'standing',
  'rating',
  'adLabel',
  'thread',
  'h1',
  'offsite',
  'editor',
  'price',
  'image',
] as const;
export const SIGN = Object.fromEntries(SIGNS.map((name, bit) => [name, 1 << bit])) as Record<
  (typeof SIGNS)[number],
  number
>;

const LONGEST_SIGN = 70;
const DATE =
  /\d[./-]\d\d?[./-]\d\d|\d\d?(st|nd|rd|th|\.|er)? (de )?[a-zà-я]{3,10}\.?,? (de )?'?(19|20)?\d\d\b|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|\d ?[年月년월]/;
const CLOCK =
  /\d:\d\d|\bago\b|^(vor|il y a|hace|há) \d|\d \S+ (fa|geleden|назад|temu)|[分間日天时]前|[분간일] 전|^\d+ ?[hdmwy]$/;
const ACTION =
  /^\W*(repl(y|ies)|quote|report|helpful|was this (review )?helpful|like|flag|permalink|upvote|share follow|antworten|zitieren|melden|hilfreich|répondre|citer|signaler|responder|citar|denunciar|rispondi|cita|segnala|beantwoorden|reageer|odpowiedz|ответить|цитировать|返信|引用|回复|举报|답글|신고)(?![a-z])|(says|said|wrote|sagt|schrieb|a écrit|dit|dice|disse|ha detto|schreef|пишет|より)\s*:?$/;
const STANDING =
  /^\W*(joined|posts|messages|member|registered|reputation|join date|verified|reviewed|asked|answered|commented|beiträge|registriert|dabei seit|mitglied|verifiziert|inscrit|membre|mensajes|messaggi|berichten|сообщени|sold by|seller)|(member|verified (buyer|purchase|owner)|replies|points?)$/;
const RATING = /[★⭐]|out of 5|\d ?\/ ?5\b|\d stars?|von 5|sur 5/;
const PRICE = /[$€£¥₽] ?\d|\d ?[€₽円元원]/;
const PROFILE =
  /[/?&](users?|u|members?|memberlist|profiles?|profil[eo]?|perfil|people|usr|mitglied(er)?|membres?|usuarios?|utent[ei]|~|showuser|userid)[/.=?-]|\/@|action=profile|viewprofile/i;
const THREAD =
  /\/(threads?|topics?|t|questions|discussions?|comments|issues|forums?|td-p|m-p|thema|sujet)\/.|showthread|viewtopic|[?&](topic|tid|threadid)=|#(comment|post|p\d|msg)/i;

const signsOfShortText = memoized((text) => {
  const lower = text.toLowerCase();
  let signs = (ACTION.test(lower) ? SIGN.action : 0) | (STANDING.test(lower) ? SIGN.standing : 0);
  if (/[\d★⭐]|ago/.test(lower)) {
    if (DATE.test(lower)) signs |= SIGN.date;
    if (CLOCK.test(lower)) signs |= SIGN.clock;
    if (RATING.test(lower)) signs |= SIGN.rating;
    if (PRICE.test(lower)) signs |= SIGN.price;
  }
  const announcement =
    lower.length < 40 && /ad|spon|anz|werb|publ|pubb|promo|patro|re[ck]l|[^ -ÿ]/.test(lower)
      ? announcementOf(lower)
      : null;
  return announcement?.topic === 'ads' && announcement.otherLetters < 16 ? signs | SIGN.adLabel : signs;
}, 4000);

/** `text` is trimmed. */
export const signsOfText = (text: string): number =>
  text.length > LONGEST_SIGN || text.length < 2 ? 0 : signsOfShortText(text);

export const isThreadAddress = (address: string): boolean => THREAD.test(address);

export function signsOfElement(element: ElementNode, site: string): number {
  switch (element.tag) {
    case 'a': {
      const href = attribute(element, 'href')?.slice(0, 200) ?? '';
      const host = /^(?:https?:)?\/\/([^/]*)/.exec(href)?.[1];
      if (host !== undefined && !host.includes(site)) return SIGN.offsite;
      return PROFILE.test(href) ? SIGN.profile : THREAD.test(href) ? SIGN.thread : 0;
    }
    case 'img':
      return /avatar/i.test(`${attribute(element, 'class')} ${attribute(element, 'src')?.slice(0, 200)}`)
        ? SIGN.avatar
        : SIGN.image;
    case 'time':
      return SIGN.date;
    case 'h1':
      return SIGN.h1;
    case 'textarea':
      return SIGN.editor;
    default:
      return 0;
  }
}

const LONGEST_READ = 600;

/** Hashes the words at the start of a text without making strings. Each ideograph, `!` and `?` is a word. */
export function forEachWord(text: string, visit: (token: number) => void): void {
  const end = Math.min(text.length, LONGEST_READ);
  let hash = FNV_START;
  for (let at = 0; at <= end; at++) {
    const code = at < end ? text.charCodeAt(at) : 0;
    const lower = code | 0x20;
    if ((lower >= 0x61 && lower <= 0x7a) || (code >= 0xc0 && code < 0x2000)) {
      hash = fnv(hash, code);
      continue;
    }
    if (hash !== FNV_START) visit(asToken(hash));
    hash = FNV_START;
    if (code >= 0x2000 || code === 0x21 || code === 0x3f || code === 0x27) visit(asToken(fnv(FNV_START, code)));
  }
}
