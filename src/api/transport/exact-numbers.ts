import type { FastifyInstance } from "fastify";
import { quoteLongNumbers } from "../../values/exact-json.js";
import type { Limits } from "../../values/limits.js";
import { requireSmallUnlessLoading } from "./body-limits.js";

/** Keeps the long numbers in a request's variables from being rounded, in a POST or a GET. */
export function readNumbersExactly(app: FastifyInstance, limits: Limits): void {
  // Such names as `__proto__` are a user's to choose: they stay own fields, and a type judges them.
  const parse = app.getDefaultJsonParser("ignore", "ignore");
  app.addContentTypeParser<string>(
    "application/json",
    { parseAs: "string" },
    (request, body, done) => {
      requireSmallUnlessLoading(request, body, limits);
      return parse(request, quoteLongNumbers(body), done);
    },
  );

  app.addHook("preHandler", (request, _reply, done) => {
    const { variables } = request.query as { variables?: unknown };
    if (request.method === "GET" && typeof variables === "string") {
      // Apollo reads the URL itself.
      const url = new URL(request.url, "http://localhost");
      url.searchParams.set("variables", quoteLongNumbers(variables));
      request.raw.url = url.pathname + url.search;
    }
    done();
  });
}
