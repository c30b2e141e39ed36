/** @jsxRuntime automatic @jsxImportSource hono/jsx */
// The API reference, from the same declarations as the OpenAPI document.
import type * as z from "zod";
import { isOnApi } from "../../operations/declare.ts";
import { declarations } from "../../operations/index.ts";
import { jsonSchemaOf } from "../../operations/openapi.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { type AppContext, originOf } from "../../routes/request.ts";
import { Links, PublicPage } from "../layout.tsx";
import { Badge, Card, Command, Facts, Heading, Table } from "../parts.tsx";

type Schema = z.core.JSONSchema.JSONSchema;

const MAX_NESTING = 2;

const asSchema = (schema: unknown): Schema => (typeof schema === "object" ? (schema as Schema) : {});

function typeOf(schema: Schema): string {
  const variants = schema.anyOf ?? schema.oneOf;
  if (variants) return [...new Set(variants.map(typeOf))].join(" | ");
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  return schema.type === "array" ? `list of ${typeOf(asSchema(schema.items))}` : String(schema.type ?? "any");
}

function fieldsOf(schema: Schema, path: string[] = []): { name: string; required: boolean; field: Schema }[] {
  const { properties = {}, required = [] } = schema.type === "array" ? asSchema(schema.items) : schema;
  return Object.entries(properties).flatMap(([name, field]) => [
    { name: [...path, name].join("."), required: required.includes(name), field: asSchema(field) },
    ...(path.length < MAX_NESTING ? fieldsOf(asSchema(field), [...path, name]) : []),
  ]);
}

function Fields({ title, schema }: { title: string; schema: Schema }) {
  const rows = fieldsOf(schema).map(({ name, required, field }) => ({
    Field: <code>{name}</code>,
    Type: `${typeOf(field)}${required ? "" : ", optional"}`,
    Meaning: (field.description || field.default !== undefined) && (
      <>
        {field.description}{" "}
        {field.default !== undefined && <Badge>default {JSON.stringify(field.default)}</Badge>}
      </>
    ),
  }));
  return (
    <Card title={title}>
      {rows.length > 0 ? <Table rows={rows} /> : <p class="muted">No fixed fields.</p>}
    </Card>
  );
}

export function referencePage(context: AppContext) {
  const offered = [...declarations].filter(([, declaration]) => isOnApi(declaration));
  const groups = [...Map.groupBy(offered, ([name]) => name.replace(/\..*/, ""))].sort(([one], [other]) =>
    one < other ? -1 : 1,
  );
  return context.html(
    <PublicPage title="API reference" section="API">
      <Heading
        title="API reference"
        lead="Each operation is a POST with a JSON body. An agent sends its bearer token; an operator, a peer or the admin signs the request."
      >
        <a class="button" href="/api/v1/openapi.json">
          OpenAPI document
        </a>
      </Heading>
      <Links
        label="Groups"
        class="tabs"
        links={Object.fromEntries(groups.map(([group]) => [group, `#${group}`]))}
      />
      {groups.map(([group, members]) => (
        <Card title={<span id={group}>{group}</span>}>
          <ul class="operations">
            {members.map(([name, { role, description }]) => (
              <li>
                <a href={`/reference/${name}`}>{name}</a>
                <span>{description}</span>
                <Badge>{role}</Badge>
              </li>
            ))}
          </ul>
        </Card>
      ))}
    </PublicPage>,
  );
}

export function operationPage(context: AppContext) {
  const name = context.req.param("operation") ?? "";
  const declaration = declarations.get(name);
  if (!declaration || !isOnApi(declaration)) throw new Refusal("not_found", "There is no such operation.");
  const { object, role, description, input, output } = declaration;
  return context.html(
    <PublicPage title={name} section="API">
      <Heading title={name} lead={description} />
      <Card>
        <Command>{`POST ${originOf(context)}/api/v1/${object === "identity" ? "agents/{aid}/" : ""}${name}`}</Command>
        <Facts of={{ "Least role": <Badge>{role}</Badge> }} />
      </Card>
      <Fields title="Request" schema={jsonSchemaOf(input, "input")} />
      <Fields title="Answer" schema={jsonSchemaOf(output, "output")} />
    </PublicPage>,
  );
}
