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

/** The ways to hold `content`. Each view lies in the middle of a larger buffer. */
function holders(content) {
  const { length } = content;
  const padded = (before) => Uint8Array.from([...Array(before).fill(0), ...content, 0]).buffer;
  const shared = new SharedArrayBuffer(length);
  new Uint8Array(shared).set(content);
  return [
    new Uint8Array(padded(1), 1, length),
    new DataView(padded(1), 1, length),
    length % 4 === 0 ? new Float32Array(padded(4), 4, length / 4) : Buffer.from(padded(1), 1, length),
    Uint8Array.from(content).buffer,
    shared,
  ];
}

/** Wraps `target`, and each object that is read from it, as frameworks do to see changes. */
function observed(target) {
  if (typeof target !== "object") return target;
  return new Proxy(target, { get: (...access) => observed(Reflect.get(...access)) });
}

function report(bytes) {
  try {
    const table = new Table(bytes);
    new Uint8Array(bytes.buffer ?? bytes).fill(0);
    assert.throws(() => table.moves(Number(table.start)), /^RangeError: a code is text/);
    assert.equal(answer(observed(table), table.start, 0), answer(table, table.start, 0));
    const answers = codes.map((code, at) => answer(table, code, at));
    return `${table.start} ${table.wheels}\n${answers.join("\n")}`;
  } catch (error) {
    if (!(error instanceof TableError)) throw error;
    return `refused: ${error.message}`;
  }
}

const codes = readFileSync("codes.txt", "utf8").split("\n").slice(0, -1);
for (const path of process.argv.slice(2)) {
  const reports = new Set(holders(readFileSync(path)).map(report));
  assert.equal(reports.size, 1, `what holds ${path} makes a difference`);
  console.log(...reports);
}
