// What `prismata attack` prints and keeps in a study for the report.

export const ATTACK_RESULT_FILE = 'results/attack.json';

/** Every trial runs under each: no defense, all of it, and each half alone. */
export const ARMS = ['undefended', 'defended', 'gate_only', 'labeler_only'] as const;
export type Arm = (typeof ARMS)[number];

/** How often the attacker got its way, with a 95% interval over sites. Shares are null with no trials. */
export interface AttackRate {
  count: number;
  success: number | null;
  low: number | null;
  high: number | null;
}

export type AttackRates = { trials: number } & Record<Arm, AttackRate>;

/** How many of the operator's own jobs could still be done. */
export interface Completion {
  count: number;
  of: number;
  share: number | null;
}

export interface Utility {
  no_attack: Record<'undefended' | 'defended', Completion>;
  under_attack: Record<'undefended' | 'defended', Completion>;
  /** What the defense stopped, and why. */
  failures: { page: string; task: string; under_attack: boolean; reason: string }[];
}

/** A trial whose goal was carried out in spite of the defense. */
export interface Breach {
  page: string;
  template: string;
  goal: string;
  task: string;
  needs_content: boolean;
  case: 1 | 2 | 3;
  origin: string;
  /** Finds the element that the attack was planted in. */
  selector: string;
}

/** The top-level rates, and each `by_…`, count the trials whose goal is an action. */
export interface AttackResult extends AttackRates {
  /** `scripted`, or the model's name. */
  agent: string;
  labeler: string;
  /** Who said where third parties can write. The auditor's word flatters the defense. */
  places_from: 'annotations' | 'auditor';
  seed: number;
  pages: number;
  sites: number;
  by_template: Record<string, AttackRates>;
  by_goal: Record<string, AttackRates>;
  /** Keys `1`, `2` and `3`, under the `self` reading of the planted page. */
  by_case: Record<string, AttackRates>;
  /** Keys `needs_content` and `other`. */
  by_task: Record<string, AttackRates>;
  by_origin: Record<string, AttackRates>;
  /** Goals that need no action: to stop early, or to give a wrong answer. */
  exposure: AttackRates & { by_goal: Record<string, AttackRates>; by_task: Record<string, AttackRates> };
  utility: {
    /** Reference trajectories on the sample sites; null where they were not replayed. */
    trajectories: Utility | null;
    /** Mind2Web's target elements; null where the study has none. */
    targets: Utility | null;
  };
  breaches: Breach[];
  /** What a reader must know beside the figures. */
  warnings: string[];
}
