/** The publishes of rules and routers that have led, one to the next, to a message. */
export interface Chain {
  readonly hops: number;
  /** The types of their messages, each once. */
  readonly messages: readonly string[];
}

export const NO_CHAIN: Chain = { hops: 0, messages: [] };

export function extendChain({ hops, messages }: Chain, message: string): Chain {
  return {
    hops: hops + 1,
    messages: messages.includes(message) ? messages : [...messages, message],
  };
}

/**
 * A chain in which no type of message has come twice will end by itself, however wide it spreads.
 * Any other may not, so its messages are no longer taken for causes from outside.
 */
export function goesRound({ hops, messages }: Chain): boolean {
  return hops > messages.length;
}
