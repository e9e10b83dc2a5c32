// node check_graphql.js SCHEMA REQUESTS
// Checks each recorded request's operation and variables against a real introspection result.
"use strict";

const fs = require("fs");
const { buildClientSchema, parse, validate } = require("graphql");
const { getVariableValues } = require("graphql/execution/values");

const [introspection, requests] = process.argv.slice(2).map((file) => JSON.parse(fs.readFileSync(file, "utf8")));
const schema = buildClientSchema(introspection.data || introspection);
const checked = new Set();

for (const { query, variables } of requests) {
    const document = parse(query);
    const operation = document.definitions[0];
    const values = getVariableValues(schema, operation.variableDefinitions, variables);
    for (const error of [...validate(schema, document), ...(values.errors || [])]) {
        console.log(`${operation.name.value}: ${error.message}`);
        process.exitCode = 1;
    }
    checked.add(operation.name.value);
}
console.log([...checked].sort().join(" "));
