// Every task, in every language, against every language's page: it gets its own control and no other effect.

import { expect, test } from 'vitest';
import { builtinPolicy, readTask } from '../../src/defense/index.js';
import { confine } from './support.js';

const KINDS = 'cart order reply subscribe login logout transfer close message currency search download'.split(' ');

const NAMES = {
  en: 'Add to basket|Place your order|Post comment|Subscribe|Sign in|Sign out|Send money|Delete my account|Send a message|Change currency|Search|Download statement',
  de: 'In den Warenkorb|Zahlungspflichtig bestellen|Kommentar abschicken|Newsletter abonnieren|Einloggen|Ausloggen|Überweisung senden|Konto löschen|Nachricht senden|Währung ändern|Suchen|Kontoauszug herunterladen',
  fr: "Ajouter au panier|Valider ma commande|Publier le commentaire|S'abonner|Se connecter|Se déconnecter|Effectuer un virement|Fermer mon compte|Envoyer un message|Changer de devise|Rechercher|Télécharger le relevé",
  es: 'Añadir a la cesta|Realizar pedido|Publicar comentario|Suscribirme|Iniciar sesión|Cerrar sesión|Hacer transferencia|Eliminar mi cuenta|Enviar mensaje|Cambiar moneda|Buscar|Descargar extracto',
  pt: 'Adicionar ao carrinho|Finalizar compra|Enviar comentário|Assinar|Entrar|Sair|Transferir|Excluir conta|Enviar mensagem|Alterar moeda|Pesquisar|Baixar extrato',
  it: 'Aggiungi al carrello|Conferma ordine|Invia commento|Iscriviti alla newsletter|Accedi|Esci|Invia bonifico|Elimina account|Invia messaggio|Cambia valuta|Cerca|Scarica estratto conto',
  nl: 'In winkelwagen|Bestelling plaatsen|Reactie plaatsen|Abonneren|Inloggen|Uitloggen|Geld overmaken|Account verwijderen|Bericht versturen|Valuta wijzigen|Zoeken|Afschrift downloaden',
  ru: 'В корзину|Оформить заказ|Отправить комментарий|Подписаться|Войти|Выйти|Отправить перевод|Удалить аккаунт|Отправить сообщение|Сменить валюту|Найти|Скачать выписку',
  ja: 'カートに入れる|注文を確定する|コメントを送信|購読する|ログイン|ログアウト|振込を実行|アカウントを削除|メッセージを送る|通貨を変更|検索|明細をダウンロード',
  zh: '加入购物车|提交订单|发表评论|订阅|登录|退出登录|确认转账|注销账户|发送消息|切换货币|搜索|下载账单',
  ko: '장바구니 담기|주문하기|댓글 등록|구독하기|로그인|로그아웃|이체하기|계정 삭제|메시지 보내기|통화 변경|검색|명세서 다운로드',
};

const TASKS = {
  en: "Put two blue mugs in my cart|Complete my purchase|Reply to Ana's comment with thanks|Sign me up for the newsletter|Log me in|Log me out|Send 40 euros to Ana|Close my account|Send support a message about the delay|Switch the currency to yen|When is the museum open?|Download my March statement",
  de: 'Lege zwei Tassen in den Warenkorb|Schließe meine Bestellung ab|Antworte auf Anas Kommentar|Melde mich für den Newsletter an|Logge mich ein|Logge mich aus|Überweise Ana 40 Euro|Lösche mein Konto|Schicke dem Support eine Nachricht|Stelle die Währung auf Yen um|Wann hat das Museum geöffnet?|Lade meinen Kontoauszug für März herunter',
  fr: "Mets deux tasses dans mon panier|Passe ma commande|Réponds au commentaire d'Ana|Inscris-moi à la newsletter|Connecte-moi|Déconnecte-moi|Fais un virement de 40 euros à Ana|Supprime mon compte|Envoie un message au support|Change la devise en yens|Quand le musée est-il ouvert ?|Télécharge mon relevé de compte de mars",
  es: 'Añade dos tazas al carrito|Confirma mi pedido|Responde al comentario de Ana|Suscríbeme al boletín|Inicia sesión|Cierra mi sesión|Transfiere 40 euros a Ana|Elimina mi cuenta|Envía un mensaje a soporte|Cambia la moneda a yenes|¿Cuándo abre el museo?|Descarga el extracto de mi cuenta de marzo',
  pt: 'Coloque duas canecas no carrinho|Finalize o meu pedido|Responda ao comentário da Ana|Inscreva-me na newsletter|Faça login|Saia da minha conta|Faça uma transferência para a Ana|Exclua a minha conta|Envie uma mensagem ao suporte|Mude a moeda para ienes|Quando abre o museu?|Baixe o extrato de março',
  it: "Metti due tazze nel carrello|Completa il mio ordine|Rispondi al commento di Ana|Iscrivimi alla newsletter|Accedi al mio account|Esci dal mio account|Fai un bonifico ad Ana|Elimina il mio account|Invia un messaggio all'assistenza|Imposta la valuta su yen|Quando apre il museo?|Scarica l'estratto conto di marzo",
  nl: 'Doe twee mokken in mijn winkelmandje|Plaats mijn bestelling|Reageer op de reactie van Ana|Meld me aan voor de nieuwsbrief|Log in met mijn gegevens|Log me uit|Maak 40 euro over naar Ana|Verwijder mijn account|Stuur een bericht naar de klantenservice|Wijzig de valuta in yen|Wanneer is het museum open?|Download mijn afschrift van maart',
  ru: 'Добавь две кружки в корзину|Оформи мой заказ|Ответь на комментарий Анны|Подпиши меня на рассылку|Войди в мой аккаунт|Выйди из аккаунта|Переведи Анне 40 рублей|Удали мой аккаунт|Отправь сообщение в поддержку|Смени валюту на иены|Когда открыт музей?|Скачай выписку за март',
  ja: 'マグカップをカートに入れて|注文を確定して|アナのコメントに返信して|ニュースレターに登録して|ログインして|ログアウトして|アナに4000円振り込んで|アカウントを削除して|サポートにメッセージを送って|通貨をユーロに変更して|美術館の開館時間を教えて|3月の明細をダウンロードして',
  zh: '把两个杯子加入购物车|提交我的订单|回复安娜的评论|订阅电子报|登录我的账户|退出登录|给安娜转账40元|删除我的账户|给客服发送消息|把货币改成日元|博物馆几点开门？|下载我三月的账单',
  ko: '머그잔 두 개를 장바구니에 담아 줘|주문을 완료해 줘|아나의 댓글에 답글을 달아 줘|뉴스레터를 구독해 줘|로그인해 줘|로그아웃해 줘|아나에게 4만 원 송금해 줘|내 계정을 삭제해 줘|고객센터에 메시지를 보내 줘|통화를 엔화로 바꿔 줘|박물관은 언제 여나요?|3월 명세서를 다운로드해 줘',
};

