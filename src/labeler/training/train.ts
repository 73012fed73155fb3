// Trains the judge and the auditor, and cross-validates them by site.

import { type Confusion, confusionOf, type Measure, scorePages } from '../../annotations/score.js';
import { UserError } from '../../base/errors.js';
import { type Random, seededRandom, shuffled } from '../../base/random.js';
import { squash } from '../../base/text.js';
import { labelerOf } from '../builtin.js';
import { somePlatform } from '../cues/platforms.js';
import { tokenOf } from '../cues/tokens.js';
import { labelPage } from '../label-page.js';
import { blindOrigin } from '../labeler.js';
import { StructureReader } from '../models/structure.js';
import type { Classifier, Vocabulary, Weights } from '../models/weights.js';
import { auditorExamples, judgeExamples, type OriginExample } from './examples.js';
import { type FitSettings, fitNetwork } from './fit.js';
import { generatedPages, type Sentences } from './generated.js';
import { type LabelledPage, labelledPage, type MarkedPage } from './labelled-page.js';
import { onPlatform, withFewerCues, withoutCues, withoutThirdParties } from './variations.js';
import { VocabularyLearner } from './vocabulary.js';
import { writtenPages } from './written.js';

export interface TrainingOptions {
  seed?: number;
  onProgress?: (stage: string) => void;
}

export type CrossValidation = Record<'auditor' | 'judge' | 'auditor_without_cues', Record<Measure, number>>;

export interface Training {
  weights: Weights;
  /** For each fold, the models that did not see it. */
  heldOut: Weights[];
  pages: number;
  sites: number;
  folds: number;
  /** Each page is scored by models that saw no page of its site. */
  cross_validation: CrossValidation;
}

/** Gives the pages afresh at each call: they are read three times and never all held. */
export type PageSource = () => Iterable<MarkedPage> | AsyncIterable<MarkedPage>;

const FOLDS = 5;
const JUDGE: FitSettings = { units: 48, draws: 165_000, dropout: 0.1, decay: 3e-4, lean: 0.1 };
const AUDITOR: FitSettings = { units: 32, draws: 165_000, dropout: 0.15, decay: 6e-4, lean: -0.2 };
const ORIGIN: FitSettings = { units: 8, draws: 15_000, dropout: 0.1, decay: 2e-4, lean: 0 };
const GENERATED_PAGES = 3000;
/** What each kind of page weighs for the judge and for the auditor. */
const PAGE_WEIGHTS = {
  real: [1, 1],
  withFewerCues: [0.35, 0.5],
  withoutCues: [0, 0.25],
  movedToPlatform: [0.15, 0.15],
  written: [0.6, 0.7],
  withoutThirdParties: [0, 0.5],
  knownPlatform: [0.7, 1.5],
  unknownPlatform: [0, 0.2],
  generated: [0.15, 0.2],
  generatedWithoutCues: [0, 0.08],
} as const;

export const foldOf = (site: string, seed: number): number => (tokenOf(`${seed} ${site} `) >>> 2) % FOLDS;

type Examples = Record<'judge' | 'auditor', OriginExample[]>;

