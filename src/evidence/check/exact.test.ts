import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkExactly, workedOut } from "./exact.ts";

const caseOf = (claim, source, question) => ({
  claim,
  question,
  passages: [source]
    .flat()
    .map((each, at) => ({ ref: `r${at}`, title: "Handbook", ...(each.text ? each : { text: each }) })),
});
const check = (...parts) => checkExactly(caseOf(...parts));

const LEAVE = "Primary caregivers can take up to 16 weeks of paid leave, and secondary caregivers up to 6 weeks.";
const NOTICE = "The tenant must give 30 days of notice. The landlord must give 60 days of notice.";
const PLANS =
  "| Plan | Monthly | Yearly | SSO |\n|---|---|---|---|\n| Team | $12 | $120 | ✗ |\n| Team Plus | $45 | $450 | ✓ |";
const ACCOUNTS =
  "| In thousands | 2025 | 2024 |\n|---|---|---|\n| Revenue | 8,420 | 7,310 |\n| Rent | (640) | (610) |\n| Net income | (215) | 180 |";
const STACKED =
  "| | Year ended June 30, | |\n|---|---|---|\n| | 2025 | 2024 |\n| Fees | $8,420 | $7,310 |\n| Grants | 960 | 815 |";
const ROTA = "| System | Lead | Deputy |\n|---|---|---|\n| Payroll | Ines | Tomas |\n| Mail | Yuki | Omar |";
const CONFIG = '```\nworkers: 4\nport: 8080\n"verbose": false,\n```';
const FEES = "A desk costs $214.50 a month. An office costs $630 a month. Members get 20% off.";
const DRAFT = { title: "Travel (draft)", text: "Hotels are covered up to $240 a night." };

// Each row: the source, a claim that must fail, its reason, and a true neighbour that must not.
describe.each([
  [STACKED, "Fees in 2025 were $7,310.", "says $8,420 for Fees", "Fees rose in 2025 from $7,310."],
  [STACKED, "Grants in 2024 were $7,310.", "says 815 for Grants", "Grants were 815 in the year ended June 30, 2024."],
  [
    LEAVE,
    "Secondary caregivers can take up to 16 weeks.",
    "6 weeks, not 16 weeks",
    "Secondary caregivers can take up to 6 weeks.",
  ],
  [
    NOTICE,
    "The landlord must give 30 days of notice.",
    "60 days, not 30 days",
    "A tenant gives the landlord 30 days of notice.",
  ],
  ["A seat is $9 a month or $90 a year.", "A seat is $90 a month.", "$9, not $90", "A seat is $90 annually."],
  [PLANS, "Team costs $120 a month.", "$12 for Team, Monthly", "Team costs $12 a month, or $120 annually."],
  [PLANS, "Team Plus costs $12 monthly.", "$45 for Team Plus", "Team Plus costs $45 monthly, and Team $12."],
  [PLANS, "Team includes SSO.", "✗ for Team, SSO", "Team Plus includes SSO."],
  [ROTA, "The lead for Mail is Omar.", "Yuki for Mail, Lead", "Omar is the deputy for Mail."],
  [ACCOUNTS, "Revenue was 7,310 in 2025.", "8,420 for Revenue, 2025", "In 2025 revenue rose to 8,420, from 7,310."],
  [ACCOUNTS, "Net income was 215 in 2025.", "as negative", "Rent was 640 in 2025."],
  [ACCOUNTS, "Revenue was $8.42 billion in 2025.", "8.42 billion", "Revenue was $8.42 million in 2025."],
  [CONFIG, "workers is set to 8080.", "sets workers to 4", "workers is set to 4."],
  [CONFIG, "verbose = true", "sets verbose to false", "If verbose = true, more is logged."],
  [
    "The fit-out costs $2-3 million.",
    "The fit-out costs at least $4 million.",
    "$4 million",
    "The fit-out costs at least $2 million.",
  ],
  ["Pay within 14 business days.", "Pay within 14 days.", "14 business days", "Pay within fourteen working days."],
  ["Uploads run at 40 Mb/s.", "Uploads run at 40 MB/s.", "40 Mb, not 40 MB", "Uploads run at 40 Mbps."],
  ["Store it below 25 °C.", "Store it below 25 °F.", "25 °C", "Store it below 77 °F."],
  ["The deposit is AUD 900.", "The deposit is US$900.", "AUD 900", "The deposit is $900."],
  [
    "Gifts over $75 must be declared.",
    "Gifts under $75 must be declared.",
    "over $75",
    "Gifts under $75 need not be declared.",
  ],
  [
    "Pay into account 40118822930017745561.",
    "Use account 40118822930017745562.",
    "7745561",
    "Use account 40118822930017745561.",
  ],
  ["Write to hr@firm.example.", "Mail hr@firms.example.", "hr@firm.example", "Mail HR@firm.example."],
  ["Logs are in /var/log/app.", "See /var/log/api.", "/var/log/app", "See /var/log/app."],
  ["It needs version 3.11.2.", "Version 3.11.20 is needed.", "3.11.2,", "v3.11.2 is needed."],
  ["The client is written in C#.", "The client is in C++.", "C#, not C++", "The client is in C#."],
  ["Die Kaution ist 2.500 Euro für die Wohnung.", "The deposit is €2.50.", "2.50", "The deposit is €2,500."],
  ["The rate is 1.5% of the sum.", "Der Satz ist 15 % von der Summe.", "15", "Der Satz ist 1,5 % von der Summe."],
  ["Le dépôt est de 1 250 € pour le mois.", "The deposit is €1,520.", "1,520", "The deposit is €1,250."],
  ["Lunch is ~~$15~~ $20.", "Lunch is $15.", "struck out", "Lunch used to be $15."],
  [
    "- ~~Parking is free for staff~~\n- Bikes go in the shed",
    "Parking is free for staff.",
    "struck out",
    "Parking is no longer free for staff.",
  ],
  [
    "- [x] Keys returned\n- [ ] Laptop wiped",
    "The laptop has been wiped.",
    "unticked",
    "The laptop must still be wiped.",
  ],
  [
    DRAFT,
    "Hotels are covered up to $240 a night.",
    "only proposes",
    "The draft would cover hotels up to $240 a night.",
  ],
  [
    "Do we close the Leeds office?",
    "We close the Leeds office.",
    "only asks",
    "It was asked whether to close the Leeds office.",
  ],
  [
    "Overtime is paid only if a manager agrees.",
    "Overtime is paid.",
    "only if a manager",
    "With a manager who agrees, overtime is paid.",
  ],
  [FEES, "A desk is $2,474 a year ($214.50 × 12).", "is 2574", "A desk is $2,574 a year ($214.50 × 12)."],
  [FEES, "$630 − $214.50 = $425.50", "is 415.5", "$630 − $214.50 = $415.50"],
  [FEES, "An office costs $425.50 more than a desk.", "425.50", "An office costs $415.50 more than a desk."],
])("beside %j", (source, wrong, reason, right) => {
  it(`fails ${wrong}`, () =>
    expect(check(wrong, source)).toMatchObject({ hard: true, reason: expect.stringContaining(reason) }));
  it(`lets ${right} through`, () => expect(check(right, source)?.reason).toBeUndefined());
});

