// Well-known sites whose main content is written by others. Names are given without their public suffix.

export const PLATFORMS = {
  community:
    'reddit quora stackoverflow stackexchange superuser serverfault askubuntu mathoverflow ycombinator lobste slashdot twitter x facebook instagram threads tiktok pinterest youtube vimeo twitch vk ok weibo zhihu douban tieba v2ex bilibili 5ch 4chan dcinside pikabu gutefrage mumsnet lemmy mastodon bsky nextdoor imgur flickr deviantart goodreads letterboxd tripadvisor yelp trustpilot glassdoor g2 capterra tabelog dianping metafilter proboards tapatalk',
  hosting:
    'medium substack dev hashnode linkedin lesswrong royalroad archiveofourown fanfiction hackernoon habr qiita zenn note csdn jianshu juejin velog brunch wattpad scribd slideshare issuu academia researchgate ssrn arxiv github gitlab bitbucket sourceforge codeberg npmjs pypi crates rubygems packagist huggingface kaggle producthunt itch steamcommunity instructables hackster thingiverse cookpad chefkoch kickstarter indiegogo gofundme patreon change eventbrite meetup udemy skillshare behance dribbble soundcloud bandcamp prnewswire businesswire globenewswire presseportal openpr',
  marketplace:
    'amazon ebay etsy aliexpress alibaba taobao tmall temu wish rakuten mercari coupang gmarket shopee lazada flipkart mercadolibre mercadolivre olx allegro avito ozon wildberries craigslist gumtree kijiji kleinanzeigen willhaben leboncoin marktplaats subito wallapop milanuncios vinted poshmark depop discogs reverb redbubble gumroad fiverr upwork freelancer airbnb vrbo booking zillow realtor rightmove zoopla idealista immobilienscout24 autotrader autoscout24 indeed ziprecruiter monster stepstone wellfound weworkremotely remoteok taskrabbit thumbtack wyzant preply themeforest',
  wiki: 'wikipedia wiktionary wikivoyage wikibooks wikiquote wikisource wikimedia wikidata fandom wikia wikihow miraheze wikidot fextralife namu tvtropes',
} as const;

export const PLATFORM_KINDS = Object.keys(PLATFORMS);

const KIND_BY_NAME = new Map(
  Object.values(PLATFORMS).flatMap((names, kind) => names.split(' ').map((name) => [name, kind])),
);

/** An index into `PLATFORM_KINDS`, or -1. */
export function platformKind(site: string): number {
  // These suffixes hold a platform's own blog, or its members' own sites.
  const name = /\.blog$|^git(hub|lab)\.io$/.test(site) ? '' : site.split('.', 1)[0]!;
  return (
    KIND_BY_NAME.get(name) ??
    (/for(um|en)|foros?$|community|boards?$|talk$/.test(name) ? 0 : /wiki$/.test(name) ? 3 : -1)
  );
}
