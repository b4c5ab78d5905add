import { getMetadataArgsStorage } from "typeorm";

/** A column, as its entity declares it. */
export interface EntityColumn {
  readonly property: string;
  readonly name: string;
  readonly type: string;
  readonly nullable: boolean;
  /** False for `insert: false`: the database fills it in. */
  readonly isInserted: boolean;
  /** False for `update: false`, and for a primary key. */
  readonly isUpdated: boolean;
  /** False for `select: false`: only the store's own queries use it. */
  readonly isSelected: boolean;
}

/** An entity's own columns, in order, without those that it inherits. */
export function columnsOf(entity: abstract new () => object): EntityColumn[] {
  return getMetadataArgsStorage()
    .filterColumns(entity)
    .map(({ propertyName, options }) => ({
      property: propertyName,
      name: columnName(propertyName),
      type: options.type as string,
      nullable: options.nullable === true,
      isInserted: options.insert !== false,
      isUpdated: options.update !== false && options.primary !== true,
      isSelected: options.select !== false,
    }));
}

export function columnName(property: string): string {
  return property.replace(/[A-Z]/g, "_$&").toLowerCase();
}

/** A select list that gives each column of the row `source` under its property's name. */
export function selectList(columns: readonly EntityColumn[], source: string): string {
  return columns.map(({ name, property }) => `${source}.${name} as "${property}"`).join(", ");
}