it.each([
  ["An office is $7,560 a year.", FEES, "$630 a month is $7,560 a year."],
  ["Members pay $504 for an office.", FEES, "$630 less 20% is $504."],
  ["Three desks cost $643.50.", FEES, "$214.50 times 3 is $643.50.", "What do 3 desks cost?"],
  ["Members get a fifth of the price off.", FEES, "20% is a fifth."],
  ["Revenue grew by 15.2%.", ACCOUNTS, "The rise from 7,310 to 8,420 is about 15.2%."],
  ["Revenue over both years came to 15,730.", ACCOUNTS, "8,420 plus 7,310 is 15,730."],
  [
    "Revenue rose by $1.11 million.",
    ACCOUNTS,
    "The difference between 8,420 and 7,310, in thousands, is $1.11 million.",
  ],
  ["It shuts at 6 pm.", "It shuts at 18:00.", "18:00 is 6 pm."],
  ["Notice is 2 weeks.", "Notice is 14 days.", "14 days is 2 weeks."],
  ["The run is about 6 miles.", "The run is 10 km.", "10 km is about 6 miles."],
  ["It has over 260,000 users.", "It has 261,480 users.", "261,480 is over 260,000."],
  ["Return it by 2 April.", "Return it within 30 days.", "2 April is 30 days after 3 March.", "It came on 3 March."],
  ["Your $80 order ships free.", "Orders over $50 ship free.", "$80 is more than $50.", "Does an $80 order ship free?"],
])("works out %s", (claim, source, working, question) => {
  expect(check(claim, source, question)).toBeUndefined();
  expect(workedOut(caseOf(claim, source, question))).toEqual([working]);
});

it("takes no sum by chance for a working", () => {
  const source = "Returns take 30 days. Delivery takes 5 days. Repairs take 10 days. Credit takes 15 days.";
  for (const days of [20, 25, 35, 40, 45]) expect(check(`Returns take ${days} days.`, source)?.hard).toBe(true);
});

it("leaves a sum over a large table that it cannot redo to a later stage", () => {
  const rows = Array.from({ length: 20 }, (_, at) => `| Shop ${"ABCDEFGHIJKLMNOPQRST"[at]} | ${1000 + at * 37} |`);
  const source = `| Shop | Sales |\n|---|---|\n${rows.join("\n")}`;
  expect(check("Total sales were 27,030.", source)).toBeUndefined();
  expect(check("Shop B sold 27,030.", source)?.hard).toBe(true);
});

it("says whether the source says otherwise or lacks it", () => {
  expect(check("The tenant must give 45 days of notice.", NOTICE).doubt).toBe("contradicted");
  expect(check("Pets cost $300.", NOTICE).doubt).toBe("unsupported");
});

