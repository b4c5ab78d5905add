import { context, propagation, SpanStatusCode, trace } from "@opentelemetry/api";
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-node";
import { expect } from "chai";
import { until } from "../support/until.js";
import { HANDLERS, useInstallation } from "./installation.js";

describe("traces", () => {
  const site = useInstallation();
  afterEach(() => [trace, context, propagation].forEach((api) => api.disable()));

  function record() {
    const exporter = new InMemorySpanExporter();
    new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
    const spans = () => exporter.getFinishedSpans();
    const nameOf = (id) => spans().find((span) => span.spanContext().spanId === id)?.name;
    const family = () =>
      spans().map((it) => `${nameOf(it.parentSpanContext?.spanId)} > ${it.name}`);
    return { spans, family };
  }

  it("go from a publish through its tasks on another node, and into their handlers", async () => {
    const { spans, family } = record();
    const api = await site.node();
    await trace.getTracer("test").startActiveSpan("request", async (span) => {
      await api.publish("Run", { id: "A" });
      span.end();
    });
    const Work = ({ n }, task) => {
      if (task.attempt === 1) throw new Error("account 4711");
      trace.getTracer("test").startSpan("query").end();
      return n;
    };
    await site.node({ handlers: { ...HANDLERS, Work } });
    await site.completed();
    expect(family()).to.have.members([
      "undefined > request",
      "request > publish Run",
      "publish Run > task Work",
      "publish Run > task Work",
      "task Work > query",
      "publish Run > task Finish",
    ]);
    const { status, attributes } = spans().find(({ name }) => name === "task Work");
    expect(status).to.deep.equal({ code: SpanStatusCode.ERROR, message: "FAILED" });
    expect(attributes).to.deep.include({ "waybill.tenant": "acme", "waybill.case.key": ["A"] });
  });

  it("follow a rule's publish to another case", async () => {
    const { family } = record();
    const node = await site.node({ handlers: HANDLERS });
    await node.publish("Forward", { id: "A", to: "B", count: 1 });
    await until(() => family().includes("publish Forward > publish Note"));
  });

  it("store nothing when no SDK is registered", async () => {
    const node = await site.node({ handlers: HANDLERS });
    await node.publish("Run", { id: "A" });
    await site.completed();
    expect(await site.count("waybill.tasks")).to.equal(2);
    expect(await site.count("waybill.tasks where detail::text like '%trace%'")).to.equal(0);
  });
});
