// Answers each line with an exported module.
import { readFileSync } from "node:fs";
import { moves, table } from "./lock.mjs";

if (table.route(table.start).length !== 1) throw new Error("the table is not for this lock");

for (const line of readFileSync(0, "utf8").split("\n").slice(0, -1)) {
  try {
    console.log(moves(line));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    console.log(-2);
  }
}
