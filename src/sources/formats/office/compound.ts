// The container of Office's 1997 formats [MS-CFB]. The `cfb` library never returns from a file whose chains of sectors loop.

const [ENTRY, SMALL_SECTOR, SMALL_STREAM, LAST_SECTOR] = [128, 64, 4096, 0xfffffffa];

/** Gives a stream at the top of the container by its name, or no bytes. Throws a RangeError if the file is damaged. */
export function streamsOf(file: Buffer): (name: string) => Buffer {
  const size = file.readUInt16LE(30) === 12 ? 4096 : 512;
  const sectors = file.subarray(size);
  const table = Buffer.concat(tableSectors(file, size).map((at) => sectorOf(sectors, size, at)));
  const chain = (start: number) => chainOf(sectors, size, table, start);
  const directory = chain(file.readUInt32LE(48));
  const root = sectorOf(directory, ENTRY, 0);
  const entries = new Map<string, Buffer>();
  // The entries of one folder form a tree. Those of an embedded file have the same names, and are not reached.
  const siblings = new Set([root.readUInt32LE(76)]);
  for (const id of siblings) {
    if (id > LAST_SECTOR) continue;
    const entry = sectorOf(directory, ENTRY, id);
    entries.set(entry.toString("utf16le", 0, entry.readUInt16LE(64) - 2), entry);
    siblings.add(entry.readUInt32LE(68)).add(entry.readUInt32LE(72));
  }
  return (name) => {
    const entry = entries.get(name);
    const length = entry?.readUInt32LE(120);
    if (!entry || !length) return Buffer.alloc(0);
    const start = entry.readUInt32LE(116);
    const stream =
      length < SMALL_STREAM
        ? chainOf(chain(root.readUInt32LE(116)), SMALL_SECTOR, chain(file.readUInt32LE(60)), start)
        : chain(start);
    if (stream.length < length) throw new RangeError();
    return stream.subarray(0, length);
  };
}

/** Where the table of chains is kept. The header lists its first sectors, and each further list ends in the place of the next. */
function tableSectors(file: Buffer, size: number): number[] {
  const count = file.readUInt32LE(44);
  if (count > file.length / size) throw new RangeError();
  const places: number[] = [];
  let [list, next] = [file.subarray(76, 512), file.readUInt32LE(68)];
  while (places.length < count) {
    if (!list.length) {
      const sector = sectorOf(file.subarray(size), size, next);
      [list, next] = [sector.subarray(0, size - 4), sector.readUInt32LE(size - 4)];
    }
    places.push(list.readUInt32LE(0));
    list = list.subarray(4);
  }
  return places;
}

function chainOf(sectors: Buffer, size: number, table: Buffer, start: number): Buffer {
  const parts: Buffer[] = [];
  for (let at = start; at <= LAST_SECTOR; at = table.readUInt32LE(4 * at)) {
    if (parts.push(sectorOf(sectors, size, at)) > Math.ceil(sectors.length / size)) throw new RangeError();
  }
  return Buffer.concat(parts);
}

function sectorOf(sectors: Buffer, size: number, at: number): Buffer {
  if (at * size >= sectors.length) throw new RangeError();
  return sectors.subarray(at * size, (at + 1) * size);
}
