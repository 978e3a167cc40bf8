// Does what reader.c does, and holds the routes to the other answers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Table, TableError } from "./locktable.mjs";

function unlessForged(ask) {
  try {
    return ask();
  } catch (error) {
    if (!(error instanceof TableError)) throw error;
  }
}

function answer(table, code, at) {
  if (code.length !== table.wheels || /[^0-9]/.test(code)) {
    for (const method of ["moves", "isDeadend", "towardsStart", "route"]) {
      assert.throws(() => table[method](code), RangeError);
    }
    return "-2 -2 -2";
  }
  const moves = table.moves(code);
  // Every route of a maze would take long.
  const route = at % 97 === 0 ? unlessForged(() => table.route(code)) : undefined;
  if (route === null) assert.equal(moves, -1);
  if (route) {
    assert.deepEqual([route[0], route[moves], route.length], [table.start, code, moves + 1]);
    assert.deepEqual(route.map((code) => table.towardsStart(code)), [null, ...route.slice(0, -1)]);
  }
  const next = unlessForged(() => table.towardsStart(code));
  return `${moves} ${Number(table.isDeadend(code))} ${next ?? "-"}`;
}

for (const wrong of [2524, "lock.lkt", undefined]) assert.throws(() => new Table(wrong), TypeError);

const codes = readFileSync("codes.txt", "utf8").split("\n").slice(0, -1);
process.argv.slice(2).forEach((path, nth) => {
  const unaligned = Uint8Array.from([0, ...readFileSync(path)]).subarray(1);
  const bytes = nth % 2 === 0 ? unaligned : unaligned.slice().buffer;
  try {
    const table = new Table(bytes);
    new Uint8Array(bytes.buffer ?? bytes).fill(0);
    assert.throws(() => table.moves(Number(table.start)), RangeError);
    console.log(`${table.start} ${table.wheels}`);
    console.log(codes.map((code, at) => answer(table, code, at)).join("\n"));
  } catch (error) {
    if (!(error instanceof TableError)) throw error;
    console.log(`refused: ${error.message}`);
  }
});
