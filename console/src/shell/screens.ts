import {
  Activity,
  ChartColumn,
  GitBranch,
  Inbox,
  KeyRound,
  MessagesSquare,
  PackageSearch,
  Send,
  Table2,
  Workflow,
  Wrench,
  type LucideIcon,
} from "lucide-react";
import { lazy, type ComponentType } from "react";
import { ControlRoom } from "../control-room/control-room";
import type { Route } from "./route";
import type { Session } from "./session";
import type { words } from "./words";

export interface Screen {
  /** The first part of its address. */
  readonly path: string;
  readonly title: Exclude<keyof typeof words, "lostSince">;
  readonly Icon: LucideIcon;
  readonly View: ComponentType<Route>;
  readonly isFor: (session: Session) => boolean;
}

export const SCREENS: readonly Screen[] = [
  {
    path: "",
    title: "controlRoom",
    Icon: Activity,
    View: ControlRoom,
    isFor: (it) => it.seesCases,
  },
  {
    path: "inbox",
    title: "inbox",
    Icon: Inbox,
    View: lazy(() => import("../inbox/inbox")),
    isFor: (it) => it.seesWork,
  },
  {
    path: "cases",
    title: "cases",
    Icon: PackageSearch,
    View: lazy(() => import("../cases/cases")),
    isFor: (it) => it.seesCases,
  },
  {
    path: "operations",
    title: "operations",
    Icon: Wrench,
    View: lazy(() => import("../operations/operations")),
    isFor: (it) => it.seesWork,
  },
  {
    path: "reports",
    title: "reports",
    Icon: ChartColumn,
    View: lazy(() => import("../reports/reports")),
    isFor: (it) => it.seesWork,
  },
  {
    path: "tables",
    title: "tables",
    Icon: Table2,
    View: lazy(() => import("../tables/tables")),
    isFor: (it) => it.referenceTables.length > 0,
  },
  {
    path: "canvas",
    title: "canvas",
    Icon: Workflow,
    View: lazy(() => import("../canvas/canvas")),
    isFor: (it) => it.has("read") || it.has("deploy"),
  },
  {
    path: "releases",
    title: "releases",
    Icon: GitBranch,
    View: lazy(() => import("../releases/releases")),
    isFor: (it) => it.has("read") || it.has("deploy"),
  },
  {
    path: "sandbox",
    title: "sandbox",
    Icon: MessagesSquare,
    View: lazy(() => import("../sandbox/chat")),
    isFor: (it) => it.developing && it.has("read") && it.has("publish"),
  },
  {
    path: "publish",
    title: "publish",
    Icon: Send,
    View: lazy(() => import("../sandbox/publish")),
    isFor: (it) => it.messageTypes.length > 0,
  },
  {
    path: "keys",
    title: "keys",
    Icon: KeyRound,
    View: lazy(() => import("../keys/keys")),
    isFor: (it) => it.has("admin"),
  },
];
