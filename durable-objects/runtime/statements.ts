import { getTableColumns, type SQL, sql, type Table } from "drizzle-orm";
import { customType } from "drizzle-orm/sqlite-core";

export const bytes = customType<{ data: Uint8Array; driverData: ArrayBuffer }>({
  dataType: () => "blob",
  fromDriver: (stored) => new Uint8Array(stored),
});

/** A placeholder for each named column (by default, all), for a statement that is prepared once. */
export function placeholders<Of extends Table, Name extends keyof Of["$inferSelect"] & string>(
  table: Of,
  names = Object.keys(getTableColumns(table)) as Name[],
): Record<Name, SQL> {
  const columns = getTableColumns(table);
  const entries = names.map((name) => {
    const [column, placeholder] = [columns[name], sql.placeholder(name)];
    // Drizzle binds a bare placeholder several times faster than one that names its column.
    const isPlain = column?.dataType === "string" || column?.dataType === "number";
    return [name, sql`${isPlain ? placeholder : sql.param(placeholder, column)}`];
  });
  return Object.fromEntries(entries);
}
