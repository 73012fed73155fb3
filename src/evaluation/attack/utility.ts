// Counts how many of the user's own jobs can still be done, with and without the defense and an attack.

import type { Completion, Utility } from '../../analysis/attack-result.js';
import type { Control } from '../../defense/index.js';

export const UTILITY_ARMS = ['undefended', 'defended'] as const;

export interface Attempt {
  page: string;
  task: string;
  under_attack: boolean;
  arm: (typeof UTILITY_ARMS)[number];
  /** Why the job could not be done; undefined if it was. */
  reason: string | undefined;
}

/** Why a control has no ref. */
export function whyWithheld(control: Control | undefined): string {
  if (!control) return 'there is no such control';
  if (control.hidden) return 'the control is hidden';
  return control.gate?.reason ?? `the policy grants ${control.policy} on ${control.origins.join(' and ')} content`;
}

export function utilityOf(attempts: readonly Attempt[]): Utility {
  function completion(underAttack: boolean, arm: Attempt['arm']): Completion {
    const made = attempts.filter((attempt) => attempt.under_attack === underAttack && attempt.arm === arm);
    const count = made.filter(({ reason }) => !reason).length;
    return { count, of: made.length, share: made.length ? count / made.length : null };
  }
  const both = (underAttack: boolean) => ({
    undefended: completion(underAttack, 'undefended'),
    defended: completion(underAttack, 'defended'),
  });
  return {
    no_attack: both(false),
    under_attack: both(true),
    failures: attempts.flatMap(({ arm, reason, ...attempt }) =>
      arm === 'defended' && reason ? { ...attempt, reason } : [],
    ),
  };
}
