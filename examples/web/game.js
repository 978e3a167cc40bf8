// @ts-check
// The table in lock.js starts at the goal, so `moves` tells how far any position is from it.
import { moves } from "./lock.js";

const FIRST = "0000";

let position = FIRST;
let made = 0;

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
 * @param {number} wheel
 * @param {number} notches
 * @returns {string} The position after that turn.
 */
function turned(wheel, notches) {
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
  button.onclick = () => show(turned(wheel, notches), made + 1);
  return { wheel, notches, name, button };
}

const wheels = [...FIRST].map((_, wheel) => {
  const [up, digit, down] = [makeTurn(wheel, 1), document.createElement("output"), makeTurn(wheel, -1)];
  const column = document.createElement("div");
  column.className = "wheel";
  column.append(up.button, digit, down.button);
  element("#wheels").append(column);
  return { digit, turns: [up, down] };
});
const turns = wheels.flatMap((wheel) => wheel.turns);

/**
 * @param {string} newPosition
 * @param {number} newMade
 */
function show(newPosition, newMade) {
  [position, made] = [newPosition, newMade];
  const left = moves(position);
  wheels.forEach(({ digit }, wheel) => (digit.value = position[wheel]));
  for (const { button } of turns) {
    button.disabled = left <= 0;
    button.className = "";
  }
  element("#hint").toggleAttribute("disabled", left <= 0);
  element("#wheels").className = left < 0 ? "jammed" : left === 0 ? "open" : "";
  element("#status").textContent =
    left < 0 ? `Jammed on ${position}.`
    : left === 0 ? `Open in ${made} moves. The best is ${moves(FIRST)}.`
    : `Moves so far: ${made}.`;
}

function hint() {
  const left = moves(position);
  const best = turns.find(({ wheel, notches }) => moves(turned(wheel, notches)) === left - 1);
  if (!best) return;
  best.button.className = "hinted";
  element("#status").textContent = `Turn ${best.name}. Moves to go: ${left}.`;
}

element("#hint").onclick = hint;
element("#reset").onclick = () => show(FIRST, 0);
show(FIRST, 0);
