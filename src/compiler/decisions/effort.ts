export class TooComplex extends Error {
  override readonly name = "TooComplex";
}

/** A few seconds' work. Steps are counted, not time, so a table compiles everywhere or nowhere. */
const PROOF_STEPS = 400_000_000;

/** Whether boxes cover a space is co-NP-complete, so some tables must be given up on. */
export class Effort {
  #left: number;

  constructor(steps = PROOF_STEPS) {
    this.#left = steps;
  }

  spend(steps: number): void {
    this.#left -= steps;
    if (this.#left < 0) throw new TooComplex();
  }
}
