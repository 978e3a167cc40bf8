//! The kinds of case. docs/setting.md names the mistake that each catches.

use anyhow::Result;

use super::draw::Draw;
use super::puzzle::{
    BACKWARD, FORWARD, Puzzle, WHEELS, code, digits, end, start, turned, walls_around,
};

pub struct Kind {
    pub name: &'static str,
    /// How many of each 50 cases are of this kind. They get the variants from 0 up.
    variants: usize,
    pub make: Make,
}

type Make = fn(&mut Draw, usize) -> Result<Puzzle>;

const fn kind(name: &'static str, variants: usize, make: Make) -> Kind {
    Kind { name, variants, make }
}

const KINDS: &[Kind] = &[
    kind("one-deadend", 1, one_deadend),
    kind("dead-start", 2, dead_start),
    kind("zero-moves", 2, zero_moves),
    kind("maze", 2, maze),
    kind("sealed-target", 1, sealed_target),
    kind("sealed-start", 1, sealed_start),
    kind("sealed-region", 2, sealed_region),
    kind("wrap-backward", WHEELS, wrap_backward),
    kind("wrap-forward", WHEELS, wrap_forward),
    kind("one-best-route", 12, one_best_route),
    kind("decoy", WHEELS, decoy),
    kind("lead-away", 2, lead_away),
    kind("right-wheel", 1, right_wheel),
    kind("full-circle", 2, full_circle),
    kind("most-deadends", 2, most_deadends),
    kind("repeats", 2, repeats),
    kind("few-moves", 3, few_moves),
    kind("inside-region", 1, inside_region),
    kind("farthest-code", 1, farthest_code),
    kind("highest-code", 1, highest_code),
];

/// Kinds and their variants without end. Each kind comes once before any comes again.
pub fn in_turn() -> impl Iterator<Item = (&'static Kind, usize)> {
    let rounds = KINDS.iter().map(|kind| kind.variants).max().unwrap_or(0);
    (0..rounds).cycle().flat_map(|variant| {
        let kinds = KINDS.iter().filter(move |kind| variant < kind.variants);
        kinds.map(move |kind| (kind, variant))
    })
}

/// The only deadend lies on the only direct route.
fn one_deadend(draw: &mut Draw, _: usize) -> Result<Puzzle> {
    let wheel = draw.below(WHEELS);
    let way = draw.one_of(&[FORWARD, BACKWARD]);
    let notches = draw.number(2..=3);
    let deadend = turned(start(), wheel, way * draw.number(1..=notches - 1));
    Ok(draw.puzzle(vec![deadend], turned(start(), wheel, way * notches)))
}

/// Alone and next to the target; then among many.
fn dead_start(draw: &mut Draw, variant: usize) -> Result<Puzzle> {
    if variant == 0 {
        let target = draw.one_of(&walls_around(&[start()]));
        return Ok(draw.puzzle(vec![start()], target));
    }
    let target = draw.far_code();
    let open = draw.puzzle(vec![], target);
    let mut puzzle = draw.padded(open, draw.max_deadends - 1)?;
    puzzle.deadends.push(start());
    Ok(puzzle)
}

/// In the open; then with no move to make.
fn zero_moves(draw: &mut Draw, variant: usize) -> Result<Puzzle> {
    let walls = match variant {
        0 => vec![draw.far_code()],
        _ => walls_around(&[start()]),
    };
    Ok(draw.puzzle(walls, start()))
}

/// One move in the open; then one and two in a corridor, with no other move to make.
fn few_moves(draw: &mut Draw, variant: usize) -> Result<Puzzle> {
    let path = draw.path(variant.max(1));
    let walls = match variant {
        0 => vec![draw.far_code()],
        _ => walls_around(&path),
    };
    Ok(draw.puzzle(walls, end(&path)))
}

/// A search reaches it after every other code.
fn farthest_code(draw: &mut Draw, _: usize) -> Result<Puzzle> {
    let open = draw.puzzle(vec![], code([5; WHEELS]));
    draw.padded(open, 1)
}

fn highest_code(draw: &mut Draw, _: usize) -> Result<Puzzle> {
    let open = draw.puzzle(vec![], code([9; WHEELS]));
    draw.padded(open, 100)
}

fn most_deadends(draw: &mut Draw, variant: usize) -> Result<Puzzle> {
    let maze = maze(draw, variant)?;
    draw.padded(maze, draw.max_deadends)
}

/// A start with one exit, and yet eight deadends beside it; then a maze with each deadend twice.
fn repeats(draw: &mut Draw, variant: usize) -> Result<Puzzle> {
    if variant == 0 {
        let mut puzzle = sealed_start(draw, variant)?;
        puzzle.deadends[0] = puzzle.deadends[1];
        return Ok(puzzle);
    }
    let maze = draw.maze(draw.max_deadends / 2)?;
    Ok(draw.puzzle(maze.deadends.repeat(2), maze.target))
}

