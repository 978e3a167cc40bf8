//! How well a long file is shared among the cores, and how near writing it comes to copying it.

use std::fmt::Write as _;
use std::process::Stdio;
use std::time::Instant;

use crate::folder::Folder;
use crate::race::report;
use crate::scattered;

const QUERY: &str = "lockquery -t t.lkt --targets in --append moves";
const ROUNDS: usize = 21;

/// A folder with a table, and an input of a `header` and so many lines.
fn folder_with(header: &str, count: usize, line: impl Fn(usize, u32) -> String) -> Folder {
    let folder = Folder::new(&scattered(4, 500, 0));
    let mut random = fastrand::Rng::with_seed(0);
    let mut text = header.to_owned();
    for id in 0..count {
        writeln!(text, "{}", line(id, random.u32(..10_000))).unwrap();
    }
    folder.write("in", text);
    folder
}

fn narrow_rows() -> Folder {
    folder_with("id,owner,target\n", 5_000_000, |id, target| format!("{id},north,{target:04}"))
}

/// The limit for two cores is half the time of two runs at once, each held to one of them. That
/// allows for cores that disturb each other.
pub fn two_cores() {
    if !Folder::new(&scattered(4, 0, 0)).has("taskset -c 1 true") {
        return;
    }
    println!("\nOne run on two cores, as a share of what two separate runs reach");
    share("narrow CSV", &narrow_rows());
    let header = format!("id,target{}\n", ",more".repeat(18));
    let wide = |id, target| format!("{id},{target:04}{}", ",12345".repeat(18));
    share("wide CSV", &folder_with(&header, 2_000_000, wide));
    let record = |id, target| format!(r#"{{"id":{id},"owner":"north","target":"{target:04}"}}"#);
    share("JSON Lines", &folder_with("", 2_000_000, record));
}

fn share(name: &str, folder: &Folder) {
    let seconds_on = |cores: &[&str]| {
        let began = Instant::now();
        let start = |cores| {
            folder
                .command(&format!("taskset -c {cores} {QUERY}"))
                .stdout(Stdio::null())
                .spawn()
                .unwrap()
        };
        let runs: Vec<_> = cores.iter().map(start).collect();
        assert!(runs.into_iter().all(|mut run| run.wait().unwrap().success()));
        began.elapsed().as_secs_f64()
    };
    let mut shares = [(); ROUNDS].map(|()| seconds_on(&["0", "1"]) / 2.0 / seconds_on(&["0,1"]));
    shares.sort_by(f64::total_cmp);
    println!("  {name:<36} {:>9.2}", shares[ROUNDS / 2]);
}

/// Each writes a new file. Removing the old one is not timed.
pub fn to_a_file() {
    let folder = narrow_rows();
    let mut least = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        for (line, least) in ["cp in out", QUERY].into_iter().zip(&mut least) {
            folder.run("rm -f out");
            let began = Instant::now();
            match line {
                QUERY => folder.run_into(line, "out"),
                _ => folder.run(line),
            }
            *least = least.min(began.elapsed().as_secs_f64());
        }
    }
    report("Five million CSV rows, written to a file", ["cp", "lockquery"].into_iter().zip(least));
}
