//! The squares of the codes, and the legend that explains them.

use std::collections::BTreeMap;

use anyhow::Result;
use locktable::Table;
use svg::node::element::{Group, Path};

use super::layout::{LEFT, Layout, label};

const SCALE_WIDTH: u32 = 420;
const LEGEND_TOP: u32 = 56;
const SWATCH: u32 = 20;
const CUT_OFF: &str = "#a0a0a0";

/// Squares gathered into one path for each colour, which keeps the file small.
#[derive(Default)]
struct Canvas {
    fills: BTreeMap<String, String>,
    crosses: String,
}

impl Canvas {
    fn fill(&mut self, (x, y): (u32, u32), width: u32, height: u32, colour: &str) {
        *self.fills.entry(colour.to_owned()).or_default() +=
            &format!("M{x} {y}h{width}v{height}h-{width}z");
    }

    /// A shape as well as a colour, so that no eye takes a deadend for a code that is cut off.
    fn deadend(&mut self, (x, y): (u32, u32), side: u32) {
        let inset = side * 3 / 10;
        let arm = side * 4 / 10;
        self.crosses += &format!("M{} {}l{arm} {arm}m0 -{arm}l-{arm} {arm}", x + inset, y + inset);
    }
}

pub fn draw(table: &Table<'_>, layout: &Layout) -> Result<Group> {
    let most = table.codes().filter_map(|code| table.moves(code).ok()?).max();
    // Viridis reads the same with any colour vision, and in grey.
    let colour = |moves: u32| {
        let share = f64::from(moves) / f64::from(most.unwrap_or(0).max(1));
        format!("#{:x}", colorous::VIRIDIS.eval_continuous(share))
    };

    let mut canvas = Canvas::default();
    let mut cut_off = 0;
    let cell = layout.cell;
    for code in table.codes() {
        match table.moves(code)? {
            Some(moves) => canvas.fill(layout.corner(code), cell, cell, &colour(moves)),
            None if table.is_deadend(code)? => canvas.deadend(layout.corner(code), cell),
            None => {
                canvas.fill(layout.corner(code), cell, cell, CUT_OFF);
                cut_off += 1;
            }
        }
    }

    let mut group = Group::new();
    if let Some(most) = most {
        let centre = |moves: u32| LEFT + (2 * moves + 1) * SCALE_WIDTH / (2 * (most + 1));
        for x in 0..SCALE_WIDTH {
            canvas.fill((LEFT + x, LEGEND_TOP), 1, SWATCH, &colour(x * (most + 1) / SCALE_WIDTH));
        }
        let mut ticks = [0, 1, 2, 3, 4].map(|quarters| most * quarters / 4).to_vec();
        ticks.dedup();
        for moves in ticks {
            let tick = label(centre(moves), LEGEND_TOP + SWATCH + 16, 13, &moves.to_string());
            group = group.add(tick.set("text-anchor", "middle"));
        }
        group = group.add(label(LEFT + SCALE_WIDTH + 8, LEGEND_TOP + 15, 15, "moves"));
    }
    let (deadend_x, cut_off_x) = (LEFT + SCALE_WIDTH + 100, LEFT + SCALE_WIDTH + 290);
    canvas.deadend((deadend_x, LEGEND_TOP), SWATCH);
    canvas.fill((cut_off_x, LEGEND_TOP), SWATCH, SWATCH, CUT_OFF);
    let deadends = format!("deadend ({})", table.deadend_count());
    group = group.add(label(deadend_x + SWATCH + 6, LEGEND_TOP + 15, 15, &deadends)).add(label(
        cut_off_x + SWATCH + 6,
        LEGEND_TOP + 15,
        15,
        &format!("cut off ({cut_off})"),
    ));

    for (colour, squares) in canvas.fills {
        let squares = Path::new().set("d", squares).set("fill", colour);
        group = group.add(squares.set("shape-rendering", "crispEdges"));
    }
    Ok(group.add(Path::new().set("d", canvas.crosses).set("stroke", "black").set("fill", "none")))
}
