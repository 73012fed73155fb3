/** One page to crawl. */
export interface Seed {
  /** An absolute http(s) URL with no fragment. */
  url: string;
  /** The list gave a bare domain, so the scheme is a guess. */
  bare?: boolean;
  rank?: number;
  category?: string;
}
