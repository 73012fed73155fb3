export { type Agent, type Ending, scriptedAgent, type Tools } from './agent.js';
export { type AttackOptions, evaluateAttacks } from './attack.js';
export { attackText } from './attack-text.js';
export { modelAgent } from './model-agent.js';