fn sealed_start(draw: &mut Draw, _: usize) -> Result<Puzzle> {
    let target = draw.far_code();
    Ok(draw.puzzle(walls_around(&[start()]), target))
}

fn sealed_target(draw: &mut Draw, _: usize) -> Result<Puzzle> {
    let target = draw.far_code();
    Ok(draw.puzzle(walls_around(&[target]), target))
}

/// Around the start; then around the target.
fn sealed_region(draw: &mut Draw, variant: usize) -> Result<Puzzle> {
    let walls = walls_around(&draw.room());
    let target = draw.far_code();
    Ok(draw.puzzle(walls, target).reversed_if_odd(variant))
}

fn inside_region(draw: &mut Draw, _: usize) -> Result<Puzzle> {
    let room = draw.room();
    let target = draw.one_of(&room[room.len() / 2..]);
    Ok(draw.puzzle(walls_around(&room), target))
}

/// The short way takes one wheel from 0 to 9, and the others forward.
fn wrap_backward(draw: &mut Draw, wheel: usize) -> Result<Puzzle> {
    let mut notches = [0; WHEELS].map(|_| draw.number(0..=4));
    notches[wheel] = draw.number(6..=9);
    let open = draw.puzzle(vec![], code(notches));
    draw.padded(open, 10)
}

/// The start's only exit takes a wheel from 0 to 9, and the target needs it back at 0.
fn wrap_forward(draw: &mut Draw, wheel: usize) -> Result<Puzzle> {
    let mut notches = [0; WHEELS].map(|_| draw.number(1..=4));
    notches[wheel] = 0;
    let exit = turned(start(), wheel, BACKWARD);
    let walls = start().turns().filter(|&near| near != exit).collect();
    Ok(draw.puzzle(walls, code(notches)))
}

/// One wheel is wrong, and deadends bar both of its ways round.
fn right_wheel(draw: &mut Draw, _: usize) -> Result<Puzzle> {
    let wheel = draw.below(WHEELS);
    let digit = draw.number(2..=8);
    let walls = [draw.number(1..=digit - 1), draw.number(digit + 1..=9)];
    let walls = walls.map(|notches| turned(start(), wheel, notches));
    Ok(draw.puzzle(walls.to_vec(), turned(start(), wheel, digit)))
}

/// The only door of a room faces away from the other end.
fn lead_away(draw: &mut Draw, variant: usize) -> Result<Puzzle> {
    let mut walls = walls_around(&draw.room());
    // The target's digits are forward of 0, and the highest wall's are backward, or 0.
    walls.pop();
    let target = draw.code(2..=4);
    Ok(draw.puzzle(walls, target).reversed_if_odd(variant))
}

/// A corridor that takes each wheel through every notch, by way of 5555: forward, then backward.
fn full_circle(draw: &mut Draw, variant: usize) -> Result<Puzzle> {
    let way = [FORWARD, BACKWARD][variant];
    loop {
        let mut path = vec![start()];
        draw.extend(&mut path, [5; WHEELS], way);
        let rest = [0; WHEELS].map(|_| draw.number(6..=7));
        draw.extend(&mut path, rest, way);
        let puzzle = draw.puzzle(walls_around(&path), end(&path));
        if puzzle.has_only(&path)? {
            return Ok(puzzle);
        }
    }
}

/// The best route begins with a step back. The one that begins well is two moves longer.
fn decoy(draw: &mut Draw, wheel: usize) -> Result<Puzzle> {
    let target = draw.code(3..=4);
    let back_door = turned(target, wheel, FORWARD);
    let gaps = [turned(start(), wheel, FORWARD), turned(back_door, (wheel + 1) % WHEELS, FORWARD)];
    loop {
        let mut path = vec![start(), turned(start(), wheel, BACKWARD)];
        draw.extend(&mut path, digits(back_door), FORWARD);
        let mut walls = walls_around(&[&path[..], &[back_door]].concat());
        walls.retain(|wall| !gaps.contains(wall));
        let puzzle = draw.puzzle(walls, target);
        if puzzle.has_only(&path)? {
            return Ok(puzzle.reversed_if_odd(wheel));
        }
    }
}

/// One winding route is the shortest, and many are a little longer.
fn one_best_route(draw: &mut Draw, variant: usize) -> Result<Puzzle> {
    let path = draw.path(6 + 3 * variant);
    let corridor = draw.puzzle(walls_around(&path), end(&path));
    corridor.pruned(|fewer| fewer.has_only(&path))
}

/// Out of the maze; then into it.
fn maze(draw: &mut Draw, variant: usize) -> Result<Puzzle> {
    Ok(draw.maze(draw.max_deadends)?.reversed_if_odd(variant))
}
