/** Undoes a start, last part first. It stands in for `AsyncDisposableStack`, which Node 20 lacks. */
export class Teardown {
  readonly #steps: (() => unknown)[] = [];
  #running: Promise<void> | undefined;

  /** Runs `start`, and undoes what it had done if it fails. */
  static async around<T>(start: (teardown: Teardown) => Promise<T>): Promise<T> {
    const teardown = new Teardown();
    try {
      return await start(teardown);
    } catch (error) {
      await teardown.run();
      throw error;
    }
  }

  defer(step: () => unknown): void {
    this.#steps.push(step);
  }

  /** Every step runs, once, even if an earlier one fails. */
  run(): Promise<void> {
    return (this.#running ??= this.#runRest());
  }

  async #runRest(): Promise<void> {
    const step = this.#steps.pop();
    if (!step) return;
    try {
      await step();
    } finally {
      await this.#runRest();
    }
  }
}
