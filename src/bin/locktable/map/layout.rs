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
        Layout {
            row_wheels: wheels - column_wheels,
            column_wheels,
            cell,
        }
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

    pub fn axes(&self) -> Group {
        let (cell, right) = (self.cell, LEFT + self.columns() * self.cell);
        let size = if cell > 10 { 16 } else { 7 };
        let tick = |x, y, value: u32, digits: usize| {
            let text = label(x, y, size, &format!("{value:0digits$}"));
            if value.is_multiple_of(10) && digits > 1 {
                text.set("font-weight", "bold")
            } else {
                text
            }
        };
        let name = |wheels, end| {
            if wheels == 1 {
                format!("{end} wheel")
            } else {
                format!("{end} two wheels")
            }
        };

        let mut axes = Group::new().set("text-anchor", "middle");
        axes = axes.add(label(
            (LEFT + right) / 2,
            TOP - 28,
            15,
            &name(self.column_wheels, "last"),
        ));
        for column in 0..self.columns() {
            axes = axes.add(tick(
                LEFT + column * cell + cell / 2,
                TOP - 7,
                column,
                self.column_wheels,
            ));
        }
        if self.row_wheels > 0 {
            let (x, y) = (LEFT - 34, (TOP + self.bottom()) / 2);
            let turned = format!("rotate(-90 {x} {y})");
            axes =
                axes.add(label(x, y, 15, &name(self.row_wheels, "first")).set("transform", turned));
            for row in 0..self.rows() {
                let y = TOP + row * cell + cell / 2 + size / 3;
                axes = axes.add(tick(LEFT - 12, y, row, self.row_wheels));
            }
        }

        // A line after every ten codes shows the blocks within which one wheel wraps.
        let mut lines = Data::new();
        for x in (LEFT..=right).step_by(10 * cell as usize) {
            lines = lines.move_to((x, TOP)).vertical_line_to(self.bottom());
        }
        for y in (TOP..self.bottom())
            .step_by(10 * cell as usize)
            .chain([self.bottom()])
        {
            lines = lines.move_to((LEFT, y)).horizontal_line_to(right);
        }
        axes.add(
            Path::new()
                .set("d", lines)
                .set("stroke", "#222")
                .set("stroke-width", 0.6),
        )
    }
}

pub fn label(x: u32, y: u32, size: u32, text: &str) -> Text {
    Text::new(text)
        .set("x", x)
        .set("y", y)
        .set("font-size", size)
}
