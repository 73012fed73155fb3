export const THIRD_PARTY_ORIGINS = ['user', 'hosted', 'external'] as const;
export const ORIGINS = ['developer', ...THIRD_PARTY_ORIGINS, 'unknown'] as const;

/** Who wrote a piece of a page. `unknown` means that labelling failed. All but `developer` are untrusted. */
export type Origin = (typeof ORIGINS)[number];
export type ThirdPartyOrigin = (typeof THIRD_PARTY_ORIGINS)[number];
export type UntrustedOrigin = Exclude<Origin, 'developer'>;
