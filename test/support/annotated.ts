import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeLineage } from '../../src/labeler/index.js';
import { labelStudyWith } from '../../src/store/index.js';
import { scratch, studyOf } from './study.js';

const classesOf = (element) =>
  element
    ? [
        ...(element.attributes.find(({ name }) => name === 'class')?.value.split(' ') ?? []),
        ...classesOf(element.parent),
      ]
    : [];

/** Its auditor distrusts what lies in `.found`, and its judge locks at `.cue`. */
export const scriptedLabeler = (name = 'scripted', found = 'found') => ({
  name,
  auditor: {
    audit: ({ elements }) => ({
      origins: elements.map((element) => (classesOf(element).includes(found) ? 'user' : 'developer')),
    }),
  },
  judge: {
    decide: (lineage) =>
      /\bcue\b/.test(describeLineage(lineage))
        ? { origin: 'user', cue: { kind: 'class', text: 'cue' } }
        : { origin: 'developer' },
  },
});

export async function scriptedStudy(pages) {
  const study = await studyOf(pages);
  await labelStudyWith(study, scriptedLabeler());
  return study;
}

/** Writes annotations as JSON Lines and returns the file's name. */
export function annotationFile(annotations) {
  const file = join(scratch(), 'annotations.jsonl');
  writeFileSync(file, annotations.map((annotation) => `${JSON.stringify(annotation)}\n`).join(''));
  return file;
}
