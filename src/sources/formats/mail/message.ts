/** A message, whichever kind of file it came from. */
export type Message = {
  subject?: string;
  from?: string;
  to: string[];
  /** YYYY-MM-DD. */
  date?: string;
  isDraft?: boolean;
  text?: string;
  html?: string;
  /** `isInline`: it is shown within the body, as a logo is. */
  attachments: { name: string; bytes: Uint8Array; isInline?: boolean }[];
};

export function personOf(name?: string, address?: string): string {
  return name && address && name !== address ? `${name} (${address})` : name || address || "";
}
