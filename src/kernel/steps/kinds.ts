import type { StepKinds } from "../paths/step-kind.js";
import { call } from "./call.js";
import { each } from "./each.js";
import { parallel } from "./parallel.js";
import { repeat } from "./repeat.js";
import { review } from "./review.js";
import { send } from "./send.js";
import { sleep } from "./sleep.js";
import { task } from "./task.js";
import { until } from "./until.js";
import { wait } from "./wait.js";

export const STEP_KINDS: StepKinds = {
  task,
  wait,
  until,
  review,
  send,
  sleep,
  branches: parallel,
  items: each,
  call,
  loop: repeat,
};
