import { createRequire } from "node:module";
import type * as Chevrotain from "chevrotain";

const require = createRequire(import.meta.url);

// The package's entry point loads some 650 modules of lodash-es, which takes longer than checking a
// whole folder. It also ships itself as one file, which its `exports` do not name.
const bundle = require.resolve("chevrotain").replace(/src.api\.js$/, "chevrotain.mjs");
const chevrotain = require(bundle) as typeof Chevrotain;

export const { createToken, EOF, Lexer, tokenMatcher } = chevrotain;
export const EmbeddedActionsParser: typeof Chevrotain.EmbeddedActionsParser =
  chevrotain.EmbeddedActionsParser;
