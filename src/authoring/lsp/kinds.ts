import {
  CompletionItemKind as Completion,
  SemanticTokenTypes as Token,
  SymbolKind as Outline,
} from "vscode-languageserver";
import type { ItemKind } from "./outline.js";

interface Look {
  readonly symbol: Outline;
  readonly completion: Completion;
  readonly token: Token;
}

function look(symbol: Outline, completion: Completion, token: Token): Look {
  return { symbol, completion, token };
}

const FIELD = look(Outline.Field, Completion.Field, Token.property);
const FUNCTION = look(Outline.Function, Completion.Function, Token.function);
const METHOD = look(Outline.Method, Completion.Method, Token.method);
const CLASS = look(Outline.Class, Completion.Class, Token.class);
const INTERFACE = look(Outline.Interface, Completion.Interface, Token.interface);
const MEMBER = look(Outline.EnumMember, Completion.EnumMember, Token.enumMember);
const STRUCT = look(Outline.Struct, Completion.Struct, Token.struct);
export const VALUE = look(Outline.Variable, Completion.Variable, Token.variable);

/** The nearest of the protocol's kinds to each of the language's. */
export const LOOKS: Readonly<Record<ItemKind, Look>> = {
  enum: look(Outline.Enum, Completion.Enum, Token.enum),
  type: STRUCT,
  case: STRUCT,
  table: STRUCT,
  message: look(Outline.Event, Completion.Event, Token.event),
  function: FUNCTION,
  decision: FUNCTION,
  tool: FUNCTION,
  skill: FUNCTION,
  calendar: VALUE,
  const: look(Outline.Constant, Completion.Constant, Token.variable),
  role: INTERFACE,
  channel: INTERFACE,
  workflow: CLASS,
  flow: FUNCTION,
  process: CLASS,
  router: CLASS,
  schedule: CLASS,
  scenario: METHOD,
  rule: METHOD,
  begin: METHOD,
  member: MEMBER,
  outcome: MEMBER,
  field: FIELD,
  fact: FIELD,
  index: FIELD,
  parameter: { ...VALUE, token: Token.parameter },
  branch: VALUE,
  task: VALUE,
  wait: VALUE,
  "wait until": VALUE,
  review: VALUE,
  send: VALUE,
  sleep: VALUE,
  parallel: VALUE,
  each: VALUE,
  repeat: VALUE,
  call: VALUE,
};
