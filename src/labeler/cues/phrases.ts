// What a heading or an aria-label announces, in English, German, French, Spanish, Portuguese, Italian, Dutch, Russian,
// Polish, Turkish, Swedish, Japanese, Chinese and Korean. Numbers reach here as `0`. A word's ending is `\S*`, since each
// Unicode property in a pattern adds to the start-up.

import { memoized } from '../../base/memo.js';

// "User contributed notes", "Tipps unserer Leser", "Lezers reageren": who speaks and what, in either order.
const SPEAKERS =
  '(?:communi|member|reader|listener|viewer|visitor|audience|user|guest|student|resident|fans?\\b|leser|nutzer|mitglied|hörer|lecteur|internaute|membre|lector|usuari|oyente|leitor|lettor|utent|lezer|gebruiker|читател|пользовател|участник|みなさん|皆さん|みんな|読者|ユーザー|网友|读者|用户|독자|회원|사용자)\\S*';
const SAYINGS =
  '(?:posts|notes|tips|stories|photos|re(?:sponses|plies|actions|spond\\b|act\\b)|thoughts|letters|contributions|beiträge|tipps|briefe|zuschriften|astuces|courrier|cartas|aportes|consejos|dicas|lettere|contributi|reageren|brieven|советы|письма|пишут|投稿|分享|心得|의견)';
const CONTRIBUTIONS = `${SPEAKERS}(?: contributed| submitted)? ?${SAYINGS}|${SAYINGS} (?:from|by|von|unserer|der|des?|dos|dei|degli|van|от)? ?(?:the |our |nos |los |onze )?${SPEAKERS}`;

