mod heat;
mod layout;
mod route;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use locktable::cli::console;
use locktable::cli::files::{self, Destination};
use locktable::cli::input::Rules;
use locktable::{Code, Solver, Table};
use svg::Document;
use svg::node::element::{Rectangle, Title};

use self::layout::{LEFT, Layout, label};

const MAX_WHEELS: usize = 4;

/// Draw a lock of up to four wheels as an SVG heat map of moves
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  locktable map lock.lkt -o lock.svg
  locktable map lock.lkt --route 0202 -o route.svg")]
pub struct Args {
    /// The table, or - for standard input
    table: PathBuf,

    /// Draw a shortest route to this code
    #[arg(long, value_name = "TARGET")]
    route: Option<String>,

    /// Restore the target's lost leading zeros: read 202 as 0202
    #[arg(long)]
    pad: bool,

    /// The SVG file to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let output = Destination::new(&args.output, Some(&args.table))?;
    let owned = files::read_table(&args.table)?;
    let table = owned.table();
    let name = files::input_name(&args.table);
    let wheels = table.wheels();
    ensure!(
        wheels <= MAX_WHEELS,
        "{name} has {wheels} wheels; the limit for a map is {MAX_WHEELS}"
    );
    table.verify().context(name)?;

    let rules = Rules::bare(wheels, args.pad);
    let target = args.route.as_ref().map(|text| rules.argument("--route", text)).transpose()?;
    let picture = draw(table, target)?;
    output.write(|out| writeln!(out, "{picture}"))?;
    if args.output.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")) {
        let path = args.output.display();
        console::note(format_args!("{path} holds SVG, as every map does; give it the ending .svg"));
    }
    Ok(())
}

fn draw(table: Table<'_>, target: Option<Code>) -> Result<Document> {
    let layout = Layout::new(table.wheels());
    let title = format!("Moves from {} to each code", table.start());
    let (width, height) = (layout::WIDTH, layout.bottom() + if target.is_some() { 84 } else { 20 });
    let mut picture = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "sans-serif")
        .add(Title::new(&title))
        .add(Rectangle::new().set("width", width).set("height", height).set("fill", "white"))
        .add(label(LEFT, 34, 22, &title))
        .add(heat::draw(&table, &layout)?)
        .add(layout.axes());
    if let Some(target) = target {
        let route = Solver::from_table(table).route(target)?;
        picture = picture.add(route::draw(target, route.as_deref(), &layout));
    }
    Ok(picture)
}