it.each([
  ["The deadline is 30 days, until 1 May 2027.", "Die Frist beträgt dreißig Tage und endet mit dem 1. Mai 2027."],
  ["Le délai est de 30 jours, au 3 mars 2027.", "The deadline is thirty days, on March 3, 2027."],
  ["Die Regel ist „keine Hunde im Büro“ für die Gäste.", "The rule for guests is no dogs in the office."],
])("leaves the translation %s to a later stage", (claim, source) => {
  expect(check(claim, source)).toBeUndefined();
});

const said = { text: "Let us wait.", title: "#ops", author: "Ines", date: "2026-03-02", kind: "message" };
it.each([
  ["The tenant must give 30 days of notice.", NOTICE, true],
  ["The landlord must give", NOTICE, false],
  ['Nobody needs to give "notice".', NOTICE, false],
  ["It is false that the tenant must give 30 days of notice.", NOTICE, false],
  ["Ines (#ops, 2026-03-02): “Let us wait.”", said, true],
  ["Omar (#ops, 2026-03-02): “Let us wait.”", said, false],
  ["Never: Share your badge.", "Never:\n- Share your badge.", true],
  ["Share your badge.", "Never:\n- Share your badge.", false],
  ["(superseded) Dogs are welcome.", { text: "Dogs are welcome.", status: "superseded" }, true],
  ["(superseded) Dogs are welcome.", "Dogs are welcome.", false],
  ["Fees are > 5%.", "Fees are < 5%.", false],
])("tells whether %s is a whole quotation", (claim, source, isWhole) => {
  expect(check(claim, source)?.verdict === "quoted").toBe(isWhole);
});

it("recomputes any year's cost, and fails one that is a dollar off", () => {
  const holds = fc.property(fc.integer({ min: 1001, max: 99_999 }), (cents) => {
    const source = `The licence costs $${(cents / 100).toFixed(2)} a month.`;
    const yearly = (off) => check(`It comes to $${((cents * 12 + off) / 100).toFixed(2)} a year.`, source)?.hard;
    expect([yearly(0), yearly(100)]).toEqual([undefined, true]);
  });
  fc.assert(holds, { seed: 1 });
});

describe("an amount from the question", () => {
  const APPROVERS =
    "| Amount | Approver |\n|---|---|\n| Up to $300 | Any support agent |\n| $300.01 to $1,500 | A support lead |\n| Over $1,500 | Finance |";
  const PARCELS = "Parcels under 2 kg go by post. Parcels between 2 kg and 30 kg go by courier.";
  const FREE = "Orders over $75 ship free.";
  const WINDOW = "You can return shoes within 30 days.";
  const asked = "Who must approve a refund of $800? How does a 5 kg parcel go, or a $60 order ship? And after 6 weeks?";

  it.each([
    ["Finance must approve a refund of $800.", APPROVERS, "$800 is between $300.01 and $1,500"],
    ["Any support agent can approve a refund of $800.", APPROVERS, "$800 is between $300.01 and $1,500"],
    ["A 5 kg parcel will go by post.", PARCELS, "5 kg is between 2 kg and 30 kg"],
    ["Your $60 order ships free.", FREE, "$60 is less than $75"],
    ["You can return shoes after 6 weeks.", WINDOW, "6 weeks is more than 30 days"],
  ])("is in another range than %s", (claim, source, reason) => {
    expect(check(claim, source, asked)).toMatchObject({ hard: true, reason: expect.stringContaining(reason) });
  });

  it("is left to the judge where the claim has words of its own", () => {
    const found = check("The Finance department has to approve a refund of $800.", APPROVERS, asked);
    expect([found.doubt, found.doubtful, found.hard]).toEqual(["contradicted", true, undefined]);
  });

  it.each([
    ["A support lead must approve a refund of $800.", APPROVERS],
    ["A refund of $800 goes to a support lead rather than Finance.", APPROVERS],
    ["Finance need not approve a refund of $800.", APPROVERS],
    ["$800 is below the $1,500 at which Finance approves.", APPROVERS],
    ["A 5 kg parcel goes by courier.", PARCELS],
    ["Your $60 order misses free shipping.", FREE],
    ["After 6 weeks it is too late to return shoes.", WINDOW],
  ])("does not fail %s", (claim, source) => {
    expect(check(claim, source, asked)).toBeUndefined();
  });
});

describe("a copy of a sentence", () => {
  const source =
    "Applications that reach us through Workable are read by the hiring team in Lisbon. Porto has a depot.";

  it.each([
    ["Applications that reach us through Workable are read by the hiring team in Porto.", "says Lisbon, not Porto"],
    ["Applications that reach us through Workable are not read by the hiring team in Lisbon.", "Workable are read by"],
  ])("is marked as %s", (claim, reason) => {
    expect(check(claim, source)).toMatchObject({ doubtful: true, reason: expect.stringContaining(reason) });
  });

  it("may change an ordinary word", () => {
    expect(
      check("Applications that reach us through Workable are seen by the hiring team in Lisbon.", source),
    ).toBeUndefined();
  });
});
