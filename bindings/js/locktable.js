// @ts-check
// Reads the tables that `locktable build` writes, in a browser or in Node.

const SIGNATURE = [0x89, 0x4c, 0x4b, 0x54, 0x0d, 0x0a, 0x1a, 0x0a];
const HEADER_LENGTH = 20;
const CHECKSUM_LENGTH = 4;

// The key of a table's content. A private field would not be found through a Proxy, such as Vue's.
const CONTENT = Symbol("content");

/** The bytes are not a sound table. */
export class TableError extends Error {
  name = "TableError";
}

/** The fewest turns to every code of one lock. A code is text with a digit for each wheel. */
export class Table {
  /**
   * @internal
   * @type {ReturnType<typeof readContent>}
   */
  [CONTENT];

  /**
   * Opens a copy of the bytes, after checking their header, length and checksum.
   *
   * @param {ArrayBufferView | ArrayBufferLike} bytes The content of a `.lkt` file.
   * @throws {TableError} If the bytes are not a table, are damaged, or have a newer format.
   */
  constructor(bytes) {
    this[CONTENT] = readContent(copyOf(bytes));
  }

  /** @returns {string} The code that moves are counted from. */
  get start() {
    return this[CONTENT].start;
  }

  /** @returns {number} The lock's number of wheels. */
  get wheels() {
    return this[CONTENT].start.length;
  }

  /**
   * The fewest turns from the start to `code`, or -1 if there is no route.
   *
   * @param {string} code
   * @returns {number}
   * @throws {RangeError} If `code` is malformed.
   */
  moves(code) {
    const { start, cutOff, entryOf } = this[CONTENT];
    const entry = entryOf(code);
    if (entry === 0 || entry === cutOff) return -1;
    let moves = 2 * (entry - 1);
    for (let wheel = 0; wheel < code.length; wheel++) {
      const apart = Math.abs(code.charCodeAt(wheel) - start.charCodeAt(wheel));
      moves += Math.min(apart, 10 - apart);
    }
    return moves;
  }

  /**
   * Whether `code` jams the lock.
   *
   * @param {string} code
   * @returns {boolean}
   * @throws {RangeError} If `code` is malformed.
   */
  isDeadend(code) {
    return this[CONTENT].entryOf(code) === 0;
  }

  /**
   * The next code on a shortest route from `code` to the start. It is null at the start, and where
   * there is no route.
   *
   * @param {string} code
   * @returns {string | null}
   * @throws {RangeError} If `code` is malformed.
   * @throws {TableError} If the entries around it are forged.
   */
  towardsStart(code) {
    const moves = this.moves(code);
    if (moves <= 0) return null;
    for (let wheel = code.length - 1; wheel >= 0; wheel--) {
      for (const notches of [1, 9]) {
        const digit = (Number(code[wheel]) + notches) % 10;
        const turned = code.slice(0, wheel) + digit + code.slice(wheel + 1);
        if (this.moves(turned) === moves - 1) return turned;
      }
    }
    throw new TableError(
      `the table is wrong: the entry for ${code} does not follow from its neighbours`,
    );
  }

  /**
   * A shortest route from the start to `target`, both included, or null if there is none.
   *
   * @param {string} target
   * @returns {string[] | null}
   * @throws {RangeError} If `target` is malformed.
   * @throws {TableError} If the entries along the way are forged.
   */
  route(target) {
    if (this.moves(target) < 0) return null;
    // The moves fall at each step, so even a forged table can't make this loop.
    const route = [target];
    for (let code = this.towardsStart(target); code !== null; code = this.towardsStart(code)) {
      route.push(code);
    }
    return route.reverse();
  }
}

/**
 * @param {ArrayBufferView | ArrayBufferLike} bytes
 * @returns {Uint8Array} The same bytes, in a buffer of their own.
 */
function copyOf(bytes) {
  if (ArrayBuffer.isView(bytes)) {
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength).slice();
  }
  // `instanceof` would refuse a buffer from another frame.
  if (typeof bytes?.byteLength !== "number") {
    throw new TypeError("a table is opened from an ArrayBuffer, a typed array or a DataView");
  }
  return new Uint8Array(bytes).slice();
}

