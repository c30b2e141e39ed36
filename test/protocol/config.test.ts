import { expect, test } from "vitest";
import { config } from "../../src/protocol/config.ts";
import { checkConfig, configChanges } from "../../src/protocol/config-rules.ts";

const url = "https://service.example/";

const check = (input_schema: object) => () =>
  checkConfig(config.parse({ modules: { service: { capabilities: [{ id: "a", url, input_schema }] } } }), {
    loopback: false,
  });

test.each([
  [{ properties: { a: { anyOf: {} } } }, "properties.a.anyOf"],
  [{ properties: { a: "string" } }, "properties.a"],
  [{ properties: { a: { maxLength: "ten" } } }, "properties.a.maxLength"],
  [{ properties: { a: { $ref: "#/properties/a" } } }, "lead back to itself"],
])("the schema %j, which only some arguments would show to be broken, is refused", (schema, cause) => {
  expect(check(schema)).toThrow(cause);
});

test("a schema may be recursive, use true and false, and have keywords of its own", () => {
  const properties = {
    children: { items: { $ref: "#" } },
    any: true,
    none: false,
    pair: { items: [{}, true] },
  };
  expect(check({ properties, "x-note": 1, examples: [{ minimum: "a" }] })).not.toThrow();
});

test("a new order is a change, and so is the loss of an entry whose id another has", () => {
  const [a, b, elsewhere] = [{ id: "a" }, { id: "b" }, { id: "a", at: url }];
  expect(configChanges({ list: [a, b] }, { list: [b, a] })).toEqual([
    { field: "list", old: ["a", "b"], new: ["b", "a"] },
  ]);
  expect(configChanges({ list: [elsewhere, a] }, { list: [a] })).toEqual([
    { field: "list", old: [elsewhere, a], new: [a] },
  ]);
});

test("a key that every object inherits is a key like any other", () => {
  expect(configChanges({}, { constructor: 1 })).toEqual([{ field: "constructor", old: null, new: 1 }]);
});
