// <generated>
// </generated>
// <generated>
import { Table } from "../../../../../bindings/js/locktable.js";
// </generated>

// The table's file, in hexadecimal.
// <generated>
const HEX = "894c4b540d0a1a0a010001020000000002000000153f0554947c25";
// </generated>

/** The table that was exported. */
export const table = new Table(
  new Uint8Array(HEX.length / 2).map((_, at) => parseInt(HEX.slice(2 * at, 2 * at + 2), 16)),
);

/**
 * The fewest turns from the start to `code`, or -1 if there is no route.
 *
 * @param {string} code Text with a digit for each wheel.
 * @returns {number}
 * @throws {RangeError} If `code` is anything else.
 */
export function moves(code) {
  return table.moves(code);
}
