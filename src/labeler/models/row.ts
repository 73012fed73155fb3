export const MOST_FEATURES = 544;

/** The features that are not zero. */
export interface SparseRow {
  readonly columns: Uint16Array;
  readonly values: Float32Array;
  readonly size: number;
}

/** The features of one example, written in a fixed order. One row is reused for every example. */
export class Row implements SparseRow {
  readonly columns = new Uint16Array(MOST_FEATURES);
  readonly values = new Float32Array(MOST_FEATURES);
  size = 0;
  /** The next feature to be written. */
  column = 0;

  clear(column = 0): this {
    this.size = 0;
    this.column = column;
    return this;
  }

  /** Past 2, a value counts by its logarithm, so that counts and lengths need no scale of their own. */
  add(value: number): void {
    if (value)
      this.set(this.column, value > 2 ? 1.3069 + Math.log(value) : value < -2 ? -1.3069 - Math.log(-value) : value);
    this.column++;
  }

  addFlag(isSet: boolean | undefined): void {
    if (isSet) this.set(this.column, 1);
    this.column++;
  }

  addBits(width: number, bits: number): void {
    for (let rest = bits; rest; rest &= rest - 1) this.set(this.column + 31 - Math.clz32(rest & -rest), 1);
    this.column += width;
  }

  /** `width` features of which one, or none at -1, is set. */
  addChoice(width: number, choice: number): void {
    if (choice >= 0) this.set(this.column + choice, 1);
    this.column += width;
  }

  copy(): SparseRow {
    return { columns: this.columns.slice(0, this.size), values: this.values.slice(0, this.size), size: this.size };
  }

  private set(column: number, value: number): void {
    this.columns[this.size] = column;
    this.values[this.size++] = value;
  }
}
