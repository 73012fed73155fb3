// Names that speak of third-party content and do not name it: `has-ads` is what stands around an ad, and
// `order-review` is nobody's opinion.

/** Whole words, in `kebab-case`, `snake_case` or `camelCase`. */
export function anyWord(list: string): string {
  const words = list.split(' ');
  const capitalised = words.map((word) => word[0]!.toUpperCase() + word.slice(1));
  return `(?:(?<![A-Za-z])(?:${words.join('|')})|${capitalised.join('|')})(?![a-z])`;
}

// In `page--with-rail__comment`, the part after `__` is a name of its own.
const DENIES_THE_REST = new RegExp(
  `${anyWord('has no non not with without allow enable disable mit ohne avec sans sin senza sem zonder')}(?!.*__[a-z]{4})`,
);
const DENIES_ALL = new RegExp(
  [
    `${anyWord('ad ads comments reviews')}[-_]*${anyWord('free enabled disabled supported blocker')}`,
    `${anyWord('order checkout cart payment application staff editor editorial expert peer')}[-_]*${anyWord('review')}`,
    `${anyWord('review')}[-_]*${anyWord('step order policy verdict')}`,
    `${anyWord('thread')}[-_]*${anyWord('size pitch length colou?r')}`,
    // Drupal's "promoted to the front page", and `adv` and `pub` as short for advanced and publication.
    `${anyWord('node is')}[-_]*${anyWord('promoted')}`,
    `${anyWord('adv')}[-_]*${anyWord('search filter filters options settings accordion tabs table list menu')}`,
    `${anyWord('pub')}[-_]*${anyWord('date time year title name info list text theme')}`,
  ].join('|'),
);

/** How much of a name, from its start, can be a cue. */
export function affirmedLength(name: string): number {
  return DENIES_ALL.test(name) ? 0 : (DENIES_THE_REST.exec(name)?.index ?? name.length);
}
