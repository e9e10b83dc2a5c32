// Verifies events with the npm package standardwebhooks, and prints how many there were.
// Arguments: the secret, and a JSON file that lists the headers and the body of each.
const fs = require("fs");
const { Webhook } = require("standardwebhooks");

const webhook = new Webhook(process.argv[2]);
const events = JSON.parse(fs.readFileSync(process.argv[3], "utf8"));
for (const { body, headers } of events) {
    webhook.verify(body, headers);
}
console.log(events.length);
