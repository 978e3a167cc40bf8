// <generated>
// </generated>
// @ts-check

/**
 * The fewest turns from the start to `code`, or -1 if there is no route.
 *
 * @param {string} code Text with a digit for each wheel.
 * @returns {number}
 * @throws {RangeError} If `code` is anything else.
 */
export function moves(code) {
  if (typeof code !== "string" || code.length !== START.length || /\D/.test(code)) {
    throw new RangeError(`not a code of ${START.length} digits: ${String(code)}`);
  }

  const bit = Number(code) * ENTRY_BITS;
  let word = 0;
  for (let byte = Math.ceil(ENTRY_BITS / 8) - 1; byte >= 0; byte--) {
    const at = 2 * (Math.floor(bit / 8) + byte);
    word = word * 256 + parseInt(ENTRIES.slice(at, at + 2), 16);
  }
  const entry = (word >>> bit % 8) % 2 ** ENTRY_BITS;
  if (entry === 0 || entry === 2 ** ENTRY_BITS - 1) return -1;

  let total = 2 * (entry - 1);
  for (let wheel = 0; wheel < code.length; wheel++) {
    const apart = Math.abs(Number(code[wheel]) - Number(START[wheel]));
    total += Math.min(apart, 10 - apart);
  }
  return total;
}

// An entry for each code, lowest bits first, in hexadecimal bytes: 0 for a
// deadend, all ones for a code that is cut off, and otherwise 1 + half of its detour.
// <generated>
const START = "0";
const ENTRY_BITS = 2;
const ENTRIES = "555505";
// </generated>
