// A booking as one workflow, which takes its messages in order and keeps its state in variables.
import { DBOS } from "@dbos-inc/dbos-sdk";
import * as steps from "./steps.js";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const ZONE_MS = 7 * HOUR_MS;
const FREE_DAYS = 5;
const DEMURRAGE_USD = 45;
/** LISTEN wakes the workflow, so the poll is only a fallback. */
const POLL_MS = 60_000;

interface Timer {
  at: number;
  fire(): Promise<unknown>;
}

const localTime = (ms: number) => new Date(ms + ZONE_MS).toISOString();
const dayNumber = (instant: string) => Math.floor((Date.parse(instant) + ZONE_MS) / DAY_MS);

class Booking {
  readonly #facts;
  readonly #papers = new Set<string>();
  readonly #slots = new Map<string, string>();
  readonly #loadedOn = new Map<string, number>();
  /** The reminders that have run, each with its time, so that one which moves runs again. */
  readonly #reminded = new Set<string>();
  #holidays: string[] | undefined;
  #reviewOpenedAt: number | undefined;

  constructor(facts) {
    const unknown = { boxes: [], gateIns: [], freight: null, demurrage: null };
    this.#facts = { ...facts, ...unknown, urgent: false, carrier: "EXCO" };
  }

  get #isLive() {
    return this.#facts.freight === null || this.#facts.demurrage === null;
  }

  async run() {
    while (this.#isLive) {
      // The clock only sets the timeout, whose end DBOS records.
      const timeoutSeconds = Math.max(1, this.#nextTimer().at - Date.now()) / 1000;
      const options = { timeoutSeconds, pollingIntervalMs: POLL_MS };
      const received = await DBOS.recv<{ message: string; payload; at: number }>("in", options);
      const now = received?.at ?? this.#nextTimer().at;
      while (this.#nextTimer().at <= now) await this.#nextTimer().fire();
      if (received) await this.#take(received.message, received.payload);
      if (this.#reviewOpenedAt === undefined && this.#isReadyToBill()) {
        await steps.openReview(this.#facts, localTime(Date.parse(this.#facts.etd)).slice(0, 10));
        this.#reviewOpenedAt = now;
      }
    }
  }

  async #take(message: string, payload) {
    const { bookingNo, email } = this.#facts;
    switch (message) {
      case "Packed":
        return this.#pack(payload.boxes);
      case "VoyageMoved":
        return this.#set({ etd: payload.etd });
      case "Document":
        return void this.#papers.add(payload.kind);
      case "EquipmentEvent":
        return this.#track(payload);
      case "Approved":
        await this.#set({ freight: payload.freight });
        return steps.mail(email, `The freight of ${bookingNo} is USD ${payload.freight}.`);
      default:
        throw new Error(`There is no message ${message}`);
    }
  }

  #set(changes: object) {
    return steps.saveFacts(Object.assign(this.#facts, changes), changes, this.#isLive);
  }

  async #pack(boxes: { number: string }[]) {
    await this.#set({ boxes });
    for (const [container, slot] of this.#slots) {
      if (boxes.some(({ number }) => number === container)) continue;
      await steps.releaseSlot(slot);
      this.#slots.delete(container);
    }
    const fresh = boxes.filter(({ number }) => !this.#slots.has(number));
    await Promise.all(
      fresh.map(async ({ number }) => this.#slots.set(number, await steps.reserveSlot())),
    );
  }

  async #track({ container, equipmentEventTypeCode: code, eventDateTime: at }) {
    const { boxes, gateIns } = this.#facts;
    this.#holidays ??= await steps.readHolidays();
    if (code === "GTIN" && !this.#gateIn(container)) {
      await this.#set({ gateIns: [...gateIns, { container, at }] });
    }
    if (code !== "LOAD" || !this.#gateIn(container)) return;
    this.#loadedOn.set(container, dayNumber(at));
    if (!boxes.every(({ number }) => this.#loadedOn.has(number))) return;
    let charged = 0;
    for (const { number } of boxes) {
      const end = this.#loadedOn.get(number);
      for (let day = this.#firstChargedDay(number); day < end; day++) {
        if (this.#isWorkingDay(day)) charged++;
      }
    }
    await this.#set({ demurrage: String(charged * DEMURRAGE_USD) });
  }

  #gateIn(container: string) {
    return this.#facts.gateIns.find((known) => known.container === container);
  }

  #isWorkingDay(day: number) {
    const date = new Date(day * DAY_MS);
    return date.getUTCDay() % 6 !== 0 && !this.#holidays.includes(date.toISOString().slice(0, 10));
  }

  #firstChargedDay(container: string) {
    let day = dayNumber(this.#gateIn(container).at);
    for (let free = 0; free < FREE_DAYS; day++) if (this.#isWorkingDay(day)) free++;
    return day;
  }

  #areBoxesIn() {
    const { boxes } = this.#facts;
    return boxes.length > 0 && boxes.every(({ number }) => this.#gateIn(number));
  }

  #isReadyToBill() {
    return this.#papers.has("SI") && this.#papers.has("VGM") && this.#areBoxesIn();
  }

  /** The times are worked out from the facts each time, and so follow them. */
  #nextTimer(): Timer {
    const { bookingNo, email, boxes, freight } = this.#facts;
    const etd = Date.parse(this.#facts.etd);
    const timers: Timer[] = [];
    const failAt = (at: number, why: string) =>
      timers.push({ at, fire: () => Promise.reject(new Error(why)) });
    const remindAt = (at: number, name: string, run: () => Promise<unknown>) => {
      const key = `${name} ${at}`;
      if (this.#reminded.has(key)) return;
      timers.push({ at, fire: () => run().then(() => this.#reminded.add(key)) });
    };

    const paper = ["SI", "VGM"].find((kind) => !this.#papers.has(kind));
    if (paper) {
      const deadline = etd - (paper === "SI" ? 3 : 2) * DAY_MS;
      remindAt(deadline - DAY_MS, paper, () => {
        const [year, month, day, hour, minute] = localTime(deadline).split(/\D/);
        const latest = `${day}/${month}/${year} ${hour}:${minute}`;
        return steps.mail(email, `We need the ${paper} of ${bookingNo} by ${latest}.`);
      });
      failAt(deadline, "the papers missed the cut-off");
    }
    if (!this.#areBoxesIn()) failAt(etd - DAY_MS, "the containers missed the cut-off");
    if (this.#reviewOpenedAt !== undefined && freight === null) {
      failAt(this.#reviewOpenedAt + 7 * DAY_MS, "nobody checked the freight");
    }
    for (const { number } of boxes) {
      if (!this.#gateIn(number) || this.#loadedOn.has(number)) continue;
      remindAt(this.#firstChargedDay(number) * DAY_MS - ZONE_MS, number, () =>
        steps.alert(bookingNo, `${number} has used its free days in the terminal`),
      );
    }
    failAt(etd + 30 * DAY_MS, "the carrier has not loaded every container");
    return timers.reduce((first, timer) => (timer.at < first.at ? timer : first));
  }
}

export const booking = DBOS.registerWorkflow((facts) => new Booking(facts).run(), {
  name: "booking",
});
