// In code and config a value is a credential by its key alone, however ordinary it looks.
import { isRandom } from "../../base/secret-places.ts";
import { isPlaceholder } from "./values.ts";
import { WITHHELD } from "./withhold.ts";

const SECRET_KEY =
  /(?:pass(?:word|phrase|code|wd)s?|\b(?:pwd|pass|pw|psk|pin|auth|authorization|cookie|credentials?|secrets|identified)|secret|token|(?:api|secret|access|private|licen[cs]e|encryption|signing|account|master|client|app) ?keys?)(?: (?:id|hash|value|data|base|b|prod|dev|old|new))?$/;
/** Everything under these is secret. */
const SECRET_GROUP = /\b(?:passwords|secrets|credentials|api keys|string data)$/;
const HOLDS_ITS_PARENT = /^(?:value|default|current|previous|prod|production|staging|dev)$/i;
/** A switch, or a reference to a secret that is kept elsewhere. */
const NO_SECRET = /^(?:true|false|null|none|yes|no|~|\d{0,3})$|^\$[{(]|^\{\{|^\$[A-Z_]+$|^<[^<>]*>$/i;

/** A name, perhaps its type, what assigns or passes a value to it, and a string: `pw: str = "…"`, `env("PW", "…")`. */
const ASSIGNED_STRING =
  /(?<![\w.-])([\w.-]{2,80})((?:["'\]]{0,2}(?::? [\w&]{1,20})?[ \t]{0,40}(?::=|=>|={1,3}|:|<-|\|\||\?\?)|["'],|\((?!["'][\w.-]{2,80}["'],)|(?<=PASSWORD|password|IDENTIFIED|identified) (?:BY|by)?)\s{0,40}(?:\(\n {0,40})?[bru@]?)("""|'''|["'`])((?:(?!\3)[^\\\n]|\\.){1,2000})(?=\3)/g;
const SETTING_LINE =
  /^([ \t]{0,40}(?:(?:export|ENV|ARG|set|-) )?["']?([\w.-]{2,80})["']?[ \t]{0,40}[=:][ \t]{0,40})([^\s"'`|>].*)$/gm;
/** In YAML, a secret's value may be on the lines below its name: as a block, or as a Kubernetes `value`. */
const VALUE_BELOW =
  /^( {0,40}(?:- name: ["']?([\w.-]{2,80})["']?\n {1,40}value: |([\w.-]{2,80}): [|>][-+]?\n {1,40}))(\S.*)/gm;

/** The kind of credential that stands under these keys, outermost first, if it is one. */
export function credentialUnder(keys: string[], value: string): string | undefined {
  if (NO_SECRET.test(value)) return undefined;
  const names = keys.map(wordsOfKey);
  const own = names.findLast((name) => !HOLDS_ITS_PARENT.test(name)) ?? "";
  const isKey = /\bkey$/.test(own) || names.some((name) => /^(?:env|environment|headers|tokens|keys)$/.test(name));
  return (
    SECRET_KEY.exec(own)?.[0] ??
    SECRET_GROUP.exec(names.findLast((name) => SECRET_GROUP.test(name)) ?? "")?.[0] ??
    (isKey && /^[\w+/=-]{16,}$/.test(value) && isRandom(value) ? "key" : undefined)
  );
}

/** Code without the strings that it gives to names such as `dbPassword`. In config, values need no quotation marks. */
export function withholdInCode(code: string, { isConfig = false } = {}): { text: string; kinds: string[] } {
  const kinds = new Set<string>();
  const safe = (name: string, value: string) => {
    const kind = credentialUnder([name], value);
    if (kind) kinds.add(kind);
    return kind ? WITHHELD : value;
  };
  const text = code
    .replace(ASSIGNED_STRING, (all, name, sign, quote, value) =>
      // In `["user", "password", "email"]`, the next string is only another name.
      sign.includes(",") && (isPlaceholder(value) || /^[a-z]+$/.test(name))
        ? all
        : name + sign + quote + safe(name, value),
    )
    .replace(VALUE_BELOW, (_, lead, listed, name, value) => lead + safe(listed ?? name, value))
    .replace(SETTING_LINE, (all, lead, name, value) => (isConfig ? lead + safe(name, value) : all));
  return { text, kinds: [...kinds] };
}

function wordsOfKey(key: string): string {
  return key
    .slice(-100)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ")
    .trim();
}
