import { Field, Int, ObjectType, type ClassType } from "type-graphql";
import { NULLABLE } from "./scalars.js";

@ObjectType({ simpleResolvers: true })
class PageInfo {
  @Field(() => Boolean) hasNextPage!: boolean;
  @Field(() => Boolean) hasPreviousPage!: boolean;
  @Field(() => String, NULLABLE) startCursor?: string;
  @Field(() => String, NULLABLE) endCursor?: string;
}

export interface Page<Item> {
  readonly edges: readonly { readonly cursor: string; readonly node: Item }[];
  readonly hasNextPage: boolean;
  readonly hasPreviousPage: boolean;
}

/** GraphQL calls only those that the query names, so a count and a page each cost nothing unasked. */
export interface Connection<Item> {
  nodes(): Promise<Item[]>;
  edges(): Promise<Page<Item>["edges"]>;
  pageInfo(): Promise<PageInfo>;
  readonly totalCount: (() => Promise<number>) | undefined;
}

export function connection<Item>(
  read: () => Promise<Page<Item>>,
  count?: () => Promise<number>,
): Connection<Item> {
  let page: Promise<Page<Item>> | undefined;
  let total: Promise<number> | undefined;
  const readOnce = () => (page ??= read());
  return {
    nodes: async () => (await readOnce()).edges.map(({ node }) => node),
    edges: async () => (await readOnce()).edges,
    pageInfo: async () => {
      const { edges, ...ends } = await readOnce();
      return { ...ends, startCursor: edges[0]?.cursor, endCursor: edges.at(-1)?.cursor };
    },
    totalCount: count && (() => (total ??= count())),
  };
}

/** Declares Relay's `NameConnection` and `NameEdge`, whose values `connection` makes. */
export function connectionType(
  name: string,
  item: () => ClassType,
  { counted = true } = {},
): ClassType {
  @ObjectType(`${name}Edge`, { simpleResolvers: true })
  class Edge {
    @Field(() => String) cursor!: string;
    @Field(item) node!: unknown;
  }

  @ObjectType(`${name}Connection`, { simpleResolvers: true })
  class ConnectionType {
    @Field(() => [item()]) nodes!: unknown[];
    @Field(() => [Edge]) edges!: Edge[];
    @Field(() => PageInfo) pageInfo!: PageInfo;
  }

  if (counted) Field(() => Int)(ConnectionType.prototype, "totalCount");
  return ConnectionType;
}
