// The container of Office's 1997 formats [MS-CFB]. The `cfb` library never returns from a file whose chains of sectors loop.

const [ENTRY, SMALL_SECTOR, SMALL_STREAM, LAST_SECTOR] = [128, 64, 4096, 0xfffffffa];

const [STORAGE, LONGEST_PATH] = [1, 1000];

/** Gives a stream at the top of the container by its name, or no bytes. */
export function streamsOf(file: Buffer): (name: string) => Buffer {
  const streams = streamsByPath(file);
  return (name) => streams.get(name)?.() ?? Buffer.alloc(0);
}

/** A reader for each stream, by its path. Throws a RangeError if the file is damaged. */
export function streamsByPath(file: Buffer): Map<string, () => Buffer> {
  const size = file.readUInt16LE(30) === 12 ? 4096 : 512;
  const sectors = file.subarray(size);
  const table = Buffer.concat(tableSectors(file, size).map((at) => sectorOf(sectors, size, at)));
  const chain = (start: number) => chainOf(sectors, size, table, start);
  const directory = chain(file.readUInt32LE(48));
  const root = sectorOf(directory, ENTRY, 0);
  let small: { sectors: Buffer; table: Buffer } | undefined;
  const smallChain = (start: number) => {
    small ??= { sectors: chain(root.readUInt32LE(116)), table: chain(file.readUInt32LE(60)) };
    return chainOf(small.sectors, SMALL_SECTOR, small.table, start);
  };
  const read = (entry: Buffer) => {
    const length = entry.readUInt32LE(120);
    const stream = length ? (length < SMALL_STREAM ? smallChain : chain)(entry.readUInt32LE(116)) : Buffer.alloc(0);
    if (stream.length < length) throw new RangeError();
    return stream.subarray(0, length);
  };
  const streams = new Map<string, () => Buffer>();
  // The entries of one folder form a tree. Each is visited once, whatever points to it.
  const folders = new Map([[root.readUInt32LE(76), ""]]);
  const reach = (id: number, folder: string) => folders.has(id) || folders.set(id, folder);
  for (const [id, folder] of folders) {
    if (id > LAST_SECTOR) continue;
    const entry = sectorOf(directory, ENTRY, id);
    const path = folder + entry.toString("utf16le", 0, entry.readUInt16LE(64) - 2);
    if (path.length > LONGEST_PATH) throw new RangeError();
    for (const sibling of [68, 72]) reach(entry.readUInt32LE(sibling), folder);
    if (entry[66] === STORAGE) reach(entry.readUInt32LE(76), `${path}/`);
    else streams.set(path, () => read(entry));
  }
  return streams;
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
