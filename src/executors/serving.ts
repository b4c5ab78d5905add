import type { Skill } from "../ir/definition.js";
import { own } from "../values/fields.js";
import type { Config, Handler, ModelProfile } from "./config.js";

/**
 * The handler or model profile under which this configuration takes a skill's tasks, if it does.
 * A hybrid skill is taken for its handler, since that may well answer without a model.
 */
export function executorName(
  config: Config,
  tenant: string,
  skill: Skill,
  skillVersion: number,
): string | undefined {
  if (!servesTenant(config, tenant)) return undefined;
  switch (skill.executor) {
    case "code":
    case "hybrid":
      return handlerNames(skill, skillVersion).find((name) => findHandler(config.handlers, name));
    case "ai":
      return findProfile(config, skill) && skill.model;
    case "human":
    case "external":
      return undefined;
  }
}

export function servesTenant(config: Config, tenant: string): boolean {
  return config.tenants?.includes(tenant) ?? true;
}

/** By version. Each task asks several times, and a name that was just built is slow to look up. */
const names = new WeakMap<Skill, (readonly string[])[]>();

/** Most specific first. */
function handlerNames(skill: Skill, version: number): readonly string[] {
  const { name, handler } = skill;
  let known = names.get(skill);
  if (!known) names.set(skill, (known = []));
  return (known[version] ??= [`${handler}@${version}`, `${name}@${version}`, handler]);
}

export function findHandler(handlers: Config["handlers"], name: string): Handler | undefined {
  return own(handlers, name);
}

export function findProfile(config: Config, skill: Skill): ModelProfile | undefined {
  return own(config.models, skill.model);
}
