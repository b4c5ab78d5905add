import { context, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import type { RunningAttempt } from "../executors/host.js";
import type { Command } from "../kernel/commands.js";
import type { Attempt } from "../kernel/outcome.js";
import { Refusal } from "../values/refusal.js";
import type { CaseRef } from "./case-ref.js";
import { messageIdOf } from "../kernel/messages/known-ids.js";

/*
 * The kernel hands a message's `trace` on to the tasks and messages that follow from it, so a trace
 * crosses processes and restarts. Only a span that an SDK records gives one. Spans hold no payload
 * and no error's text.
 */

/** Asked for each time: an SDK may be registered late, or through another copy of the API. */
function tracer() {
  return trace.getTracer("waybill");
}

/** Runs `submit` in a span, and gives it the trace to store. A relay brings its parent. */
export function tracePublish<Result>(
  caseRef: CaseRef,
  command: Command,
  submit: (trace: string | undefined) => Promise<Result>,
): Promise<Result> {
  const name = command.kind === "publish" ? `publish ${command.message}` : command.kind;
  const parent = command.trace ? contextOf(command.trace) : context.active();
  const span = tracer().startSpan(name, { kind: SpanKind.PRODUCER }, parent);
  if (!span.isRecording()) return submit(command.trace);
  span.setAttributes({ ...attributesOf(caseRef), "messaging.message.id": messageIdOf(command) });
  const { traceId, spanId } = span.spanContext();
  return submit(`${traceId}-${spanId}`)
    .catch((error: unknown) => {
      const message = error instanceof Refusal ? error.code : undefined;
      span.setStatus({ code: SpanStatusCode.ERROR, message });
      throw error;
    })
    .finally(() => span.end());
}

/** Starts an attempt in a span, which is then the parent of those that its handler makes. */
export function traceAttempt(
  caseRef: CaseRef,
  { task, skill, attempt }: Attempt,
  start: () => RunningAttempt,
): RunningAttempt {
  if (task.detail.trace === undefined) return start();
  const attributes = {
    ...attributesOf(caseRef),
    "waybill.workflow": task.detail.workflow,
    "waybill.step": task.step,
    "waybill.attempt": attempt,
  };
  const options = { kind: SpanKind.CONSUMER, attributes };
  const parent = contextOf(task.detail.trace);
  return tracer().startActiveSpan(`task ${skill.name}`, options, parent, (span) => {
    const running = start();
    void running.report.then(({ end: { state } }) => {
      if (state !== "SUCCEEDED") span.setStatus({ code: SpanStatusCode.ERROR, message: state });
      span.end();
    });
    return running;
  });
}

function contextOf(stored: string) {
  const [traceId = "", spanId = ""] = stored.split("-");
  return trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags: 1, isRemote: true });
}

function attributesOf({ tenant, address }: CaseRef) {
  return {
    "waybill.tenant": tenant,
    "waybill.case.type": address.type,
    "waybill.case.key": [...address.key],
  };
}