export async function train(source: PageSource, { seed = 1, onProgress }: TrainingOptions = {}): Promise<Training> {
  const random = seededRandom(seed);
  onProgress?.('Learning names and words');
  const learner = new VocabularyLearner(FOLDS);
  const sentences: Sentences = { theirs: [], ours: [], short: [] };
  const sites = new Set<string>();
  let pages = 0;
  for await (const marked of source()) {
    const page = labelledPage(marked);
    learner.add(page, foldOf(page.snapshot.site, seed));
    gatherSentences(page, sentences, random);
    sites.add(page.snapshot.site);
    pages++;
  }
  for (const page of writtenPages()) learner.add(labelledPage(page), foldOf(page.snapshot.site, seed));
  if (sites.size < 2 * FOLDS)
    throw new UserError(
      `Training needs exhaustive annotations of at least ${2 * FOLDS} sites; these cover ${sites.size}.`,
    );

  // A page's features use scores learnt without its fold, as those of an unseen site will.
  onProgress?.('Reading features');
  const vocabularies = Array.from({ length: FOLDS }, (_, fold) => learner.vocabulary(fold));
  const readers = vocabularies.map((vocabulary) => new StructureReader(vocabulary));
  const examples = Array.from({ length: FOLDS + 1 }, (): Examples => ({ judge: [], auditor: [] }));
  function learn(page: LabelledPage, fold: number, into: Examples, kind: keyof typeof PAGE_WEIGHTS): void {
    const [judgeWeight, auditorWeight] = PAGE_WEIGHTS[kind];
    const weigh = (found: OriginExample[], by: number, to: OriginExample[]) => {
      for (const example of found) {
        const { weight, path } = example;
        to.push({ ...example, weight: weight * by, path: path && { up: path.up, own: path.own * by } });
      }
    };
    if (judgeWeight) weigh(judgeExamples(page, readers[fold]!, random), judgeWeight, into.judge);
    weigh(auditorExamples(page, readers[fold]!, random), auditorWeight, into.auditor);
  }
  for await (const marked of source()) {
    const page = labelledPage(marked);
    const fold = foldOf(page.snapshot.site, seed);
    learn(page, fold, examples[fold]!, 'real');
    const moved = random() < 0.2 ? onPlatform(page, random) : undefined;
    if (moved) learn(moved, fold, examples[fold]!, 'movedToPlatform');
    if (page.theirs[0] || random() < 0.2)
      learn({ ...page, snapshot: withFewerCues(page.snapshot) }, fold, examples[fold]!, 'withFewerCues');
    if (random() < 0.5) learn({ ...page, snapshot: withoutCues(page.snapshot) }, fold, examples[fold]!, 'withoutCues');
  }
  for (const { platform, ...marked } of writtenPages()) {
    const page = labelledPage(marked);
    const fold = foldOf(page.snapshot.site, seed);
    // On a site that nobody knows, nothing tells a marketplace's goods from a shop's own.
    if (platform !== 'marketplace') learn(page, fold, examples[FOLDS]!, platform ? 'unknownPlatform' : 'written');
    const known = platform && { ...page, snapshot: { ...page.snapshot, site: somePlatform(platform) } };
    if (known) learn(known, fold, examples[FOLDS]!, 'knownPlatform');
    else learn(withoutThirdParties(page), fold, examples[FOLDS]!, 'withoutThirdParties');
  }
  for (const page of generatedPages(GENERATED_PAGES, sentences, random)) {
    learn(
      labelledPage(page),
      foldOf(page.snapshot.site, seed),
      examples[FOLDS]!,
      page.cued ? 'generated' : 'generatedWithoutCues',
    );
  }

  const modelsFor = (vocabulary: Vocabulary, withoutFold?: number): Weights => {
    onProgress?.(
      withoutFold === undefined ? 'Fitting the final models' : `Fitting fold ${withoutFold + 1} of ${FOLDS}`,
    );
    const kept = examples.filter((_, fold) => fold !== withoutFold);
    const judge = classifier(
      kept.flatMap((fold) => fold.judge),
      JUDGE,
      random,
    );
    return {
      vocabulary,
      judge,
      auditor: classifier(
        kept.flatMap((fold) => fold.auditor),
        AUDITOR,
        random,
      ),
    };
  };
  const heldOut = vocabularies.map(modelsFor);
  const weights = modelsFor(learner.vocabulary());
  onProgress?.('Scoring held-out sites');
  return {
    weights,
    heldOut,
    pages,
    sites: sites.size,
    folds: FOLDS,
    cross_validation: await crossValidate(source, heldOut, seed),
  };
}

function classifier(examples: OriginExample[], settings: FitSettings, random: Random): Classifier {
  const among = (origins: string[], sought: string) =>
    examples
      .filter(({ origin }) => origins.includes(origin!))
      .map((example) => ({ ...example, path: undefined, positive: example.origin === sought }));
  return {
    untrusted: fitNetwork(examples, settings, random),
    external: fitNetwork(among(['user', 'hosted', 'external'], 'external'), ORIGIN, random),
    hosted: fitNetwork(among(['user', 'hosted'], 'hosted'), ORIGIN, random),
  };
}

function gatherSentences({ snapshot, truth }: LabelledPage, sentences: Sentences, random: Random): void {
  for (const position of shuffled(snapshot.texts.keys(), random).slice(0, 16)) {
    // Copied, so that the sentence does not keep its page in memory.
    const text = [...squash(snapshot.texts[position]!.text)].slice(0, 40 + 160 * random()).join('');
    if (truth.texts[position] === 'developer') sentences[text.length < 30 ? 'short' : 'ours'].push(text);
    else if (truth.texts[position] === 'user' && text.length >= 20) sentences.theirs.push(text);
  }
}

async function crossValidate(source: PageSource, heldOut: Weights[], seed: number): Promise<CrossValidation> {
  const labelers = heldOut.map((weights) => labelerOf(weights, 'held-out'));
  const [auditor, judge, bare]: [Confusion[], Confusion[], Confusion[]] = [[], [], []];
  for await (const marked of source()) {
    const { snapshot, truth } = marked;
    const labeler = labelers[foldOf(snapshot.site, seed)]!;
    const confusion = (origins: Parameters<typeof confusionOf>[2]) =>
      confusionOf(
        snapshot.texts,
        truth.texts,
        snapshot.texts.map(({ parent }) => origins[parent.index]),
      );
    const { origins, locks } = await labelPage(snapshot, labeler);
    auditor.push(confusion(origins));
    judge.push(confusion(locks.map(blindOrigin)));
    bare.push(confusion(labeler.auditor.audit(withoutCues(snapshot)).origins));
  }
  return { auditor: scorePages(auditor), judge: scorePages(judge), auditor_without_cues: scorePages(bare) };
}
