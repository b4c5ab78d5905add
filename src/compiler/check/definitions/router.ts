import type { Route } from "../../../../grammar/syntax/definition.js";
import type { Router } from "../../../ir/definition.js";
import type { Block, Node } from "../../../ir/node.js";
import { limitName } from "../../../values/limits.js";
import type { CatalogueEntry } from "../catalogue.js";
import { checkCondition } from "../expressions/check-expression.js";
import { checkBlock } from "../statements/block.js";
import { Capabilities, type Staff } from "../statements/capabilities.js";
import { checkSkillCall } from "../statements/actions.js";
import { type Checker, createScope, type CheckScope } from "../scope.js";
import { BOOL, CODE, EVIDENCE, INSTANT, listOf, structOf, TEXT } from "../types.js";
import { uniqueByName } from "../unique.js";

const POST = structOf({
  text: TEXT,
  photos: listOf(EVIDENCE),
  files: listOf(EVIDENCE),
  fileNames: listOf(TEXT),
  subject: TEXT,
  sender: TEXT,
  thread: TEXT,
  at: INSTANT,
  submissionId: CODE,
  late: BOOL,
});

export function checkRouters(staff: Staff, checker: Checker): Router[] {
  const { catalogue, report } = checker;
  const routed = new Map<string, CatalogueEntry<"router">>();
  return catalogue.all("router").map((entry) => {
    const { channel } = entry.node;
    const first = routed.get(channel.text);
    if (catalogue.find(channel, "channel") && first) {
      const message = `${channel.text} already has a router, ${first.name}`;
      const hint = `move these rules there (${report.cite(first.node.span)})`;
      report.error("duplicate-router", channel.span, message, hint);
    }
    routed.set(channel.text, first ?? entry);
    return checkRouter(entry, staff, checker);
  });
}

function checkRouter(
  { name, node }: CatalogueEntry<"router">,
  staff: Staff,
  checker: Checker,
): Router {
  const { limits, report } = checker;
  const may = new Capabilities(node.owner, undefined, staff, checker);
  const scope = createScope(checker, { description: "a router" });
  scope.names.bindAs(node.post, POST);
  uniqueByName(node.rules, "a rule", report);
  const tooMany = node.rules[limits.sourceDepth];
  if (tooMany) {
    const message = `a router may have at most ${limits.sourceDepth} rules`;
    report.error("too-deep", tooMany.name.span, message, `raise ${limitName("sourceDepth")}`);
  }
  const catchAll = node.rules.find((rule) => !rule.when);
  const hidden = catchAll && node.rules[node.rules.indexOf(catchAll) + 1];
  if (hidden) {
    const message = `no post gets here, since rule \`${catchAll.name.text}\` has no \`when\``;
    report.warn("unreachable", hidden.name.span, message, "only the first rule that matches runs");
  }

  const rules = node.rules.map((rule) => {
    const when = rule.when && checkCondition(rule.when, scope);
    const [body] = scope.known.explore(when?.whenTrue, () => checkRoute(rule, may, scope));
    return { condition: when?.ir, body };
  });
  may.lookUp(scope.unit);
  const body = rules.reduceRight<Block>(
    (whenFalse, { condition, body: whenTrue }) =>
      condition ? [{ node: "if", condition, whenTrue, whenFalse }] : whenTrue,
    [],
  );
  const { channel, owner, post } = node;
  return { kind: "router", name, channel: channel.text, owner: owner.text, post: post.text, body };
}

function checkRoute({ name: rule, ask, body }: Route, may: Capabilities, scope: CheckScope): Block {
  return scope.names.within(() => {
    const asking: Node[] = [];
    if (ask) {
      const name = `${rule.text}.${ask.name.text}`;
      const { type, ...call } = checkSkillCall(ask.call, may, scope);
      const action = { kind: "task", ...call, retry: {} } as const;
      asking.push(
        { node: "do", name, type, action, timers: [], attach: [] },
        {
          node: "let",
          name: scope.names.bind(ask.name, type).name,
          type,
          value: { op: "name", name },
        },
      );
    }
    return [...asking, ...checkBlock(body, { in: "router", scope })];
  });
}
