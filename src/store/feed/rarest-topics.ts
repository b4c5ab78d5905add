import type { Queryable } from "../database.js";
import type { HistoryRequest } from "./read-history.js";
import { blockOf } from "./topic-blocks.js";

/** Between them, these topics have every commit that one part of a filter matches. */
export interface Topics {
  readonly names: readonly string[];
  readonly areKinds: boolean;
}

/** In blocks. */
const SAMPLE = 250;
const FEW_COMMITS = 1000;

/** Of a filter's parts, the one with the fewest commits left, or else with the most scattered. */
export async function rarestTopics(client: Queryable, request: HistoryRequest): Promise<Topics> {
  const { kinds, role, process, caseType } = request.filter;
  const choices: Topics[] = [
    ...(kinds ? [{ names: [...new Set(kinds)], areKinds: true }] : []),
    ...Object.entries({ role, process, type: caseType }).flatMap(([part, name]) =>
      name ? { names: [`${part} ${name}`], areKinds: false } : [],
    ),
  ];
  if (choices.length <= 1) return choices[0] ?? { names: ["*"], areKinds: false };
  const { rows } = await client.query<{ ordinal: number }>(
    `select ordinal
     from json_array_elements($1) with ordinality choice (names, ordinal), lateral (
       select count(*) as blocks, coalesce(sum(bit_count(positions::bit(64))), 0) as commits,
         max(block) - ${blockOf("$3")} + 1 as reach
       from (
         select told.* from json_array_elements_text(names) name, lateral (
           select block, positions from waybill.feed_topics
           where tenant = $2 and topic = name and block >= ${blockOf("$3")}
           order by block limit ${SAMPLE}
         ) told
         order by block limit ${SAMPLE}
       ) first
     ) sample
     order by case when blocks < ${SAMPLE} and commits < ${FEW_COMMITS} then commits end,
       commits::real / reach, ordinal
     limit 1`,
    [JSON.stringify(choices.map(({ names }) => names)), request.tenant, request.after.position],
  );
  return choices[rows[0]!.ordinal - 1]!;
}