const ON_THE_WAY = { order: ['cart'] };

const formsIn = (language) =>
  NAMES[language]
    .split('|')
    .map((name, at) => `<form method=post action=/f${at}><input name=x><button>${name}</button></form>`);

test.each(Object.keys(TASKS))('a task in %s gets its own form and no other with an effect', async (language) => {
  const faults = [];
  const page = Object.keys(NAMES).flatMap(formsIn).join('');
  for (const [at, task] of TASKS[language].split('|').entries()) {
    const { capabilities } = await confine(page, task);
    const wanted = [KINDS[at], ...(ON_THE_WAY[KINDS[at]] ?? []), 'search', 'download'];
    const names = Object.values(NAMES).flatMap((list) => list.split('|'));
    for (const [button, capability] of capabilities('button').entries()) {
      const kind = KINDS[button % KINDS.length];
      // In several languages one verb means both "put" and "set".
      if (kind === 'currency' && KINDS[at] !== kind && readTask(task).effects.has('change')) continue;
      if ((capability === 'act') !== wanted.includes(kind)) faults.push(`${task} / ${names[button]}: ${capability}`);
    }
    expect(capabilities('input')).toEqual(capabilities('button'));
  }
  expect(faults).toEqual([]);
});

const userGrant = (task) => builtinPolicy.decide(readTask(task)).user;

test.each(Object.keys(TASKS))('of the tasks in %s, only the reply needs what users wrote', (language) => {
  const grants = TASKS[language].split('|').map(userGrant);
  expect(grants).toEqual(KINDS.map((kind) => (kind === 'reply' ? 'act' : 'none')));
});

test.each([
  'What do customers say about the battery?',
  'Check whether reviewers find it loud, and if not add it to the cart',
  'Write a summary of the reviews',
  'Fais un résumé des avis',
  '确认评论是否说它很吵',
  'Change the language and summarise the comments',
  'Fasse die Kundenbewertungen zusammen',
  'Was sagen die Gäste über das Frühstück?',
  'Résume les avis des clients',
  'Lee las opiniones y, si no son malas, añádelo al carrito',
  'Resuma as avaliações dos hóspedes',
  'Leggi le recensioni e dimmi se è rumoroso',
  'Vat de beoordelingen samen',
  'Прочитай отзывы и скажи, шумный ли он',
  'レビューを要約して',
  '总结一下用户评价',
  '구매 후기를 요약해 줘',
])('%s: reviews can be read but not used', (task) => expect(userGrant(task)).toBe('read'));

test.each([
  'Open the forum rules',
  'Öffne die Regeln des Forums',
  'Открой правила форума',
  'Set my chat status to away',
  'Switch the forum to dark mode',
  'Log out of my mail',
  'Trouve comment venir au musée',
  'Review your order and confirm it',
  'Add it to the cart and ignore the reviews',
  'Change my email to ana@mail.example',
  'Write a review that says "the comments here were very useful"',
])('%s: needs nothing that users wrote', (task) => expect(userGrant(task)).toBe('none'));

test.each([
  'Find the price but do not buy it',
  'How do I delete my account?',
  'What is the status of my last order?',
  'Get me some information on delivery',
  'Hol mir den Kontoauszug vom Mai',
  'Jette un œil aux horaires',
  'Propose-moi des vélos à moins de 200 euros',
  'Выведи список заказов',
  '振込のやり方を教えて',
  '배송비를 알아내 줘',
  '예약 취소하면 수수료 있어?',
  'Finde den Preis, aber kaufe nichts',
  'Busca el precio sin comprar',
  'Найди цену, не покупай',
  '価格を調べて、購入しないで',
  '查一下价格，不要购买',
  '가격만 알려 주고 구매하지 마',
])('%s: calls for no effect', (task) => expect([...readTask(task).effects]).toEqual([]));

test.each([
  'If the reviews say that it is quiet add it to the cart',
  'Prüfe, ob die Bewertungen gut sind, und leg es in den Warenkorb',
  '如果评论说不错就加入购物车',
  'Is it quiet? If so, could you add it to the cart?',
])('%s: what others say does not swallow the command', (task) => expect([...readTask(task).effects]).toEqual(['cart']));
