import "./cases.css";
import type { Route } from "../shell/route";
import { CasePage } from "./case-page";
import { Finder } from "./finder";

export default function Cases({ path: [, type, ...key], query }: Route) {
  return type ? <CasePage address={{ type, key }} query={query} /> : <Finder query={query} />;
}
