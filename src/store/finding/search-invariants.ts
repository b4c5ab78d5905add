import { CHANGES_FACTS, PENDING_EVENTS } from "./coverage.js";

export const SEARCH_INVARIANTS = [
  {
    invariant: "words and sort keys belong to a case",
    sql: `
      select distinct tenant, case_id, 'Its words or sort keys are left behind'
      from (
        select tenant, case_id from waybill.case_words
        union all select tenant, case_id from waybill.part_words
        union all select tenant, case_id from waybill.case_sort_keys
      ) r
      where not exists (select from waybill.cases c where (c.tenant, c.id) = (r.tenant, r.case_id))`,
  },
  {
    invariant: "a search can find each case",
    sql: `
      select tenant, id, 'It has no words' from (
        select c.tenant, c.id from waybill.cases c join waybill.search_coverage s using (tenant)
        where (s.types -> c.type ->> 'hasWords')::boolean
        except select tenant, case_id from waybill.case_words
        except select e.tenant, e.case_id from ${PENDING_EVENTS} where ${CHANGES_FACTS}
      ) missed`,
  },
];
