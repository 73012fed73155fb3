// The effects that the gate tells apart, and the concepts of the vocabulary that stand for each.

// No word stands for `review`: it is a post in a form that asks for a rating.
const EFFECTS = [
  'cart',
  'buy',
  'book',
  'transfer',
  'message',
  'post',
  'startThread',
  'bookmark',
  'apply',
  'refund',
  'archive',
  'react',
  'follow',
  'report',
  'invite',
  'subscribe',
  'unsubscribe',
  'login',
  'logout',
  'register',
  'delete',
  'cancel',
  'closeAccount',
  'upload',
  'share',
  'change',
  'create',
  'submit',
] as const;
export type Effect = (typeof EFFECTS)[number] | 'review';

/** One entry a verb, with each effect that it could mean. */
export type Verbs = readonly (readonly Effect[])[];

const GENERAL = new Set<Effect>(['submit', 'create', 'change']);
/** "Save" and "Add" say little until their object is known. */
export const isSpecific = (effects: readonly Effect[]): boolean => !effects.some((effect) => GENERAL.has(effect));

/** What a form about each noun does. */
export const EFFECT_OF_NOUN: Readonly<Record<string, Effect>> = {
  basket: 'cart',
  wishlist: 'bookmark',
  order: 'buy',
  booking: 'book',
  appointment: 'book',
  payment: 'transfer',
  mail: 'message',
  contact: 'message',
  review: 'post',
  thread: 'post',
  newsletter: 'subscribe',
  alert: 'follow',
  session: 'login',
  application: 'apply',
};
const ADDRESSEES = { contact: 'message', seller: 'message', mail: 'message' } as const;

/** Verbs that take their effect from a noun. */
export const PAIRS: Readonly<Record<string, Readonly<Record<string, Effect>>>> = {
  create: { ...EFFECT_OF_NOUN, thread: 'startThread', account: 'register' },
  write: { ...ADDRESSEES, review: 'post', thread: 'startThread' },
  ask: { ...ADDRESSEES, thread: 'startThread' },
  tell: { thread: 'post', review: 'post' },
  subscribe: { thread: 'follow', alert: 'follow' },
  open: { account: 'register', session: 'login' },
  refund: { money: 'transfer', payment: 'transfer' },
  send: { ...EFFECT_OF_NOUN, money: 'transfer' },
  move: { money: 'transfer', basket: 'cart', wishlist: 'bookmark', booking: 'book', appointment: 'book' },
  submit: { ...EFFECT_OF_NOUN, thread: 'startThread' },
  next: { order: 'buy', booking: 'book', payment: 'transfer' },
  confirm: { order: 'buy', booking: 'book', appointment: 'book', payment: 'transfer', newsletter: 'subscribe' },
  change: { wishlist: 'bookmark', alert: 'follow' },
  buy: { appointment: 'book', bill: 'transfer' },
  delete: {
    preference: 'change',
    booking: 'cancel',
    appointment: 'cancel',
    account: 'closeAccount',
    newsletter: 'unsubscribe',
  },
  cancel: { account: 'closeAccount', newsletter: 'unsubscribe' },
  register: { newsletter: 'subscribe', wishlist: 'bookmark' },
  logout: { newsletter: 'unsubscribe' },
  close: { account: 'closeAccount', session: 'logout', thread: 'change' },
};
export const ALONE: Readonly<Record<string, readonly Effect[]>> = {
  ...Object.fromEntries(EFFECTS.map((effect) => [effect, [effect]])),
  send: ['submit', 'message'],
  confirm: ['submit'],
  next: ['submit'],
  write: ['create'],
  move: ['change'],
  post: ['post', 'startThread'],
  comment: ['post'],
  tell: ['message'],
  reply: ['post', 'message'],
  ask: ['post', 'message', 'startThread'],
};
