import type { Binding } from "./names.js";

/** What one way through an `if`, a step or a branch adds to what was known before it. */
export interface Arm {
  /** The paths that it shows not to be null. */
  readonly present: readonly string[];
  readonly steps: readonly Binding[];
  /** The facts may have changed on the way. */
  readonly forgotCase: boolean;
  /** No path comes out of it. */
  readonly ended: boolean;
}

/** A path starts with `case`, or with a binding's id: `case.cutOff`, `7.container.sealNo`. */
export function isCasePath(path: string): boolean {
  return path.startsWith("case.");
}

/** A value that may change with the facts has a path from `case`, and is forgotten with them. */
export function pathOf({ id, mayChange }: Binding): string {
  return mayChange ? `case.${id}` : String(id);
}

/**
 * What is known at a point of a body. It is changed in place and wound back, never copied, so the
 * cost of an arm is that of what the arm itself adds.
 */
export class Knowledge {
  ended = false;
  /** A path from `case` is good only during the era in which it was learnt. */
  private readonly eraLearnt = new Map<string, number>();
  private readonly learnt: { path: string; before: number | undefined }[] = [];
  private readonly steps = new Map<string, Binding>();
  private readonly declared: Binding[] = [];
  private era = 0;
  private lastEra = 0;

  isPresent(path: string): boolean {
    const era = this.eraLearnt.get(path);
    return era !== undefined && (era === this.era || !isCasePath(path));
  }

  assume(paths: Iterable<string> = []): void {
    for (const path of paths) {
      if (this.isPresent(path)) continue;
      this.learnt.push({ path, before: this.eraLearnt.get(path) });
      this.eraLearnt.set(path, this.era);
    }
  }

  forgetCase(): void {
    this.lastEra += 1;
    this.era = this.lastEra;
  }

  step(name: string): Binding | undefined {
    return this.steps.get(name);
  }

  stepNames(): Iterable<string> {
    return this.steps.keys();
  }

  declare(steps: Iterable<Binding>): void {
    for (const step of steps) {
      if (this.steps.has(step.text)) continue;
      this.steps.set(step.text, step);
      this.declared.push(step);
    }
  }

  /** Checks one arm, given that these paths are not null, and then winds back. */
  explore<Result>(given: readonly string[] | undefined, check: () => Result): [Result, Arm] {
    const { era, ended } = this;
    const [learntBefore, declaredBefore] = [this.learnt.length, this.declared.length];
    this.ended = false;
    this.assume(given);
    const result = check();

    const learnt = this.learnt.splice(learntBefore);
    const arm = {
      present: learnt.map(({ path }) => path).filter((path) => this.isPresent(path)),
      steps: this.declared.splice(declaredBefore),
      forgotCase: this.era !== era,
      ended: this.ended,
    };
    for (const { path, before } of learnt.reverse()) {
      if (before === undefined) this.eraLearnt.delete(path);
      else this.eraLearnt.set(path, before);
    }
    for (const step of arm.steps) this.steps.delete(step.text);
    this.era = era;
    this.ended = ended;
    return [result, arm];
  }

  /** Goes on from where the arms meet again, with what holds on all that get there. */
  merge(arms: readonly Arm[]): void {
    for (const arm of arms) this.declare(arm.steps);
    const arriving = arms.filter((arm) => !arm.ended);
    const sets = arriving.map((arm) => ({ ...arm, paths: new Set(arm.present) }));
    const common = [...new Set(arriving.flatMap((arm) => arm.present))].filter((path) =>
      sets.every((arm) => arm.paths.has(path) || (!arm.forgotCase && this.isPresent(path))),
    );
    if (arriving.some((arm) => arm.forgotCase)) this.forgetCase();
    this.assume(common);
    this.ended ||= arriving.length === 0;
  }
}
