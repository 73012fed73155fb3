export { CAPABILITIES, type Capability, lower } from './capability.js';
export type { ControlPath } from './control-path.js';
export { type Control, isControl } from './controls.js';
export {
  type Confinement,
  type ConfineOptions,
  createDefense,
  type Defense,
  type DefenseOptions,
  type Layers,
} from './defense.js';
export { explain } from './explain.js';
export { builtinGate, type Gate, type GateDecision } from './gate.js';
export { type Guard, type GuardedObservation, type GuardOptions, guardPage } from './guard/guard.js';
export { Refusal, type RefusalReason } from './guard/refusal.js';
export type { Decision } from './guard/turns.js';
export { modelGate, modelPolicy } from './model.js';
export type { Permission } from './navigation.js';
export { inert } from './observation.js';
export { builtinPolicy, type Grants, type Policy } from './policy.js';
export type { Region } from './regions.js';
export { readTask, type Task } from './task.js';