/**
 * An entry is 0 for a deadend, `cutOff` for a code that is cut off, and else 1 + half its detour.
 *
 * @param {Uint8Array} bytes A whole buffer.
 * @returns {{ start: string, cutOff: number, entryOf: (code: string) => number }}
 */
function readContent(bytes) {
  const { entryBits, start } = check(bytes);
  const view = new DataView(bytes.buffer);
  const cutOff = 0xffffffff >>> (32 - entryBits);

  /** @param {string} code */
  function entryOf(code) {
    const bit = indexOf(code, start.length) * entryBits;
    // The checksum follows the entries, so there are four bytes to load from any of them.
    const word = view.getUint32(HEADER_LENGTH + (bit >>> 3), true);
    return ((word >>> (bit % 8)) & cutOff) >>> 0;
  }
  return { start, cutOff, entryOf };
}

/**
 * @param {unknown} code
 * @param {number} wheels
 * @returns {number} The code as a number, if it is well formed.
 */
function indexOf(code, wheels) {
  if (typeof code !== "string") {
    const example = "0".repeat(wheels);
    throw new RangeError(`a code is text, such as "${example}", and not of type ${typeof code}`);
  }
  if (code.length !== wheels || /\D/.test(code)) {
    throw new RangeError(`not a code of ${wheels} digits: ${code}`);
  }
  return Number(code);
}

/**
 * @param {Uint8Array} bytes A whole buffer.
 * @returns {{ entryBits: number, start: string }} What the header says, if the table is sound.
 */
function check(bytes) {
  const view = new DataView(bytes.buffer);
  const length = bytes.length;
  /** @type {(holds: boolean, otherwise: string) => void} */
  const ensure = (holds, otherwise) => {
    if (!holds) throw new TableError(otherwise);
  };
  /** @type {(holds: boolean, field: string, found: number) => void} */
  const ensureField = (holds, field, found) =>
    ensure(holds, `the table is damaged: its header gives ${found} as the ${field}`);

  const isSigned = SIGNATURE.every((byte, at) => at >= length || bytes[at] === byte);
  ensure(isSigned, "not a lock table: it does not begin with a table's signature");
  ensure(length >= HEADER_LENGTH, `the table is cut short: ${length} bytes are not even a header`);

  const version = view.getUint16(8, true);
  const wheels = view.getUint8(10);
  const entryBits = view.getUint8(11);
  const start = view.getUint32(12, true);
  const deadends = view.getUint32(16, true);
  const codes = 10 ** wheels;
  ensure(version <= 1, `the table has the newer format version ${version}; upgrade locktable`);
  ensureField(version === 1, "format version", version);
  ensureField(wheels >= 1 && wheels <= 8, "number of wheels", wheels);
  ensureField([2, 4, 8, 16, 32].includes(entryBits), "entry width", entryBits);
  ensureField(start < codes, "start", start);
  ensureField(deadends <= codes, "number of deadends", deadends);

  const end = HEADER_LENGTH + Math.ceil((codes * entryBits) / 8);
  const expected = end + CHECKSUM_LENGTH;
  ensure(length === expected, `the table is damaged: it has ${length} bytes, not ${expected}`);
  const isIntact = crc32(bytes.subarray(0, end)) === view.getUint32(end, true);
  ensure(isIntact, "the table is damaged: its checksum is wrong");
  return { entryBits, start: String(start).padStart(wheels, "0") };
}

const CRC_REMAINDERS = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0xedb88320 : crc >>> 1;
  return crc;
});

/**
 * @param {Uint8Array} bytes
 * @returns {number} Their CRC-32, as zlib computes it.
 */
function crc32(bytes) {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) {
    crc = (crc >>> 8) ^ CRC_REMAINDERS[(crc ^ bytes[at]) & 0xff];
  }
  return ~crc >>> 0;
}
