//! A route over the map.
//!
//! Most turns jump across the picture, so each is an arc of its own, dashed if a wheel wraps, and
//! the codes carry their number of moves.

use locktable::Code;
use svg::node::element::{Circle, Group, Path};

use super::layout::{LEFT, Layout, label};

/// Vermilion stands out from viridis with any colour vision.
const COLOUR: &str = "#d55e00";
/// A longer route has a number on only some of its codes.
const MAX_NUMBERS: usize = 50;
/// How many codes the caption spells out.
const MAX_LISTED: usize = 21;

pub fn draw(target: Code, route: Option<&[Code]>, layout: &Layout) -> Group {
    let caption =
        |line: u32, size, text: &str| label(LEFT, layout.bottom() + 8 + 21 * line, size, text);
    let Some(route) = route else {
        return Group::new().add(caption(1, 15, &format!("There is no route to {target}.")));
    };
    let centre = |code| {
        let (x, y) = layout.corner(code);
        (x + layout.cell / 2, y + layout.cell / 2)
    };
    let moves = route.len() - 1;
    let thickness = if moves > 10 * MAX_NUMBERS { 0.7 } else { 1.8 };

    let mut group = Group::new();
    for wraps in [false, true] {
        let turns = route.windows(2).filter(|turn| is_wrap(turn[0], turn[1]) == wraps);
        let arcs: String =
            turns.map(|turn| arc(centre(turn[0]), centre(turn[1]), layout)).collect();
        let path = Path::new().set("d", arcs).set("fill", "none");
        let line = path.clone().set("stroke", COLOUR).set("stroke-width", thickness);
        group = group
            .add(path.set("stroke", "white").set("stroke-width", 2.0 * thickness))
            .add(if wraps { line.set("stroke-dasharray", "5 4") } else { line });
    }

    let every = moves.div_ceil(MAX_NUMBERS).max(1);
    for step in (0..moves).step_by(every).chain([moves]) {
        let ((x, y), number) = (centre(route[step]), step.to_string());
        let size = if layout.cell > 10 { 20 } else { 8 };
        let radius = f64::from(size) * (0.3 + 0.3 * number.len() as f64);
        let disc = Circle::new().set("cx", x).set("cy", y).set("r", format!("{radius:.1}"));
        group = group
            .add(disc.set("fill", "white").set("stroke", COLOUR))
            .add(label(x, y + size * 3 / 8, size, &number).set("text-anchor", "middle"));
    }

    let mut codes: Vec<String> = route.iter().map(Code::to_string).collect();
    if codes.len() > MAX_LISTED {
        codes.splice(MAX_LISTED - 2..moves, ["…".to_owned()]);
    }
    let key = "Discs count the moves. A dashed arc is a wheel that wraps between 9 and 0.";
    group
        .add(caption(1, 15, &format!("A shortest route to {target}. Moves: {moves}.")))
        .add(caption(2, 12, &codes.join(" → ")))
        .add(caption(3, 12, key))
}

fn is_wrap(from: Code, to: Code) -> bool {
    from.index().abs_diff(to.index()).is_multiple_of(9)
}

/// Bends, so that turns along one line don't hide each other, but not over the axes.
fn arc((x, y): (u32, u32), (to_x, to_y): (u32, u32), layout: &Layout) -> String {
    let [x, y, to_x, to_y] = [x, y, to_x, to_y].map(i64::from);
    let (right, down) = (to_x - x, to_y - y);
    let bend = |length: i64| (length / 4).clamp(-50, 50);
    let via = |side: i64| (right / 2 + side * bend(down), down / 2 - side * bend(right));
    let (via_x, via_y) = if layout.contains(x + via(1).0, y + via(1).1) { via(1) } else { via(-1) };
    format!("M{x} {y}q{via_x} {via_y} {right} {down}")
}
