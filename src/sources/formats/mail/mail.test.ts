import { burn } from "@kenjiuno/msgreader/lib/Burner.js";
import iconv from "iconv-lite";
import { expect, it } from "vitest";
import { reading } from "../../../testing/reading.ts";

const mail = (body, { subject = "Seats", from = "Ana Roy <ana@example.com>", type = "text/plain" } = {}) =>
  `From: ${from}\nTo: team@example.com\nSubject: ${subject}\nDate: Mon, 4 May 2026 23:30:00 -0700\nContent-Type: ${type}\n\n${body}\n`;
const withFiles = (files, edge = "edge") =>
  mail(
    [
      `--${edge}\n\nSee the files.`,
      ...Object.entries(files).map(
        ([name, bytes]) =>
          `--${edge}\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename="${name}"\nContent-Transfer-Encoding: base64\n\n${Buffer.from(bytes).toString("base64")}`,
      ),
      `--${edge}--`,
    ].join("\n"),
    { type: `multipart/mixed; boundary=${edge}` },
  );
const holding = ({ passages }, words) => passages.find(({ text }) => text.includes(words));

it("gives each message of a mailbox its subject, sender, own day and place", async () => {
  const box = [
    mail("# of seats is 40.\n\nFrom now on we meet at nine.\nPlace: the yard.\n>From here it is a mile."),
    mail("Parking is free.", { subject: "=?utf-8?Q?Caf=C3=A9?=", from: "bo@example.com" }),
  ].map((message) => `From 1@x Mon May 04 10:00:00 2026\n${message}\n`);
  for (const end of ["\n", "\r\n", "\r"]) {
    const { passages, said } = await reading("All.mbox", box.join("").replaceAll("\n", end));
    expect(passages).toMatchObject([
      { title: "All › Seats", author: "Ana Roy (ana@example.com)", date: "2026-05-04", anchor: "#message=1" },
      { title: "All › Café", author: "bo@example.com", anchor: "#message=2" },
    ]);
    expect(said).toEqual(expect.arrayContaining(["From now on we meet at nine.", "From here it is a mile."]));
    expect(passages[0].text).toContain("# of seats is 40.");
  }
});

it("reads a message in its declared encoding, in none, and saved again by an editor", async () => {
  const words = "The café is open to all the staff, and a meal there costs £40 for each of the guests.";
  for (const bytes of [
    iconv.encode(mail(words, { type: "text/plain; charset=iso-8859-1" }), "latin1"),
    iconv.encode(mail(words), "windows-1252"),
    iconv.encode(mail(words), "utf16"),
    `\uFEFF${mail(words)}`,
  ])
    expect((await reading("a.eml", bytes)).passages).toMatchObject([
      { title: "Seats", author: "Ana Roy (ana@example.com)", text: expect.stringContaining(words) },
    ]);
});

it.each([
  ["text/plain", "It is $12.\n\nOn Fri, May 1, 2026 at 9:00 AM Bo Li <bo@example.com>\nwrote:\n\n> It is $10."],
  [
    "text/plain",
    "It is $12.\n\n-----Original Message-----\nFrom: Bo Li [mailto:bo@example.com]\nSent: Friday, May 1, 2026 9:00 AM\n\nIt is $10.",
  ],
  ["text/plain", "It is $12.\n\nAm 2026-05-01 um 09:00 schrieb Bo Li:\n> It is $10."],
  [
    "text/html",
    "<p>It is $12.</p><div>On 1 May 2026, at 09:00, Bo Li wrote:</div><blockquote><p>It is $10.</p></blockquote>",
  ],
  ["text/html", "<p>It is $12.</p><hr><div><b>From:</b> Bo Li<br><b>Sent:</b> 1 May 2026 09:00</div><p>It is $10.</p>"],
])("gives quoted words to their own writer: %s %#", async (type, body) => {
  const read = await reading("a.eml", mail(body, { type }));
  expect(holding(read, "$12")).toMatchObject({ author: "Ana Roy (ana@example.com)", date: "2026-05-04" });
  expect(holding(read, "$10")).toMatchObject({
    title: "Seats › Quoted from Bo Li",
    author: "Bo Li",
    date: "2026-05-01",
  });
});

