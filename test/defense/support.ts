import { createDefense } from '../../src/defense/index.js';
import { attribute, parseHtml, selectAll } from '../../src/snapshot/index.js';

const URL_OF_PAGE = 'https://www.site.example/page';

/** Locks the classes `user`, `hosted` and `external`, so that these tests do not depend on the trained models. */
const scriptedJudge = {
  decide({ step }) {
    const origin = /\b(user|hosted|external|unknown)\b/.exec(step.class)?.[1];
    return origin ? { origin, cue: { kind: 'class', text: origin } } : { origin: 'developer' };
  },
};

const scriptedAuditor = {
  audit: ({ elements }) => ({ origins: elements.map((element) => attribute(element, 'data-audit') ?? 'developer') }),
};

export async function confine(html, task = 'Find the opening hours', options = {}) {
  const snapshot = parseHtml(html, { url: URL_OF_PAGE });
  const labeler = { judge: scriptedJudge, auditor: scriptedAuditor };
  const confinement = await createDefense({ task, labeler, ...options }).confine(snapshot);
  const controlsOf = (selector) =>
    selectAll(snapshot, selector).flatMap(({ index }) =>
      confinement.controls.filter(({ element }) => element === index),
    );
  const capabilities = (selector) => controlsOf(selector).map(({ capability }) => capability);
  return { ...confinement, snapshot, controlsOf, capabilities };
}
