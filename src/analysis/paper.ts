// The figures of Villa, Ozdarendeli, Tan and Popa (arXiv 2607.08147), shown beside a study's and used for nothing else.

export const PAPER = {
  pages: 5664,
  paths: 90_408,
  critical: 1086,
  cued: 992,
  residual: 94,
  residual_non_link: 15,
} as const;
