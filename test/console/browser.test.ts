import { access } from "./journeys/access.js";
import { canvas } from "./journeys/canvas.js";
import { controlRoom } from "./journeys/control-room.js";
import { drafts } from "./journeys/drafts.js";
import { fields } from "./journeys/fields.js";
import { firstDeploy } from "./journeys/first-deploy.js";
import { inbox } from "./journeys/inbox.js";
import { keys } from "./journeys/keys.js";
import { operations } from "./journeys/operations.js";
import { publish } from "./journeys/publish.js";
import { releases } from "./journeys/releases.js";
import { reports } from "./journeys/reports.js";
import { sandbox } from "./journeys/sandbox.js";
import { saving } from "./journeys/saving.js";
import { tables } from "./journeys/tables.js";
import { schedules } from "./journeys/schedules.js";
import { useStage } from "./support/stage.js";

// They share a server and a browser, which take longer to start than most of them to run.
describe("the console, in Chromium", () => {
  const stage = useStage();
  describe("under serve", () => {
    stage.useServe();
    describe("the inbox", () => inbox(stage));
    describe("what is typed", () => drafts(stage));
    describe("the control room", () => controlRoom(stage));
    describe("access", () => access(stage));
    describe("operations", () => operations(stage));
    describe("the canvas", () => canvas(stage));
    describe("reports @long", () => reports(stage));
    describe("publishing", () => publish(stage));
  });
  describe("under dev @long", () => {
    describe("the canvas", () => saving(stage));
    describe("the sandbox", () => sandbox(stage));
  });
  // This leaves a release in force that is not the folder's.
  describe("releases, under serve @long", () => {
    stage.useServe();
    releases(stage);
  });
  describe("a form @long", () => fields(stage));
  describe("keys @long", () => keys(stage));
  describe("a table @long", () => tables(stage));
  describe("schedules @long", () => schedules(stage));
  describe("a server with no folder @long", () => firstDeploy(stage));
});