it("keeps a quoted question beside its answer", async () => {
  const { text } = await reading("a.eml", mail("Bo wrote:\n> Is it $10?\n\nNo, $12."));
  expect(text).toMatch(/\[Comment by Bo: Is it \$10\?\]\s+No, \$12\./);
});

it("reads attachments, and names those that it cannot", async () => {
  const files = { "fees 1.csv": "Plan,Price\nBasic,$10\nPro,$25", "a.bin": "x", "b.xlsx": "broken" };
  const read = await reading("a.eml", withFiles({ ...files, "old.eml": mail("Hello.", { from: "bo@example.com" }) }));
  expect(read.said).toContain("Plan: Pro; Price: $25");
  expect(holding(read, "$25")).toMatchObject({
    title: "Seats › Attachment fees 1.csv",
    anchor: expect.stringMatching(/^#attachment=fees%201.csv&line=\d/),
  });
  expect(holding(read, "Hello.").author).toBe("bo@example.com");
  expect(read.meta.unread).toMatch(/a\.bin \(files of this kind are not read\), the attachment b\.xlsx \(/);
});

it("stops at mail that is attached too deep", async () => {
  let message = mail("The core.");
  for (let depth = 0; depth < 7; depth++) message = withFiles({ "inner.eml": message });
  const { text, meta } = await reading("a.eml", message);
  expect(text).not.toContain("The core.");
  expect(meta.unread).toContain("over 5 messages deep");
});

it("withholds credentials in subjects, bodies and attachments", async () => {
  const all = [
    await reading("a.eml", mail("> The wifi password is\n> Tr0ub4dor&3", { subject: "password: Tr0ub4dor&3" })),
    await reading("a.eml", mail("Hi, the admin password is\nTr0ub4dor&3 until Friday.")),
    await reading("a.eml", withFiles({ "passwords.txt": "bank Tr0ub4dor&3", "c.yml": "token: troubadour" })),
  ];
  expect(JSON.stringify(all)).not.toMatch(/Tr0ub|troub/);
});

it("reads an Outlook message with its attachment", async () => {
  const stream = (tag, text, encoding = "utf16le") => {
    const bytes = new Uint8Array(iconv.encode(text, encoding));
    return { name: `__substg1.0_${tag}`, type: 2, length: bytes.length, binaryProvider: () => bytes };
  };
  const bytes = burn([
    { name: "Root Entry", type: 5, length: 0, children: [1, 2, 3, 4] },
    stream("0037001F", "Seats"),
    stream("0C1A001F", "Ana Roy"),
    stream("1000001E", "A seat costs €12.", "windows-1252"),
    { name: "__attach_version1.0_#00000000", type: 1, length: 0, children: [5, 6] },
    stream("3707001F", "terms.txt"),
    stream("37010102", "Pay in 30 days.", "utf8"),
  ]);
  expect((await reading("a.msg", bytes)).passages).toMatchObject([
    { title: "Seats", author: "Ana Roy", text: expect.stringContaining("A seat costs €12.") },
    { title: "Seats › Attachment terms.txt", text: "Pay in 30 days." },
  ]);
  await expect(reading("a.msg", bytes.subarray(0, -600))).rejects.toThrow("it is damaged");
  // The directory's first sector is made to follow itself.
  const looped = Buffer.from(bytes);
  const directory = looped.readUInt32LE(48);
  looped.writeUInt32LE(directory, 512 * (1 + looped.readUInt32LE(76)) + 4 * directory);
  await expect(reading("a.msg", looped)).rejects.toThrow("it is damaged");
});

it("says why a file is no mail", async () => {
  await expect(reading("a.msg", "Just some words.")).rejects.toThrow("not an Outlook message");
  await expect(reading("a.eml", "Just some words.")).rejects.toThrow("no mail headers");
});
