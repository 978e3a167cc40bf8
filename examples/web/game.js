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
  const up = makeTurn(wheel, 1);
  const down = makeTurn(wheel, -1);
  const digit = document.createElement("output");
  const column = document.createElement("div");
  column.className = "wheel";
  column.append(up.button, digit, down.button);
  return { column, digit, turns: [up, down] };
}

/** @param {Table} table */
function play(table) {
  const first = "0".repeat(table.wheels);
  if (table.start === first) {
    throw new Error(`its goal is ${first}, where play begins; build it with --start and the goal`);
  }
  const fewest = table.moves(first);
  const wheels = [...first].map((_, wheel) => makeWheel(wheel));
  const turns = wheels.flatMap((wheel) => wheel.turns);

  /**
   * @param {string} position
   * @param {number} made The moves so far.
   */
  function describe(position, made) {
    if (fewest < 0) return `This level can't be won: no route leads from ${first} to ${table.start}.`;
    if (table.isDeadend(position)) return `Jammed on ${position}.`;
    if (position !== table.start) return `Moves so far: ${made}.`;
    return `Open in ${made} ${made === 1 ? "move" : "moves"}. The best is ${fewest}.`;
  }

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
    element("#status").textContent = describe(position, made);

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
let loading = new AbortController();

async function load() {
  // A late reply to an earlier choice must not replace this one.
  loading.abort();
  loading = new AbortController();
  const { signal } = loading;

  const path = levels.value;
  element("#game").hidden = true;
  element("#status").textContent = "Loading…";
  try {
    // Ask the server each time, or the browser would keep a level that has been rebuilt.
    const response = await fetch(path, { signal, cache: "no-store" });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    play(new Table(await response.arrayBuffer()));
  } catch (error) {
    if (signal.aborted) return;
    const cause = error instanceof Error ? error.message : error;
    element("#status").textContent = `Can't load ${path}: ${cause}.`;
  }
}

levels.onchange = load;
// Not sooner: after Back, the browser restores the chosen level just before this event. A page
// that has persisted still has its game.
window.onpageshow = (event) => {
  if (!event.persisted) load();
};
