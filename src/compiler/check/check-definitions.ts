import type { Definition } from "../../ir/definition.js";
import { RECORD_KINDS } from "./catalogue.js";
import { checkCalendar } from "./definitions/calendar.js";
import { checkDecision, proveDecisions } from "./definitions/decision.js";
import { checkDefaults, Constants, validateDefaults } from "./definitions/constants.js";
import { checkEnum, checkFunction, checkShape } from "./definitions/data.js";
import { withIndexes } from "./definitions/indexes.js";
import { checkFlows } from "./definitions/flow.js";
import { checkConst } from "./definitions/named-constant.js";
import { checkNesting } from "./definitions/nesting.js";
import { checkProcess } from "./definitions/process.js";
import { checkSharedRates } from "./definitions/rate.js";
import { checkRole, factNames } from "./definitions/role.js";
import { checkSupervision } from "./definitions/role-supervises.js";
import { checkRouters } from "./definitions/router.js";
import { checkSchedule } from "./definitions/schedule.js";
import { checkChannel, checkSkill, checkTool } from "./definitions/skill.js";
import { checkWorkflow } from "./definitions/workflow.js";
import type { Checker } from "./scope.js";
import { Flows } from "./statements/flows.js";
import { forbidTables } from "./table-reads.js";

/** Checks and lowers every definition. The result is a program only if no error was reported. */
export function checkDefinitions(checker: Checker): Definition[] {
  const { catalogue } = checker;

  // First all that is pure, since constants may call it and everything else may use those.
  const constants = new Constants(checker);
  for (const entry of catalogue.all("const")) checkConst(entry, constants, checker);
  checkDefaults(constants, checker);
  const shapes = catalogue.all(...RECORD_KINDS);
  const pure: Definition[] = [
    ...catalogue.all("enum").map((entry) => checkEnum(entry, checker)),
    ...shapes.map((entry) => checkShape(entry, checker)),
    ...catalogue.all("calendar").map((entry) => checkCalendar(entry, checker)),
    ...catalogue.all("function").map((entry) => checkFunction(entry, checker)),
    ...catalogue.all("decision").map((entry) => checkDecision(entry, constants, checker)),
  ];
  const recordsAreSound = checkNesting(checker);
  const linked = constants.settle(pure);
  for (const { unit } of shapes) forbidTables(unit, "an `ensure`", checker.report);
  validateDefaults(linked, checker);
  proveDecisions(linked, recordsAreSound, checker);

  const facts = factNames(checker);
  const roles = catalogue.all("role").map((entry) => checkRole(entry, facts, checker));
  const skills = catalogue.all("skill").map((entry) => checkSkill(entry, checker));
  checkSharedRates(skills, checker);
  const staff = { roles: byName(roles), skills: byName(skills) };
  checkSupervision(staff.roles, checker);
  const flows = new Flows(checker);
  return [
    ...withIndexes(pure, checker),
    ...roles,
    ...skills,
    ...catalogue.all("tool").map(checkTool),
    ...catalogue.all("channel").map((entry) => checkChannel(entry, checker)),
    ...checkFlows(staff, flows, checker),
    ...catalogue.all("workflow").map((entry) => checkWorkflow(entry, staff, flows, checker)),
    ...catalogue.all("process").map((entry) => checkProcess(entry, checker)),
    ...checkRouters(staff, checker),
    ...catalogue.all("schedule").map((entry) => checkSchedule(entry, checker)),
  ];
}

function byName<Named extends Definition>(definitions: readonly Named[]): Map<string, Named> {
  return new Map(definitions.map((definition) => [definition.name, definition]));
}
