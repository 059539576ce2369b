/** Marks a turn whose value has not come: any value, `undefined` too, can be a task's. */
export const MISSING = /* @__PURE__ */ Symbol();

/** Takes values in any order and gives them out by turn, in memory that follows the widest gap. */
export class Ring {
  /** Its length is a power of two. */
  private cells: unknown[] = [MISSING];
  private next = 0;

  put(turn: number, value: unknown): void {
    // Doubled, each value is in its right cell and in one other, which is then cleared.
    while (turn - this.next >= this.cells.length) {
      const { length } = this.cells;
      const cells = (this.cells = this.cells.concat(this.cells));
      for (let ahead = length; ahead < cells.length; ahead++)
        cells[(this.next + ahead) & (cells.length - 1)] = MISSING;
    }
    this.cells[turn & (this.cells.length - 1)] = value;
  }

  /** The value whose turn it is, or `MISSING`. */
  shift(): unknown {
    const at = this.next & (this.cells.length - 1);
    const value = this.cells[at];
    if (value !== MISSING) {
      this.cells[at] = MISSING;
      this.next++;
    }
    return value;
  }
}
