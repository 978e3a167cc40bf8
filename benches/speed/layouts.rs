//! The files that people have, against what they would use instead: polars and orjson.

use locktable::Solver;

use crate::arena::{Arena, lot};
use crate::commands::sets;
use crate::race::{race, runner};
use crate::scattered;

pub fn rows() {
    let Some(mut arena) = Arena::new(4, 5) else { return };
    arena.write("id,owner,target\n", |id, owner, target| format!("{id},{owner},{target}"));
    arena.race("CSV rows, written back", "--append moves", "rows");
    arena.write("\"id\",\"owner\",\"target\"\n", |id, owner, target| {
        format!("\"{id}\",\"{owner}\",\"{target}\"")
    });
    arena.race("the same with every cell quoted", "--append moves", "rows");
    arena.write("id, owner, target\n", |id, owner, target| format!("{id}, {owner}, {target}"));
    arena.race("the same with spaces after the commas", "--append moves", "spaced_rows");
}

pub fn records() {
    let Some(mut arena) = Arena::new(4, 5) else { return };
    let members = |id, owner: &str, target: &str| {
        format!(r#""id":{id},"owner":"{owner}","target":"{target}""#)
    };
    arena.write("", |id, owner, target| format!("{{{}}}", members(id, owner, target)));
    arena.race("JSON Lines, written back", "--append moves", "records");
    arena.write("", |id, owner, target| {
        let more = format!(r#""more":{{"id":{id},"note":"said \"later\""}}"#);
        format!("{{{},{more}}}", members(id, owner, target))
    });
    arena.race("the same with a nested object", "--append moves", "records");
}

/// Orders with many further numbers, as a survey or a table of features has them.
pub fn wide() {
    let Some(mut arena) = Arena::new(4, 0) else { return };
    for (rows, more) in [(5000, 3000), (50_000, 300)] {
        arena.rows = rows;
        let names = String::from_iter((0..more).map(|at| format!(",col_{at}")));
        arena.write(&format!("id,target{names}\n"), |id, _, target| {
            let cells = String::from_iter((0..more).map(|at| format!(",{}", id % (at + 2))));
            format!("{id},{target}{cells}")
        });
        arena.race(&format!("CSV rows of {} cells", more + 2), "--append moves", "rows");
    }
    arena.write("", |id, _, target| {
        let members =
            String::from_iter((0..300).map(|at| format!(r#","col_{at}":{}"#, id % (at + 2))));
        format!(r#"{{"id":{id},"target":"{target}"{members}}}"#)
    });
    arena.race("JSON records of 302 keys", "--append moves", "wide_records");
}

/// Rows with a long cell of many lines, as a help desk exports them.
pub fn mails() {
    let Some(mut arena) = Arena::new(4, 0) else { return };
    let mail = |id, lines| {
        let body = "Please, try \"\"the key\"\".\n".repeat(lines + lot(id, 9));
        format!("\"Dear all,\n\ndoor {id} sticks.\n{body}\nThanks\"")
    };
    for (rows, lines, title) in
        [(3000, 800, "a mail of 20 KB"), (400_000, 4, "a mail of 250 bytes")]
    {
        arena.rows = rows;
        arena.write("id,owner,target,mail\n", |id, owner, target| {
            format!("{id},{owner},{target},{}", mail(id, lines))
        });
        arena.race(&format!("{title} in each row"), "--append moves", "rows");
    }
    arena.write("set,deadend,mail\n", |id, _, code| {
        format!("site-{},{code},{}", lot(id, 300), mail(id, 4))
    });
    arena.race_reading("300 sets with such a mail in each row", "sets_in_rows");
}

pub fn untidy_rows() {
    let Some(mut arena) = Arena::new(4, 2) else { return };
    let header = "id,owner,target\n";
    arena.write(header, |id, owner, target| format!(r#"{id},{owner},"=""{target}""""#));
    arena.race("codes as =\"0201\" in a quoted cell", "--append moves", "formula_rows");
    arena.write(header, |id, owner, target| format!(r#"{id},{owner},="{target}""#));
    arena.race("the same without the cell's quotes", "--append moves", "formula_rows");
    arena.write("id,owner,target,note\n", |id, owner, target| {
        format!("{id},{owner},{target}{}", ["", ",seen"][lot(id, 2)])
    });
    arena.race("half of the rows without their last cell", "--append moves", "rows");
    arena.write(header, |id, owner, target| {
        format!("{id},{owner},{}", if lot(id, 100) == 0 { "unknown" } else { target })
    });
    arena.race("one bad target in a hundred", "--append moves --keep-going", "rows_with_errors");
}

pub fn exported_rows() {
    let Some(mut arena) = Arena::new(4, 2) else { return };
    arena.write("id,owner,target,address\n", |id, owner, target| {
        format!("{id},{owner},{target},\"12 High Street\nLeeds\"")
    });
    arena.race("an address of two lines in each row", "--append moves", "rows");
    arena.write("id,address,owner,target\n", |id, owner, target| {
        format!("{id},\"Flat {}, High Street\nLeeds, LS1 4AP\",{owner},{target}", lot(id, 200))
    });
    arena.race("the same with commas, before the target", "--append moves", "rows");
    arena.write("id,owner,target\n", |id, owner, target| {
        format!("{id},{owner},{}.0", target.parse::<u32>().unwrap())
    });
    arena.race("codes as 201.0", "--append moves --pad", "fraction_rows");
    arena.write("id,owner,target,start\n", |id, owner, target| {
        format!("{id},{owner},{target},2026-05-01 09:30")
    });
    arena.race("a watched column of dates", "--append moves", "rows");
}

pub fn routes() {
    let Some(mut arena) = Arena::new(4, 2) else { return };
    arena.folder.write("codes", (0..10_000).map(|code| format!("{code:04}\n")).collect::<String>());
    arena.folder.run_into("lockquery -t t.lkt --targets codes --route --format csv", "routes.csv");
    arena.write("id,owner,target\n", |id, owner, target| format!("{id},{owner},{target}"));
    arena.race("CSV rows, written back with routes", "--append moves --route", "rows_with_routes");
}

/// No peer could hold these routes, so each job is set beside itself without them. `LOCKQUERY_BEFORE`
/// may name another build of the command, which then runs too.
pub fn many_routes() {
    let before = std::env::var("LOCKQUERY_BEFORE").ok();
    for (title, wheels, source) in [
        ("six wheels", 6, "-t t.lkt --quiet"),
        ("300 tables", 4, "--dir tables"),
        ("300 live searches", 4, "--sets sets.csv"),
    ] {
        let Some(arena) = Arena::new(wheels, 2) else { return };
        let folder = &arena.folder;
        arena.write_sets(300, 500);
        folder.run(&format!("locktable build --sets sets.csv --dir tables --wheels {wheels}"));
        let flags = format!("{source} --targets in --append moves");
        let [with, without] = [" --route", ""].map(|more| format!("lockquery {flags}{more}"));
        let title = format!("2 million targets: routes of {title}");
        let (with, without) =
            (folder.runner("lockquery", &with), folder.runner("without routes", &without));
        match before.as_ref().map(|command| format!("{command} {flags} --route")) {
            Some(line) => race(&title, [with, without, folder.runner("LOCKQUERY_BEFORE", &line)]),
            None => race(&title, [with, without]),
        }
    }
}

pub fn many_sets() {
    for (count, deadends, millions, source, job) in [
        (300, 500, 5, "--dir tables", "rows_of_sets"),
        (10_000, 200, 2, "--sets sets.csv", "sets_and_their_rows"),
    ] {
        let Some(mut arena) = Arena::new(4, millions) else { return };
        arena.write_sets(count, deadends);
        if source.starts_with("--dir") {
            arena.folder.run("locktable build --sets sets.csv --dir tables");
        }
        arena.folder.write("all-moves", all_moves(count, deadends));
        let line = format!("lockquery {source} --targets in --append moves");
        arena.race_line(&format!("rows of {count} sets, with {source}"), &line, job);
    }
}

/// Both sides only read 10,000 sets of 200 deadends into lists of numbers.
pub fn reading_sets() {
    let Some(mut arena) = Arena::new(4, 2) else { return };
    let name = |id| format!("site-{}", lot(id, 10_000));
    arena.write("set,deadend\n", |id, _, code| format!("{},{code}", name(id)));
    arena.race_reading("rows of sets in no order", "sets_in_rows");
    arena.write("ticket,set,deadend,found,owner,floor\n", |id, owner, code| {
        format!("{id},{},{code},2026-05-01,{owner},{}", name(id), id % 30)
    });
    arena.race_reading("the same with four columns that are not read", "sets_in_rows");
    let blanks = ",".repeat(20);
    arena.write(&format!("set,deadend{blanks}\n"), |id, _, code| {
        format!("{},{code}{blanks}", name(id))
    });
    arena.race_reading("the same with 20 blank columns", "sets_in_rows");
    arena
        .write("set,deadend,phone\n", |id, _, code| format!("{},{code},0113 496 {code}", name(id)));
    arena.race_reading("the same with phone numbers", "sets_in_rows");
    arena.write("", |id, _, code| format!(r#"{{"set":"{}","deadend":"{code}"}}"#, name(id)));
    arena.race_reading("the same as JSON Lines", "sets_in_records");
    arena.write("", |id, owner, code| {
        let found = format!(r#"{{"by":"{owner}","at":"2026-05-01","floor":{}}}"#, id % 30);
        format!(r#"{{"set":"{}","deadend":"{code}","found":{found}}}"#, name(id))
    });
    arena.race_reading("the same with a nested object", "sets_in_records");

    let lists = Vec::from_iter((0..10_000).map(|set| {
        (set, Vec::from_iter(scattered(4, 200, set).deadends().map(|code| code.to_string())))
    }));
    let rows = lists.iter().map(|(set, codes)| format!("site-{set},\"{}\"\n", codes.join(",")));
    arena.folder.write("in", "set,deadend\n".to_owned() + &String::from_iter(rows));
    arena.race_reading("a list in each set's cell", "sets_in_cells");
    let objects = lists
        .iter()
        .map(|(set, codes)| format!("{{\"name\":\"site-{set}\",\"deadends\":{codes:?}}}\n"));
    arena.folder.write("in", String::from_iter(objects));
    arena.race_reading("an array in each set's object", "sets_in_arrays");
}

/// The same rows twice, in files of one size: named by UUIDs, and by their first 13 characters.
pub fn long_names() {
    const SETS: usize = 10_000;
    let Some(arena) = Arena::new(4, 2) else { return };
    for (kind, name_len) in [("long", 36), ("short", 13)] {
        let cells = Vec::from_iter((0..SETS).map(|set| {
            let mut random = fastrand::Rng::with_seed(set as u64);
            let groups =
                [8, 4, 4, 4, 12].map(|len| String::from_iter((0..len).map(|_| random.digit(16))));
            let uuid = groups.join("-");
            format!("{},{}", &uuid[..name_len], &uuid[name_len..])
        }));
        let mut sets = "set,rest,deadend\n".to_owned();
        for (set, cells) in cells.iter().enumerate() {
            sets.extend(scattered(4, 200, set).deadends().map(|code| format!("{cells},{code}\n")));
        }
        arena.folder.write(&format!("{kind}-sets"), sets);
        arena.write("set,rest,target\n", |id, _, target| {
            format!("{},{target}", cells[lot(id, SETS)])
        });
        arena.folder.write(kind, arena.folder.read("in"));
    }
    let [long, short] = ["long", "short"]
        .map(|kind| format!("lockquery --sets {kind}-sets --targets {kind} --append moves"));
    race(
        "2 million targets: rows of 10,000 sets with --sets, by their names",
        [arena.folder.runner("UUIDs", &long), arena.folder.runner("short names", &short)],
    );
}

/// For the peer, a byte for each code of each set that [`Arena::write_sets`] writes.
fn all_moves(count: usize, deadends: usize) -> Vec<u8> {
    let indices = Vec::from_iter(0..10_000);
    let mut moves = vec![0; indices.len()];
    let mut bytes = Vec::new();
    for set in 0..count {
        Solver::new(scattered(4, deadends, set), None).moves_many(&indices, &mut moves).unwrap();
        bytes.extend(moves.iter().map(|&moves| i8::try_from(moves).unwrap().cast_unsigned()));
    }
    bytes
}

pub fn lists() {
    for wheels in [4, 6, 8] {
        let Some(mut arena) = Arena::new(wheels, 5) else { return };
        arena.write("", |_, _, target| target.to_owned());
        arena.race(&format!("a plain list, {wheels} wheels"), "", "listed");
        if wheels == 4 {
            arena.race("the same with --format csv", "--format csv", "listed_as_csv");
            arena.write("", |_, _, target| target.parse::<u32>().unwrap().to_string());
            arena.race("the same without leading zeros", "--pad", "listed");
        }
    }
}

pub fn cases() {
    let Some(Arena { folder, peer, .. }) = &mut Arena::new(4, 5) else { return };
    folder.write("in", sets("{\"deadends\": ", ", \"target\": \"0202\"}"));
    let orjson = runner("orjson, only parsing them", 1, || Arena::ask(peer, "cases", "-"));
    race(
        "10,000 cases of 500 deadends",
        [folder.runner("lockquery --cases", "lockquery --cases in"), orjson],
    );
}
