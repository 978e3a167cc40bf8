// @ts-check
// A level is a table that starts at the goal, so `moves` tells how far any position is from it.
import { Table } from "./locktable.js";

/**
 * @param {string} selector
 * @returns {HTMLElement}
 */
function element(selector) {
  const found = document.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @param {string} position
 * @param {number} wheel
 * @param {number} notches
 * @returns {string} The position after that turn.
 */
function turned(position, wheel, notches) {
  const digit = (Number(position[wheel]) + notches + 10) % 10;
  return position.slice(0, wheel) + digit + position.slice(wheel + 1);
}

/**
 * @param {number} wheel
 * @param {number} notches
 */
function makeTurn(wheel, notches) {
  const name = `wheel ${wheel + 1} ${notches > 0 ? "up" : "down"}`;
  const button = document.createElement("button");
  button.textContent = notches > 0 ? "▲" : "▼";
  button.ariaLabel = `Turn ${name}`;
  return { wheel, notches, name, button };
}

/** @param {number} wheel */
function makeWheel(wheel) {
  const [up, down] = [makeTurn(wheel, 1), makeTurn(wheel, -1)];
  const [column, digit] = [document.createElement("div"), document.createElement("output")];
  column.className = "wheel";
  column.append(up.button, digit, down.button);
  return { column, digit, turns: [up, down] };
}

/** @param {Table} table */
function play(table) {
  const first = "0".repeat(table.wheels);
  const wheels = [...first].map((_, wheel) => makeWheel(wheel));
  const turns = wheels.flatMap((wheel) => wheel.turns);

  /**
   * @param {string} position
   * @param {number} made The moves so far.
   */
  function show(position, made) {
    const left = table.moves(position);
    const choices = turns.map((turn) => ({ ...turn, to: turned(position, turn.wheel, turn.notches) }));
    const jams = choices.map(({ to }) => to).filter((to) => table.isDeadend(to));

    wheels.forEach(({ digit }, wheel) => (digit.value = position[wheel]));
    for (const { button, to } of choices) {
      button.disabled = left <= 0;
      button.className = "";
      button.onclick = () => show(to, made + 1);
    }
    element("#wheels").className = left < 0 ? "jammed" : left === 0 ? "open" : "";
    element("#jams").textContent = `Deadends one turn away: ${jams.sort().join(", ") || "none"}.`;
    element("#status").textContent =
      left < 0 ? `Jammed on ${position}.`
      : left === 0 ? `Open in ${made} moves. The best is ${table.moves(first)}.`
      : `Moves so far: ${made}.`;

    const next = table.towardsStart(position);
    const best = choices.find(({ to }) => to === next);
    element("#hint").toggleAttribute("disabled", !best);
    element("#hint").onclick = () => {
      if (!best) return;
      best.button.className = "hinted";
      element("#status").textContent = `Turn ${best.name}. Moves to go: ${left}.`;
    };
  }

  element("#goal").textContent = table.start;
  element("#wheels").replaceChildren(...wheels.map(({ column }) => column));
  element("#reset").onclick = () => show(first, 0);
  show(first, 0);
  element("#game").hidden = false;
}

const levels = /** @type {HTMLSelectElement} */ (element("#level"));

async function load() {
  const path = levels.value;
  element("#game").hidden = true;
  element("#status").textContent = "Loading…";
  try {
    const response = await fetch(path);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const table = new Table(await response.arrayBuffer());
    // The player may have chosen another level in the meantime.
    if (path === levels.value) play(table);
  } catch (error) {
    const cause = error instanceof Error ? error.message : error;
    if (path === levels.value) element("#status").textContent = `Can't load ${path}: ${cause}.`;
  }
}

levels.onchange = load;
load();
