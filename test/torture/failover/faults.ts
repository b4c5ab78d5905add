import type { Member } from "./patroni.js";

interface Roles {
  readonly primary: Member;
  readonly standby: Member;
  readonly others: readonly Member[];
}

/** Each makes Patroni promote the synchronous standby. The harm stays until work has resumed. */
export const FAULTS = {
  killed: ({ primary }: Roles) => primary.kill(),
  "cut off from everything": ({ primary }: Roles) => primary.unplug(),
  /** It goes on taking commits that no standby gets, and then comes back as a standby with them. */
  "cut off from all but Waybill": ({ primary, others }: Roles) =>
    primary.block(others.map(({ address }) => address)),
  "switched over": ({ primary, standby }: Roles) =>
    primary.patroni("switchover", { leader: primary.name, candidate: standby.name }),
};
