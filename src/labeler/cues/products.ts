// Names that common forum, comment, review, wiki, embed and ad products give to third-party content and to nothing else.
// Numbers read `0`, as in a lineage.

import type { ThirdPartyOrigin } from '../../annotations/origin.js';
import { tokenOf } from './tokens.js';

/** Empty in the HTML; the product's script fills them. */
const MOUNTS =
  'disqus_thread fb-comments coral_thread commento remark0 isso-thread giscus utterances vuukle-comments hyvor-talk-comments data-spotim-module BVRRContainer yotpo-main-widget trustpilot-widget looxReviews';

const NAMES: Record<ThirdPartyOrigin, string[]> = {
  user: [
    MOUNTS,
    // phpBB, vBulletin, XenForo, Invision, MyBB, SMF, WoltLab
    'postbody postprofile topictitle post_message_0 postbit postbitlegacy js-post__content-text threadtitle thread_title_0',
    'message-userContent message-signature messageText ipsComment_content cPost_contentWrap cAuthorPane_author messageBody',
    // Discourse, bbPress, wpForo, Vanilla, Khoros, Flarum, NodeBB, Lemmy
    'cooked crawler-post fancy-title raw-topic-link bbp-reply-content bbp-topic-content bbp-topic-permalink wpforo-post',
    'userContent lia-message-body-content lia-message-subject CommentPost DiscussionListItem-title comment-node',
    // Stack Exchange, Reddit, Hacker News, GitHub, GitLab
    'js-post-body question-hyperlink comment-copy usertext-body shreddit-comment shreddit-post commtext titleline',
    'js-comment-body js-issue-title note-text',
    // WordPress, wpDiscuz, Blogger
    'commentlist wp-block-comment-template wp-block-latest-comments__comment recentcomments wpd-comment wc-comment',
    // Review apps
    'jdgm-rev jdgm-carousel-item yotpo-review spr-review stamped-review oke-review bv-content-item pr-review loox-review',
    // MediaWiki
    'mw-parser-output mw-content-text mw-page-title-main',
  ],
  hosted: ['pw-post-body-paragraph pw-post-title crayons-article__main x-item-title postingbody jobDescriptionText'],
  external: [
    'twitter-tweet twitter-timeline instagram-media tiktok-embed bluesky-embed mastodon-embed reddit-embed-bq text-post-media',
    'fb-post fb-video fb-page adsbygoogle amp-ad amp-embed OUTBRAIN trc_related_container carbonads td-a-rec wpcnt wordads-ad-wrapper',
    'adthrive-ad mv-ad-box ezoic-ad',
  ],
};

const ORIGIN_OF_NAME = new Map(
  Object.entries(NAMES).flatMap(([origin, lists]) =>
    lists.flatMap((names) => names.split(' ').map((name) => [tokenOf(name), origin as ThirdPartyOrigin])),
  ),
);
const MOUNT_NAMES = new Set(MOUNTS.split(' ').map(tokenOf));

export const productOrigin = (spelling: number): ThirdPartyOrigin | undefined => ORIGIN_OF_NAME.get(spelling);

// Names that convention gives to one entry. On other tags they are a count, a form's field or a token of code.
const ENTRY_NAMES = new Set(['comment', 'review', 'user-content', 'user-generated-content'].map(tokenOf));
const ENTRY_TAGS = new Set(['li', 'div', 'p', 'blockquote', 'dd']);

export const namesEntry = (tag: string, spelling: number): boolean => ENTRY_NAMES.has(spelling) && ENTRY_TAGS.has(tag);

export const isMount = (spelling: number): boolean => MOUNT_NAMES.has(spelling);
