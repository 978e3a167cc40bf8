//! Where each code is drawn: its first wheels pick the row, and its last wheels the column.

use locktable::Code;
use svg::node::element::path::Data;
use svg::node::element::{Group, Path, Text};

pub const WIDTH: u32 = 1100;
pub const LEFT: u32 = 70;
const TOP: u32 = 160;

pub struct Layout {
    row_wheels: usize,
    column_wheels: usize,
    /// The side of a code's square.
    pub cell: u32,
}

impl Layout {
    pub fn new(wheels: usize) -> Layout {
        let column_wheels = wheels.div_ceil(2);
        let cell = if column_wheels == 1 { 60 } else { 10 };
        Layout { row_wheels: wheels - column_wheels, column_wheels, cell }
    }

    fn rows(&self) -> u32 {
        10_u32.pow(self.row_wheels as u32)
    }

    fn columns(&self) -> u32 {
        10_u32.pow(self.column_wheels as u32)
    }

    pub fn bottom(&self) -> u32 {
        TOP + self.rows() * self.cell
    }

    /// The top left corner of the code's square.
    pub fn corner(&self, code: Code) -> (u32, u32) {
        let (row, column) = (code.index() / self.columns(), code.index() % self.columns());
        (LEFT + column * self.cell, TOP + row * self.cell)
    }

    pub fn right(&self) -> u32 {
        LEFT + self.columns() * self.cell
    }

    /// Whether a point lies among the squares.
    pub fn contains(&self, x: i64, y: i64) -> bool {
        (LEFT.into()..=self.right().into()).contains(&x)
            && (TOP.into()..=self.bottom().into()).contains(&y)
    }

    pub fn axes(&self) -> Group {
        let (cell, right) = (self.cell, self.right());
        let mut axes = Group::new().set("text-anchor", "middle");
        let columns = self.axis(self.column_wheels, self.row_wheels + 1);
        for (along, away, size, text) in columns {
            axes = axes.add(label(LEFT + along, TOP - away, size, &text));
        }
        for (along, away, size, text) in self.axis(self.row_wheels, 1) {
            let (x, y) = (LEFT - away, TOP + along);
            axes = axes.add(match text.len() {
                1 => label(x - size / 4, y + size / 3, size, &text),
                _ => label(x, y, size, &text).set("transform", format!("rotate(-90 {x} {y})")),
            });
        }

        // A line after every ten codes shows the blocks within which one wheel wraps.
        let mut lines = Data::new();
        for x in (LEFT..=right).step_by(10 * cell as usize) {
            lines = lines.move_to((x, TOP)).vertical_line_to(self.bottom());
        }
        for y in (TOP..self.bottom()).step_by(10 * cell as usize).chain([self.bottom()]) {
            lines = lines.move_to((LEFT, y)).horizontal_line_to(right);
        }
        axes.add(Path::new().set("d", lines).set("stroke", "#222").set("stroke-width", 0.6))
    }

    /// The labels for `wheels` wheels from number `first` on: how far along the axis and how far
    /// from it each stands, its size, and its text.
    fn axis(&self, wheels: usize, first: usize) -> Vec<(u32, u32, u32, String)> {
        let (cell, count) = (self.cell, 10_u32.pow(wheels as u32));
        let digits = |count, step: u32, away, size| {
            (0..count).map(move |at: u32| (at * step + step / 2, away, size, (at % 10).to_string()))
        };
        let title = |away, text| [(count * cell / 2, away, 14, text)];
        match wheels {
            0 => Vec::new(),
            1 => digits(count, cell, 8, 15).chain(title(32, format!("wheel {first}"))).collect(),
            _ => {
                let name = format!("wheel {first} (large digits) and wheel {} (small)", first + 1);
                let large = digits(10, 10 * cell, 18, 16);
                digits(count, cell, 4, 8).chain(large).chain(title(42, name)).collect()
            }
        }
    }
}

pub fn label(x: u32, y: u32, size: u32, text: &str) -> Text {
    Text::new(text).set("x", x).set("y", y).set("font-size", size)
}
