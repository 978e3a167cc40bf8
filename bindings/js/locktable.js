// @ts-check
// Reads the tables that `locktable build` writes, in a browser or in Node.

const SIGNATURE = [0x89, 0x4c, 0x4b, 0x54, 0x0d, 0x0a, 0x1a, 0x0a];
const HEADER_LENGTH = 20;
const CHECKSUM_LENGTH = 4;

/** The bytes are not a sound table. */
export class TableError extends Error {
  name = "TableError";
}

/** The fewest turns to every code of one lock. A code is text with a digit for each wheel. */
export class Table {
  #view;
  #entryBits;
  #start;

  /**
   * Opens a copy of the bytes, after checking their header, length and checksum.
   *
   * @param {Uint8Array | ArrayBuffer} bytes The content of a `.lkt` file.
   * @throws {TableError} If the bytes are not a table, are damaged, or have a newer format.
   */
  constructor(bytes) {
    if (typeof bytes?.byteLength !== "number") {
      throw new TypeError("a table is opened from a Uint8Array or an ArrayBuffer");
    }
    const copy = new Uint8Array(ArrayBuffer.isView(bytes) ? bytes : bytes.slice(0));
    const { entryBits, start } = check(copy);
    this.#view = new DataView(copy.buffer);
    this.#entryBits = entryBits;
    this.#start = start;
  }

  /** @returns {string} The code that moves are counted from. */
  get start() {
    return this.#start;
  }

  /** @returns {number} The lock's number of wheels. */
  get wheels() {
    return this.#start.length;
  }

  /**
   * The fewest turns from the start to `code`, or -1 if there is no route.
   *
   * @param {string} code
   * @returns {number}
   * @throws {RangeError} If `code` is malformed.
   */
  moves(code) {
    const entry = this.#entry(code);
    if (entry === 0 || entry === this.#cutOff) return -1;
    let moves = 2 * (entry - 1);
    for (let wheel = 0; wheel < code.length; wheel++) {
      const apart = Math.abs(code.charCodeAt(wheel) - this.#start.charCodeAt(wheel));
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
    return this.#entry(code) === 0;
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

  /** @returns {number} The entry of a code that is cut off: all ones. */
  get #cutOff() {
    return 0xffffffff >>> (32 - this.#entryBits);
  }

  /**
   * @param {string} code
   * @returns {number} 0 for a deadend, `#cutOff`, or else 1 + half of the code's detour.
   */
  #entry(code) {
    if (typeof code !== "string" || code.length !== this.wheels || /\D/.test(code)) {
      throw new RangeError(`not a code of ${this.wheels} digits: ${String(code)}`);
    }
    // The checksum follows the entries, so there are four bytes to load from any of them.
    const bit = Number(code) * this.#entryBits;
    const word = this.#view.getUint32(HEADER_LENGTH + (bit >>> 3), true);
    return ((word >>> (bit % 8)) & this.#cutOff) >>> 0;
  }
}

/**
 * @param {Uint8Array} bytes A whole buffer.
 * @returns {{ entryBits: number, start: string }} What the header says, if the table is sound.
 */
function check(bytes) {
  const [view, length] = [new DataView(bytes.buffer), bytes.length];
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
