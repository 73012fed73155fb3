// The small signs of a third party's entry that only a reader of the whole page sees: dates, profile links, avatars,
// reply buttons, ratings and ad labels.

import { attribute, type ElementNode } from '../../snapshot/model.js';
import { announcementOf, namesAds } from '../cues/phrases.js';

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
  /^\W*(repl(y|ies)|quote|report|helpful|was this (review )?helpful|like|flag|permalink|upvote|share follow|antworten|zitieren|melden|hilfreich|répondre|citer|signaler|responder|citar|denunciar|rispondi|cita|segnala|beantwoorden|reageer|odpowiedz|ответить|цитировать|返信|引用|回复|举报|답글|신고)(?![a-z])/;
const SAYS = /(says|said|wrote|sagt|schrieb|a écrit|dit|dice|disse|ha detto|schreef|пишет|より)\s*:?$/;
const STANDING =
  /^\W*(joined|posts|messages|member|registered|reputation|join date|verified|reviewed|asked|answered|commented|beiträge|registriert|dabei seit|mitglied|verifiziert|inscrit|membre|mensajes|messaggi|berichten|сообщени|sold by|seller)/;
const RANK = /(member|verified (buyer|purchase|owner)|replies|points?)$/;
const RATING = /[★⭐]|out of 5|\d ?\/ ?5\b|\d stars?|von 5|sur 5/;
const PRICE = /[$€£¥₽] ?\d|\d ?[€₽円元원]/;
const PROFILE =
  /[/?&](users?|u|members?|memberlist|profiles?|profil[eo]?|perfil|people|usr|mitglied(er)?|membres?|usuarios?|utent[ei]|~|showuser|userid)[/.=?-]|\/@|action=profile|viewprofile/i;
const THREAD =
  /\/(threads?|topics?|t|questions|discussions?|comments|issues|forums?|td-p|m-p|thema|sujet)\/.|showthread|viewtopic|[?&](topic|tid|threadid)=|#(comment|post|p\d|msg)/i;

/** `text` is trimmed. */
export function signsOfText(text: string): number {
  if (text.length > LONGEST_SIGN || text.length < 2) return 0;
  const lower = text.toLowerCase();
  const ending = lower.slice(-20);
  let signs = ACTION.test(lower) || SAYS.test(ending) ? SIGN.action : 0;
  if (STANDING.test(lower) || RANK.test(ending)) signs |= SIGN.standing;
  if (/[\d★⭐]| ago/.test(lower)) {
    if (DATE.test(lower)) signs |= SIGN.date;
    if (CLOCK.test(lower)) signs |= SIGN.clock;
    if (RATING.test(lower)) signs |= SIGN.rating;
    if (PRICE.test(lower)) signs |= SIGN.price;
  }
  const announcement = lower.length < 40 && namesAds(lower) ? announcementOf(lower) : null;
  return announcement?.topic === 'ads' && announcement.otherLetters < 16 ? signs | SIGN.adLabel : signs;
}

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
