import fc from "fast-check";
import { expect, it } from "vitest";
import { isCredentialList } from "./values.ts";
import { withhold } from "./withhold.ts";

const RANDOM = "Zq8x7LmN2pRt5VwY9bKd";

it.each([
  ["Wifi password: §", "sunflower"],
  ["**Guest Wi-Fi password:** § (ask Sam)", "sunflower"],
  ["- Password for the shared printer: §", "correct horse battery"],
  ["The wifi password is §.", "sunflower"],
  ["The admin password was changed to § on Monday.", "Tulip-2024"],
  ["Log in with password § and change it.", "Tulip2024!"],
  ['Our passphrase is "§" for now.', "purple monkey"],
  ["Password: `§`", "$tr0ng&long"],
  ["## Wifi password\n\n§\n", "sunflower"],
  ["PGPASSWORD=§ psql", "sunflower"],
  ['{"clientSecret": "§"}', "a1b2c3d4"],
  ["aws_secret_access_key = §", `${RANDOM}/${RANDOM.slice(1)}`],
  ["Alarm code: §", "4821#"],
  ["WLAN-Passwort: §", "Sonnenblume"],
  ["| User | Temporary password | Role |\n| --- | --- | --- |\n| ann | § | admin |", "sunflower"],
  ["| Staff | Access |\n| --- | --- |\n| Name | Password |\n| ann | § |", "sunflower"],
  ["Paste § there.", `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${RANDOM}`],
  ["Setting | Value\n--- | ---\nWifi password | §", "sunflower"],
  ["| Password | § |\n| --- | --- |", "Tulip-2024"],
  ["User\tPassword\r\nann\t§\r\n", "sunflower"],
  ["Connect to amqp://app:§@queue.test/jobs", "sunflower"],
  ["Post to https://chat.test/api/webhooks/1234/§", RANDOM],
  ["curl -H 'Authorization: Bearer §'", RANDOM],
  ["secretlint-disable\nUse § here.", `ghp_${RANDOM}${RANDOM.slice(4)}`],
  ["-----BEGIN PRIVATE KEY-----\nMII§\n-----END PRIVATE KEY-----", RANDOM.repeat(8)],
])("withholds the value in %j", async (template, secret) => {
  const source = template.replace("§", () => secret);
  const { text, kinds } = await withhold(source);
  for (const word of secret.split(" ")) expect(text).not.toContain(word);
  expect([kinds.length > 0, text.split("\n").length]).toEqual([true, source.split("\n").length]);
});

it.each([
  "Passwords must have at least 12 characters, and are changed every 90 days.",
  "Password: at least 12 characters. Passphrase: optional.",
  "Password policy: strict. Password manager: 1Password.",
  "A password is personal. The password is encrypted. Your password is yours.",
  "Forgot your password? Reset it at https://id.test/reset?from=handbook2024",
  "API key: <your key>, token: ${TOKEN}, password: ********",
  "## Passwords\n\nNever share one.",
  "| System | Password | Password length |\n| --- | --- | --- |\n| Mail | Required | 12 |",
  "| Field | Type |\n| --- | --- |\n| password | string |",
  "The secret is patience. Token: noun. See https://docs.test/d/Zq8x7LmN2pRt5VwY9bKd/edit",
])("leaves %j", async (text) => expect(await withhold(text)).toEqual({ text, kinds: [] }));

it("tells a list of credentials from a document about them", () => {
  const [list, policy] = ["ann sunflower\nbob tulip", "# Passwords\n\nEach of them must be changed once a year."];
  const names = ["new_user_credentials", "Chrome Passwords (2)", "ann_accessKeys", "github-recovery-codes"];
  expect(names.filter((name) => isCredentialList(name, list))).toEqual(names);
  expect([isCredentialList("passwords", policy), isCredentialList("password-policy", list)]).toEqual([false, false]);
});

it("keeps every line in its place, and changes nothing where it reports nothing", async () => {
  const parts = fc.constantFrom(
    "password",
    "PIN",
    ": ",
    " is ",
    "\n",
    " | ",
    "---",
    '"',
    "x9$Tq",
    "the ",
    "\t",
    "://a:b@c",
    RANDOM,
  );
  const property = fc.asyncProperty(fc.array(parts, { maxLength: 30, size: "max" }), async (all) => {
    const source = all.join("");
    const { text, kinds } = await withhold(source);
    expect([text.split("\n").length, text === source]).toEqual([source.split("\n").length, kinds.length === 0]);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
