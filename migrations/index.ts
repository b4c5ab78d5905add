import { Initial1798761600000 } from "./1798761600000-initial.js";

export const MIGRATIONS = [Initial1798761600000];
