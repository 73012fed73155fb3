// What an agent may do with a piece of a page. The lower grant wins, so one fooled decision cannot raise it.

export const CAPABILITIES = ['none', 'read', 'act'] as const;
export type Capability = (typeof CAPABILITIES)[number];

export function lower(a: Capability, b: Capability): Capability {
  return CAPABILITIES.indexOf(a) <= CAPABILITIES.indexOf(b) ? a : b;
}
