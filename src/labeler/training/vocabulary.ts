// Learns a score for each name and word. A page votes once on each, so no long page decides.

import { forEachName } from '../cues/names.js';
import { readWords, WORDS } from '../cues/tokens.js';
import { pageSteps } from '../lineage.js';
import { scoresOf } from '../models/scores.js';
import type { Vocabulary } from '../models/weights.js';
import { isWhole, type LabelledPage } from './labelled-page.js';

const FEWEST_PAGES = 5;
const FEWEST_PAGES_FOR_A_WORD = 8;
// Scores are drawn toward the mean as if by this many further pages.
const PRIOR_PAGES = 5;

/** For each token and fold, the sums of the pages' votes for and against. */
class Votes {
  private readonly sums = new Map<number, number[]>();
  private readonly page = new Map<number, [number, number]>();

  constructor(private readonly folds: number) {}

  add(token: number, yes: number, no: number): void {
    const counts = this.page.get(token);
    if (!counts) this.page.set(token, [yes, no]);
    else [counts[0], counts[1]] = [counts[0] + yes, counts[1] + no];
  }

  /** `vote` turns one page's counts into its votes. */
  endPage(fold: number, vote: (yes: number, no: number) => [number, number]): void {
    for (const [token, counts] of this.page) {
      let sums = this.sums.get(token);
      if (!sums) this.sums.set(token, (sums = new Array(3 * this.folds).fill(0)));
      const [yes, no] = vote(...counts);
      sums[3 * fold]! += yes;
      sums[3 * fold + 1]! += no;
      sums[3 * fold + 2]!++;
    }
    this.page.clear();
  }

  logOdds(withoutFold: number | undefined, fewestPages: number): Map<number, number> {
    const kept: [number, number, number][] = [];
    for (const [token, sums] of this.sums) {
      const total = [0, 0, 0];
      for (let at = 0; at < sums.length; at++) if (Math.floor(at / 3) !== withoutFold) total[at % 3]! += sums[at]!;
      if (total[2]! >= fewestPages) kept.push([token, total[0]!, total[1]!]);
    }
    const [allYes, allNo] = kept.reduce(([a, b], [, yes, no]) => [a + yes, b + no], [1, 1]);
    const mean = allYes / (allYes + allNo);
    const score = (yes: number, no: number) => Math.log((yes / mean + PRIOR_PAGES) / (no / (1 - mean) + PRIOR_PAGES));
    return new Map(kept.map(([token, yes, no]) => [token, score(yes, no)]));
  }
}

const asShares = (yes: number, no: number): [number, number] => [yes / (yes + no), no / (yes + no)];

export class VocabularyLearner {
  private readonly whole: Votes;
  private readonly part: Votes;
  private readonly words: Votes;

  constructor(folds: number) {
    [this.whole, this.part, this.words] = [new Votes(folds), new Votes(folds), new Votes(folds)];
  }

  add(page: LabelledPage, fold: number): void {
    this.addNames(page, fold);
    this.addWords(page, fold);
  }

  private addNames(page: LabelledPage, fold: number): void {
    const { snapshot, theirs, ours } = page;
    pageSteps(snapshot).forEach((step, index) => {
      const chars = theirs[index]! + ours[index]!;
      const isSlot = !chars && page.origins[index] !== undefined;
      if (!chars && !isSlot) return;
      const whole = +(isSlot || isWhole(page, index));
      const part = isSlot ? 1 : theirs[index]! / chars;
      // Names inside a post's body also stand in articles; the larger element says more.
      const weight = Math.sqrt(chars + 1);
      forEachName(step, ({ tokens, tokenCount }) => {
        for (const token of tokens.subarray(0, tokenCount)) {
          this.whole.add(token, weight * whole, weight * (1 - whole));
          this.part.add(token, weight * part, weight * (1 - part));
        }
      });
    });
    this.whole.endPage(fold, asShares);
    this.part.endPage(fold, asShares);
  }

  private addWords({ snapshot, truth }: LabelledPage, fold: number): void {
    snapshot.texts.forEach(({ text }, position) => {
      const origin = truth.texts[position];
      if (origin !== 'user' && origin !== 'developer') return;
      for (const token of WORDS.subarray(0, readWords(text)))
        this.words.add(token, +(origin === 'user'), +(origin !== 'user'));
    });
    this.words.endPage(fold, (yes, no) => [Math.sqrt(yes), Math.sqrt(no)]);
  }

  vocabulary(withoutFold?: number): Vocabulary {
    return {
      names: scoresOf(this.whole.logOdds(withoutFold, FEWEST_PAGES), this.part.logOdds(withoutFold, FEWEST_PAGES)),
      words: scoresOf(this.words.logOdds(withoutFold, FEWEST_PAGES_FOR_A_WORD)),
    };
  }
}
