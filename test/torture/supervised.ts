import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "../support/cli.js";

const STARTS = 30;
/** Twice what a drain is allowed. One that takes longer is killed, and complained of. */
const DRAIN_MS = 40_000;

/** One `waybill serve`, which is started again after each end, as a supervisor would. */
export class Supervised {
  /** Undefined from the moment that it is told to end until its successor is ready. */
  url: string | undefined;
  private server: Awaited<ReturnType<typeof startServer>> | undefined;
  private closed = false;

  constructor(
    private readonly words: string[],
    private readonly env: Record<string, string>,
    private readonly complain: (complaint: string) => void,
  ) {}

  /** What its handlers call it. */
  get name(): string {
    return `Process${this.server?.child.pid}`;
  }

  /** That of the process which is running. */
  get log(): string {
    return this.server?.stderr() ?? "";
  }

  /** It refuses to start while the database is away, so it is tried again. */
  async start(triesLeft = STARTS): Promise<void> {
    if (this.closed) return;
    const server = await startServer(this.words, { env: this.env }).catch((error) => {
      if (triesLeft === 1) throw error;
    });
    if (!server) return sleep(500).then(() => this.start(triesLeft - 1));
    this.server = server;
    this.url = server.url;
    server.child.once("close", (status) => {
      const errors = server.stderr().match(/^.*"level":"(error|fatal)".*$/gm) ?? [];
      for (const line of errors) this.complain(`A process logged ${line}`);
      if (this.server !== server) return;
      this.url = undefined;
      this.complain(`A process ended by itself with ${status}: ${server.stderr().slice(-2000)}`);
    });
    if (this.closed) await this.close();
  }

  signal(signal: "SIGSTOP" | "SIGCONT"): void {
    this.server?.child.kill(signal);
  }

  async stop(signal: "SIGTERM" | "SIGKILL"): Promise<void> {
    const { server } = this;
    this.server = this.url = undefined;
    if (!server) return;
    const overdue = setTimeout(() => server.child.kill("SIGKILL"), DRAIN_MS);
    const status = await server.stop(signal);
    clearTimeout(overdue);
    if (signal === "SIGTERM" && status !== 0) {
      const ending = status === null ? "had to be killed" : `ended with ${status}`;
      this.complain(`After SIGTERM a process ${ending}: ${server.stderr().slice(-2000)}`);
    }
  }

  close(): Promise<void> {
    this.closed = true;
    return this.stop("SIGKILL");
  }
}
