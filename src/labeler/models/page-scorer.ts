// The auditor's network on one page. The features of the page, and of each lineage, go through it only once.

import type { ContentFeatures } from './content.js';
import { addRow, logOdds, type Network, sigmoid } from './network.js';
import type { Piece } from './pieces.js';
import { Row } from './row.js';

export class PageScorer {
  private readonly row = new Row();
  /** The units' sums for the page, then for each group. */
  private sums = new Float64Array();
  private used = 0;
  private groupColumn = 0;
  private ownColumn = 0;

  constructor(private readonly network: Network) {}

  begin(features: ContentFeatures, mostGroups: number): void {
    const { row, network } = this;
    if (this.sums.length < (mostGroups + 1) * network.units)
      this.sums = new Float64Array(2 * (mostGroups + 1) * network.units);
    features.addPage(row.clear());
    addRow(network, row, this.sums.fill(0, 0, network.units), 0);
    this.groupColumn = row.column;
    this.used = network.units;
  }

  risk(features: ContentFeatures, piece: Piece): number {
    const { row, network, sums } = this;
    const { group } = piece;
    if (!group.sumsAt) {
      features.addGroup(row.clear(this.groupColumn), piece);
      this.ownColumn = row.column;
      group.sumsAt = this.used;
      for (let unit = 0; unit < network.units; unit++) sums[this.used++] = sums[unit]!;
      addRow(network, row, sums, group.sumsAt);
    }
    features.addOwn(row.clear(this.ownColumn), piece);
    return sigmoid(logOdds(network, row, sums, group.sumsAt));
  }
}
