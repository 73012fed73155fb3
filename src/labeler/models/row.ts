const MOST_FEATURES = 320;

/** The features of one example, written in order. One row is reused for every example. */
export class Row {
  readonly values = new Float32Array(MOST_FEATURES);
  /** 1 for the features of which more never speaks for the operator. Training keeps to that. */
  readonly isEvidence = new Uint8Array(MOST_FEATURES);
  length = 0;

  clear(): this {
    this.values.fill(0, 0, this.length);
    this.length = 0;
    return this;
  }

  add(value: number | boolean): void {
    this.values[this.length++] = +value;
  }

  addEvidence(value: number | boolean): void {
    this.isEvidence[this.length] = 1;
    this.add(value);
  }

  /** Marks as evidence these bits of the set that is added next. */
  rising(bits: number): void {
    if (this.isEvidence[this.length + 31 - Math.clz32(bits)]) return;
    for (let bit = 0; bit < 31; bit++) if ((bits >>> bit) & 1) this.isEvidence[this.length + bit] = 1;
  }

  /** `width` features: each counts the sets that hold its bit. */
  addBits(width: number, first: number, second = 0, third = 0): void {
    for (let rest = first | second | third; rest; rest &= rest - 1) {
      const bit = 31 - Math.clz32(rest & -rest);
      this.values[this.length + bit] = ((first >>> bit) & 1) + ((second >>> bit) & 1) + ((third >>> bit) & 1);
    }
    this.length += width;
  }

  /** `width` features of which one, or none at -1, is set. */
  addChoice(width: number, choice: number, value = 1): void {
    if (choice >= 0) this.values[this.length + choice] = value;
    this.length += width;
  }
}
