// What the words of class names, ids and other attributes can mean. The models learn what each concept is worth in
// which company; this list only lets a word that they never met share the evidence of its kin.

const words = (list: string): string => `^(?:${list.replaceAll(' ', '|')})$`;

const PATTERNS = {
  comment: `comment(?!ary|ator|ed)|[ck]omm?entaa?r(?!y)|comenta|koment|yorum|pinglun|disqus|pingback|trackback|webmention|wpdiscuz|guestbook|gae?stebuch|gastenboek|livredor|^cmn?t|cmn?ts?$|${words('komm? coms? comms reactions? reaktionen comtr commtext reacties? dsq coral spotim openweb livefyre remark isso giscus utterances vuukle viafoura hyvor daetgeul liuyan')}`,
  review: `(?<!p)review|bewertung|rezension|recensi|resena|avalia[cç]|valoracion|beoordeling|anmeldels|arvostelu|recenz|otzyv|otziv|kuchikomi|pingjia|feedback|${words('avis rev opinion(es|i) opinie opinioes jdgm yotpo bv bazaarvoice stamped loox oke okendo junip trustpilot feefo spr reevoo ekomi rvw hugi')}`,
  voice: `^reader(?!$)|^readers$|^leser|(?<!se|col)lecteur|(?<!se|col|^e|ref)lect(or|ora|ores)$|leitor|lettor[ei]|lezer|czytelni|zuschrift|wortmeldung|yoursay|postbag|erfahrung|meinung|temoignage|${words('reader letters courrier cartas lettere brieven voices? stimmen opinions? debate debatte')}`,
  forum: `forum|wpforo|thread|dis[ck]uss?|keijiban|onderwerp|diskus|dyskus|phpbb|vbulletin|xenforo|discourse|${words('topics? foros? foren frm thr thrd topi hilos? temas? watek boards? bbp bbs ipb ips vb xf lia wbb smf mybb flarum nodebb community thema themen sujet issues? tickets? bug')}`,
  forumPost: `postbody|postbit|postrow|postmsg|posttext|postprofile|postcell|bbcode|usertext|usercontent|${words('bbc cooked signature sig ugc timeline toot')}`,
  post: `^post(?!al|code|e[or]|er?s$|gre|leit|card|fix|ion|ition|hog|script)|^beitra[eg]|[a-z]{3}posts?$|${words('psts? interventi? intervento inlagg innlegg indlaeg wpis prispevek prisp viesti bijdrage hozzaszolas toukou')}`,
  message: `messag|mensa[jg]e|nachricht|msg|soobsh|xiaoxi|wiadomos|mesaj|${words('mes mess msj mnsj bericht(en)? subject betreff')}`,
  chat: `(?<!^[er]?a|snap)chat(?!eau|a$)|conversa|inbox|mailbox|posteingang|shoutbox|re[cç](ibid|ebid|evut)|ricevut|${words('invites? invitations? bubble bulle burbuja dm sender incoming received inbound unread log gesprek entrante')}`,
  mail: words('e?mails? correos? courriels?'),
  reply: `repl(y|ies)|answer|antwort|antwoord|reponse|respuesta|rispost|respost|${words('responses? otvet antw rply ans odpowiedz svar cevap huifu')}`,
  question: `question|pregunta|pergunta|domand[ae]|${words('qa qna fragen? vragen vopros')}`,
  user: `^user|(?<!re)member|customer|nutzer|usuario|utente|client|klant|kunden|leser|^lecteur|gast$|${words('poster uploader nick nickname profile avatar visitors? guests? fans? students? patients? reader buyers? shopper kunden?')}`,
  author: `author(?!i[sz]|it)|autor(?![a-z]{3})|auteur|byline`,
  ad: `advert(?!iser?$|en[cz])|(?<!un)sponsor(?!s$|ship)|gesponsert|patrocin|(?<!be)werbung|^werbe(?!r|n$)|publicit|publicid|pubblicit|re[ck]lam([ae]|$|lar)|guanggao|gwanggo|kou?koku|^ads?(?:slot|unit|text|lbl|info|caption|rotat|leader|sky|rect|box|container|wrap|zone|space|banner|block(?!er)|spot|holder|place|label|frame|tag|server)|(?:banner|google|native|content|article|floor|display|top|bottom|header|footer|side|sidebar|text|inline|sticky)ads?$|${words('ads? adv anzeigen? promoted mpu skyscraper pub anuncios? mrec medrec(tangle)? mediumrectangle superbanner fullbanner outstream inread outofpage')}`,
  adVendor: `adsbygoogle|adsense|doubleclick|taboola|outbrain|revcontent|mediavine|adthrive|raptive|freestar|ezoic|criteo|teads|adsolut|adnxs|adrotate|^adition|traffective|prebid|carbonads|buysellads|nativo|zergnet|plista|ligatus|smartad|yieldlove|snigel|playwire|primis|connatix|adfox|adform|adzerk|adngin|adpushup|sharethrough|${words('gpt dfp gam mgid trc aswift rtb sas iqadtile bsa ezpicker')}`,
  embed: `tweet|${words('oembed')}`,
  seller: `(?<!best|top)seller|vendor|vendedor|vendeur|venditore|verkaeufer|verkaufer|verkoper|merchant|haendler|prodav|shuppin|maijia|anbieter|aanbieder|marketplace|(?<!un)classified|kleinanzeige|inserat|readme|${words('shopowner freelancer host landlord employer supplier dealer gig annonces? annunci')}`,
  listing: `listing(?!block)|vacanc|vacatur|vakans|kyujin|empleo|emploi|stellenan|${words('jobs? auction lot package repo repository')}`,
  wiki: `^wiki$|wiki(page|content|body|text)|^parser$`,
  body: `content|^text|(?<!^con)text[eo]?$|txt|body|descri|beschreibung|${words('cnt bdy tresc tekst testo corpo honbun words desc copy excerpt snippet bio markdown prose inhalt contenu corps cuerpo note about announcement')}`,
  entry: `(?<!cia|na|sty)list(?!en)|${words('items? entry entries card row tree feed stream single li')}`,
  title: `title|head(ing|line)|${words('name titel titre titulo')}`,
  form: `(?<!plat|trans|per|uni)form$|formul|respond|compose|einstell|setting|pref(s?$|eren)|${words('signup register write input submit add login new create policy rules guidelines field textarea prompt cta leave notes')}`,
  chrome: `(?<!ac|dis)count(?!r?y|ries)|button|pagina|${words('links? btn icon toggle sort filters? nav menu share tabs? label summary ratings? stars? score meta date time number num size height width length total stats actions? tools toolbar more badge header footer')}`,
  modifier: words(
    'best has no with without enabled? disabled? open closed free show hide hidden allow non blocker mit ohne avec sans con sin com met inject\\w* insert\\w* parent boundary supported ready layout theme margins?',
  ),
  area: `wrap|container|${words('area zone zona bereich section seccion sezione page main site template view outer')}`,
  code: words('token hljs code highlight cm syntax crayon prism pl language'),
  editorial: `(?<!^p)article|^blog|editorial|artikel|articol|articul|${words('publish story news hentry editor redaktion staff expert verdict critic pros cons wp teaser press peer')}`,
  shop: `product(?!i[ov])|checkout|${words('offers? order cart basket price payment booking step application')}`,
  related: `recent|related|${words('latest similar last lastpost popular suggested trending hot linked')}`,
  breadcrumb: `crumb`,
  notice: `cookie|consent|newsletter|^faq|testimon|(?<!eco)s[yi]st[eè]m|${words('alert error erreur fehler success notice hinweis aviso avviso warning info status flash empty welcome validation help hilfe aide ayuda ajuda hint tip promo upgrade benefits? toast')}`,
} as const;

export type Concept = keyof typeof PATTERNS;
export const CONCEPTS = Object.keys(PATTERNS) as Concept[];

/** A set of concepts, one bit each. */
export type Concepts = number;

export const conceptSet = (...concepts: Concept[]): Concepts =>
  concepts.reduce((set, concept) => set | (1 << CONCEPTS.indexOf(concept)), 0);

/** The concepts that can announce a third party; the others only qualify them. */
export const ANNOUNCING = conceptSet(
  ...([
    'comment',
    'review',
    'voice',
    'forum',
    'forumPost',
    'message',
    'reply',
    'question',
    'ad',
    'adVendor',
    'seller',
    'listing',
    'wiki',
    'chat',
    'post',
    'mail',
    'embed',
  ] as const),
);

export const AD = conceptSet('ad', 'adVendor');

const MATCHERS = Object.values(PATTERNS).map((pattern) => new RegExp(pattern));

const ANY = new RegExp(Object.values(PATTERNS).join('|'));

export function conceptsOfWord(word: string): Concepts {
  if (!ANY.test(word)) return 0;
  let set = 0;
  for (let bit = 0; bit < MATCHERS.length; bit++) if (MATCHERS[bit]!.test(word)) set |= 1 << bit;
  return set;
}
