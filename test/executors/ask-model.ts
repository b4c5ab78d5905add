import { startModelServer } from "../support/model-server.js";
import { runTask } from "./rig.js";

const KEY = "sk-very-secret";
export const GOOD = { sealNo: "s 1", confidence: "0.9", remark: null, tries: 1 };
export const BAD = { ...GOOD, confidence: "7" };
export const READING = { ...GOOD, sealNo: "S1" };

export let server;

/** Runs a skill whose model gives these replies. */
export async function ask(
  replies,
  { skill = "", profile = {}, config = {}, ...rest } = {},
  options = {},
) {
  await server?.close();
  server = await startModelServer(replies, { apiKey: KEY });
  const shape = {
    result: "Reading",
    more: `type Reading {
             sealNo: Code  confidence: Decimal  remark: Text?  tries: Int = 1
             ensure confidence <= 1 else "confidence is a fraction"
           }
           type Box { inner: [Box]  label: Text = "" }
           enum Terms { PREPAID, CREDIT }
           tool findSeal(containerNo: Code, hint: Text?) -> Code?
           tool wipe()`,
    skill: skill.includes("executor") ? skill : `executor ai ${skill}`,
    ...rest,
  };
  const models = {
    default: { baseUrl: server.baseUrl, model: "local", apiKeySecret: "llm", ...profile },
  };
  const ran = await runTask(shape, { models, ...config }, options);
  return { ...ran, bodies: server.requests.map(({ body }) => body) };
}

/** Sets the key for the calling suite, and closes each test's server. */
export function useModelServer() {
  beforeEach(() => {
    process.env.WAYBILL_SECRET__ACME__LLM = KEY;
  });

  afterEach(async () => {
    delete process.env.WAYBILL_SECRET__ACME__LLM;
    await server?.close();
    server = undefined;
  });
}