const COMMENTS =
  /\bcomments\b|0 comment\b|^(one )?comment$|comment (by|from|thread|list)|(thoughts?|responses?|repl(y|ies)) (on|to) [“"«„]|0 (responses?|repl(y|ies)|thoughts)|^(responses|replies)|discussions?\b|guest ?book|webmentions|recados|li[bv]ro de visitas|libro degli ospiti|ゲストブック|gastenboek|гостевая|방명록|(track|ping)backs?|[ck]omm?ent(ar(?!y)e?|aires?|[aá]rios?|i\b|o\b|arer|arz[ey]?)n?|gedanken? zu|antworten|diskussion|gästebuch|r[ée]actions|réponses|livre d.or|respuestas|discusi[oó]n|respostas|discussão|risposte|discussione|reacties?|discussie|комментари\S*|обсуждени\S*|ответы|yorum(lar)?\S*|コメント|返信|掲示板|评论|評論|留言|回复|回覆|跟帖|댓글|답글/;

const PATTERNS = {
  comments: new RegExp(`${CONTRIBUTIONS}|${COMMENTS.source}`),
  reviews:
    /\breviews\b|0 review\b|(customer|user|guest|buyer|verified|reader) (review|feedback|ratings|opinions|experiences|photos)|^(review|feedback)$|(review|feedback) (by|from)|what (\S+ ){0,3}(say|saying|think|said|wrote|write)|(bewertungen|rezension(en)?|meinungen|stimmen|erfahrungsberichte)|kundenbewertung|wat (\S+ ){1,2}(vinden|zeggen)|das sagen|\bavis\b|évaluations|ce qu.en (disent|pensent)|témoignages|reseñas?|opiniones|valoraciones|(qué|lo que) (dicen|opinan)|avaliaç(ões|ão)|opiniões|o que dizem|recension[ie]r?|opinioni|valutazioni|cosa dicono|(beoordelingen|recensies|ervaringen)|отзыв\S*|рецензии|мнения|opinie|recenzje|değerlendirmeler\S*|omdömen|レビュー|口コミ|クチコミ|の声|感想|評価|评价|評價|点评|晒单|리뷰|후기|상품평|한줄평/,
  questions:
    /questions? (&|and) answers?|\bq ?& ?a\b|(customer|community|user|reader) questions|0 answers?|^answers$|fragen (&|und) antworten|kundenfragen|questions? (et |\/ ?|-)réponses?|questions des \S+|(preguntas|perguntas|domande|vragen|fragen) (de|dos|dei|degli|van|von) |вопросы (покупател|пользовател|читател)\S*|preguntas y respuestas|perguntas e respostas|domande e risposte|vragen en antwoorden|вопросы и ответы|質問と回答|回答|问答|問答|질문과 답변|상품 ?문의/,
  threads:
    /\bthreads\b|(similar|related|latest|recent|new|active|hot|forum|suggested|unread) topics|(related|similar|linked|hot network|unanswered) questions|(forum|community) (posts|activity)|\bissues\b|pull requests|(ähnliche|neueste|aktuelle) themen|forenbeiträge|sujets|\b(hilos|temas|tópicos|discussioni|onderwerpen)\b|\bтемы|(похожие|новые) темы|スレッド|トピック|帖子|话题|게시글|게시판/,
  messages:
    /\bmessages\b|message (from|list|body|thread)|inbox|[ei]nquiries received|shared with (me|you)|invitations|\bchat\S*|correos? recibidos?|e-?mail ricevute|courriels|письма|メール一覧|邮件列表|conversations?|e-?mails\b|posteingang|nachrichtenverlauf|(neue|empfangene|private|ihre|deine) nachrichten|unterhaltung|boîte de réception|mensa[jg]e[sn]s?|bandeja de entrada|conversaci[oó]n|caixa de entrada|conversas?\b|messaggi\b|posta in arrivo|conversazion[ei]|postvak in|berichten|gesprek|сообщения|входящие|переписка|чат(?<![а-я]чат)|メッセージ|受信|チャット|收件箱|消息|私信|聊天|메시지|받은 ?편지함|쪽지|채팅|대화/,
  ads: /advertis(e?ments?|ing)|^ads?\b|^(sponsor|iklan)$|\bads$|sponsored|promoted|paid (content|partner\S*|post)|(from|around) the web|from our (partner|sponsor)s?|(partner|branded) (content|offers)|advertorial|^(presented|brought to you) by|\banzeige$|^\W*(google.)?anzeigen\W*$|^\W*anzeige\b(?! (d(er|es)|und|&) )|(?<!be)werbung|gesponsert\S*|publicit(é|[aá]ri[oa]|aire)|sponsoris\S*|^annonces?$|publicidade?|patrocinad\S*|^an[uú]ncios?$|pubblicità|sponsorizzat\S*|advertenties?|gesponsord\S*|reclame|реклам\S*|спонсор\S*|reklama?\b|annons\b|広告|スポンサー|^pr$|广告|廣告|赞助|推广|광고|스폰서/,
  seller:
    /\b((?<!(best|top).)seller|vendor|merchant|host(?<=(the|your) host)|employer|landlord)('?s)?\b|job description|about (this|the) (job|role|listing|gig)|\blistings\b|classifieds|readme|verkäufers?|händlers?|anbieters?|stellenbeschreibung|kleinanzeigen|(from|by) (the )?(developer|publisher|owner|freelancer|organi[sz]er)s?|(por el|pelo|dallo|par le|vom) (desarrollador|desenvolvedor|sviluppatore|développeur|entwickler)|job (offers|ads|postings)|stellenangebote|offres d.emploi|ofertas (de empleo|publicadas)|annunci\b|вакансии|求人|职位|채용|vendeur|vendeuse|prestataire|petites annonces|description du poste|vendedora?|anunciante|venditore|inserzionista|verkoper|aanbieder|vacature\S*|продав\S*|объявлени\S*|出品者|販売者|ショップから|卖家|賣家|商家|店主|판매자/,
} as const;

// An invitation to write, a rule or a link: the operator's own words about third parties.
const INVITATION =
  /\b(leave|write|add|post|submit|send|new|no|view|read|see|show|hide|sort|filter|search|(?<!meet )your|be the first|join|become|contact|policy|guidelines|rules|closed|how|why|with us)\b|schreib|hinterlass|verfass|abgeben|hinzufügen|keine|senden|laisse[rz]|ajoute[rz]|écri|votre|aucun|envoyer|\bdej[ae]|escrib|añad|enviar|deixe|escrev|lascia|scriv|aggiung|invia|nessun|plaats|geef|schrijf|laat|geen|остав|напис|добав|отправ|投稿する|を書く|を残す|送信|发表|写|发送|작성|쓰기|남기/;

// Words that say whose or which, and so leave a heading as plain a cue as it was.
const QUALIFIER =
  /\b(all|meet( your)?|top|recent|latest|newest|most|helpful|customers?|users?|readers?|listeners?|viewers?|guests?|visitors?|members?|community|product|verified|our|the|from|of|by|on|about|and|ratings?|related|similar|this|received|unread|(story )?continues?|reading|below)\b|(?<![a-zà-ž])(des?|del|dei|degli|della|dos|da|du|der|von|van|les|los|las|und|et|y|e|en|sobre|sur|über|over|sul|el|le|o)(?![a-zà-ž])|produ[ck]t|client\S*|kund\S*|klant\S*|le(ser|zer|ct[eo]|itor|ttor)\S*|(membr|miembr|mitglied|compra|achet|acquir|käufer|koper|re[cç][uie]|ricev|empfang|ontvang|usu[aá]ri|utent|utilisat|gebruiker|nutzer|gäste|gasten|ospit|hu[eé]sped|h[oó]sped|visit|voyageur|viajer)\S*|(derni|r[ée]cent|recient|últim|ultim|neueste|letzte|laatste)\S*|(покупател|пользовател|читател|клиент|гост|пациент|посетител|последн)\S*|お客様|購入者|網友|みんなの|ユーザー|カスタマー|読者|一覧|件|用户|网友|读者|顾客|买家|最新|全部|热门|条|고객|사용자|구매|이용|전체|개/g;

export type Topic = keyof typeof PATTERNS;
export const TOPICS = Object.keys(PATTERNS) as Topic[];

export interface Announcement {
  readonly text: string;
  readonly topic: Topic;
  readonly invites: boolean;
  /** Letters that are neither the cue nor a qualifier: none in "Customer reviews", many in an article's title. */
  readonly otherLetters: number;
}

// "Questions and answers" in most languages also holds the word for replies.
const BY_PRECEDENCE = [...new Set(['questions', ...TOPICS] as const)].map((topic) => ({
  topic,
  pattern: PATTERNS[topic],
}));

// A heading that says what follows says so at its start.
const LONGEST_CUE = 48;

export const namesAds = (lowerCase: string): boolean => PATTERNS.ads.test(lowerCase);

export const isAnnouncement = (text: string): boolean => announcementOf(text) !== null;

export const announcementOf = memoized((text): Announcement | null => {
  const lower = text.slice(0, LONGEST_CUE).toLowerCase();
  // One pattern of them all would be too large for V8 to optimise, and three times as slow.
  const topic = BY_PRECEDENCE.find(({ pattern }) => pattern.test(lower))?.topic;
  if (!topic) return null;
  const unquoted = lower.replace(/(?<=[“"«„]).*/, '');
  const rest = unquoted.replace(PATTERNS[topic], ' ').replace(QUALIFIER, '');
  // One character of these scripts says about as much as three letters.
  const otherLetters = (rest.match(/\p{L}/gu)?.length ?? 0) + 2 * (rest.match(/[\u3040-\ud7af]/g)?.length ?? 0);
  return { text, topic, invites: INVITATION.test(unquoted), otherLetters };
}, 500);
