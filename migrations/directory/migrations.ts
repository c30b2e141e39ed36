import schema from "./0000_schema.sql";

export default [schema];
