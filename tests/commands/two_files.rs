//! Whatever columns two files have, a run that ends with status 0 has read the only pair that its flags
//! could mean.

use fastrand::Rng;

use crate::sandbox::Sandbox;

type Column = (&'static str, Vec<String>);

/// The columns as CSV or as JSON records. Only `lists` can also be one object, or labels.
fn written(columns: &[Column], are_lists: bool, random: &mut Rng) -> String {
    let rows = 0..columns[0].1.len();
    let each = |show: &dyn Fn(&Column) -> String, between| {
        Vec::from_iter(columns.iter().map(show)).join(between)
    };
    let record = |row: usize| {
        format!("{{{}}}", each(&|(key, all)| format!("{key:?}: {:?}", all[row]), ", "))
    };
    match random.u8(..if are_lists { 6 } else { 3 }) {
        0 => {
            let lines = rows.map(|row| each(&|(_, cells)| cells[row].clone(), ",") + "\n");
            each(&|(name, _)| (*name).to_owned(), ",") + "\n" + &String::from_iter(lines)
        }
        1 => Vec::from_iter(rows.map(record)).join("\n"),
        2 => format!("[{}]", Vec::from_iter(rows.map(record)).join(",")),
        3 => format!("{{{}}}", each(&|(key, list)| format!("{key:?}: {list:?}"), ", ")),
        4 => each(&|(label, list)| format!("{label} = {list:?}"), "\n"),
        _ => each(&|(label, list)| format!("{label}: {}", list.join(", ")), "\n"),
    }
}

/// Between one and all of the `names`, in any order.
fn some_of(names: &[&'static str], random: &mut Rng) -> Vec<&'static str> {
    let mut names = names.to_vec();
    random.shuffle(&mut names);
    names[..random.usize(1..=names.len())].to_vec()
}

/// The names that could be read among those of a file, with the best first.
fn candidates<'a>(file: &[&str], given: &[&'a str], known: &[&'a str]) -> Vec<&'a str> {
    let known = known.iter().filter(|name| !given.contains(name));
    given.iter().chain(known).copied().filter(|name| file.contains(name)).collect()
}

/// Runs `line` on the two files, and holds it to the `candidates` of each. `pair_in` tells from the output
/// which columns were read. It gives whether the run has succeeded, unless the flags fit no pair at all.
fn assert_the_only_pair(
    line: &str,
    (flag, given): (&str, &[&str]),
    files: [String; 2],
    candidates: [Vec<&str>; 2],
    random: &mut Rng,
    pair_in: impl Fn(&str) -> [&'static str; 2],
) -> Option<bool> {
    let sandbox = Sandbox::new();
    sandbox.write("doors", &files[0]);
    sandbox.write("orders", &files[1]);
    let inputs =
        ["doors --targets orders", "- --targets orders < doors", "<(cat doors) < <(cat orders)"];
    // On standard input, a first line such as `spare: 3010` is no code.
    let inputs = &inputs[..if files[1].contains(": 3") { 2 } else { 3 }];
    let flags = String::from_iter(given.iter().map(|name| format!(" {flag} {name}")));
    let line = format!("{line} {}{flags}", random.choice(inputs).unwrap());
    let done = sandbox.shell(&line).output().unwrap();
    let [output, message] =
        [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let context = format!("{line}\n{}\n{}\n{message}", files[0], files[1]);

    let pair = [*candidates[0].first()?, *candidates[1].first()?];
    let is_shared = pair[0] == pair[1] && given.contains(&pair[0]);
    if is_shared && candidates.iter().any(|names| names.len() > 1) {
        let names_a_rival = candidates
            .concat()
            .iter()
            .any(|name| *name != pair[0] && message.contains(&format!("have {name:?} too")));
        assert!(done.status.code() == Some(1) && output.is_empty() && names_a_rival, "{context}");
    } else if pair.iter().any(|name| given.contains(name)) {
        assert!(done.status.success(), "{context}");
        assert_eq!(pair_in(&output), pair, "{context}");
    } else {
        assert!(message.contains("is given"), "{context}");
        return None;
    }
    Some(done.status.success())
}

#[track_caller]
fn assert_both_outcomes(outcomes: impl Iterator<Item = bool>) {
    let (read, refused): (Vec<_>, Vec<_>) = outcomes.partition(|&is_read| is_read);
    assert!(read.len() > 50 && refused.len() > 50, "{} and {}", read.len(), refused.len());
}

#[test]
fn the_sets_are_named_by_the_only_pair_of_columns() {
    const NAMES: [&str; 3] = ["id", "door", "set"];
    const DOORS: usize = NAMES.len() * NAMES.len();
    let number_of = |name| NAMES.iter().position(|&known| known == name).unwrap();
    let codes = || Vec::from_iter((0..DOORS).map(|door| format!("10{door}0")));

    assert_both_outcomes((0..400).filter_map(|seed| {
        let random = &mut Rng::with_seed(seed);
        let [of_doors, of_orders, given] = [(); 3].map(|()| some_of(&NAMES, random));
        // Each door has one deadend, and the orders ask for all. So the -1 shows which door has answered,
        // and that is another one for each pair of columns.
        let doors = of_doors.iter().map(|&name| {
            (
                name,
                (0..DOORS)
                    .map(|door| format!("d{}", (door + DOORS - number_of(name)) % DOORS))
                    .collect(),
            )
        });
        let orders =
            of_orders.iter().map(|&name| (name, vec![format!("d{}", 3 * number_of(name)); DOORS]));
        let files = [
            written(&Vec::from_iter(doors.chain([("deadend", codes())])), false, random),
            written(&Vec::from_iter(orders.chain([("target", codes())])), false, random),
        ];
        let candidates = [of_doors, of_orders].map(|file| candidates(&file, &given, &["set"]));
        let flags = ("--set-column", &given[..]);
        assert_the_only_pair("lockquery --sets", flags, files, candidates, random, |output| {
            let door = output.lines().position(|moves| moves == "-1").unwrap();
            [NAMES[door % 3], NAMES[door / 3]]
        })
    }));
}

#[test]
fn the_codes_come_from_the_only_pair_of_columns() {
    const NAMES: [&str; 4] = ["pin", "spare", "codes", "targets"];
    let number_of = |name| NAMES.iter().position(|&known| known == name).unwrap();

    assert_both_outcomes((0..600).filter_map(|seed| {
        let random = &mut Rng::with_seed(seed);
        let [of_doors, of_orders, given] = [3, 4, 4].map(|len| some_of(&NAMES[..len], random));
        // Only the code `3DT0` is both in the column D of the deadends and in the column T of the targets.
        let column = |name, code: fn(usize, usize) -> String| {
            (name, (0..NAMES.len()).map(|other| code(number_of(name), other)).collect())
        };
        let doors =
            of_doors.iter().map(|&name| column(name, |own, other| format!("3{own}{other}0")));
        let orders =
            of_orders.iter().map(|&name| column(name, |own, other| format!("3{other}{own}0")));
        let files = [
            written(&Vec::from_iter(doors), true, random),
            written(&Vec::from_iter(orders), true, random),
        ];
        let candidates = [
            candidates(&of_doors, &given, &["codes"]),
            candidates(&of_orders, &given, &["targets", "codes"]),
        ];
        let line = "lockquery --format csv --deadends-file";
        assert_the_only_pair(line, ("--column", &given), files, candidates, random, |output| {
            let code = output.lines().find(|line| line.ends_with(",-1")).unwrap().as_bytes();
            [code[1], code[2]].map(|digit| NAMES[usize::from(digit - b'0')])
        })
    }));
}

#[test]
fn each_way_out_leads_to_an_answer() {
    let sandbox = Sandbox::new();
    sandbox.write("doors", "id,deadend\n1,0001\n2,0009\n");
    sandbox.write("orders", "id,set,Door no,target\n1,2,2,0002\n");
    let ask = |flags| format!("lockquery --sets doors --targets orders {flags}");
    for (flags, way_out, moves) in [
        ("--set-column id", "--set-column set --set-column id", "2\n"),
        (
            "--set-column id --set-column 'Door no'",
            "--set-column \"Door no\" --set-column id",
            "2\n",
        ),
    ] {
        sandbox.says(&ask(flags), 1, way_out);
        assert_eq!(sandbox.out(&ask(way_out)), moves);
    }
    sandbox.says(&ask("--set-column id"), 1, "--ignore-column set");
    assert_eq!(sandbox.out(&ask("--set-column id --ignore-column set")), "4\n");

    // Where both have both names, to swap them would only lead to the same error.
    sandbox.write("doors", "id,set,deadend\n1,2,0001\n2,1,0009\n");
    sandbox.says(&ask("--set-column id"), 1, "leave out --set-column id");
    sandbox.says(&ask("--set-column id --set-column set"), 1, "only the one");
    sandbox.says(&ask("$(seq -f --set-column=c%g 50) --set-column set"), 1, "limit of 50");
}

#[test]
fn a_name_in_a_late_record_counts_too() {
    let sandbox = Sandbox::new();
    let ask = "lockquery --sets doors --targets orders --set-column id";
    let [door, order] =
        ["deadend", "target"].map(|key| format!("{{\"id\": 1, {key:?}: \"0001\"}}\n"));
    let with_set = |record: &str| record.replace('}', ", \"set\": 2}");
    for (doors, orders, whose) in [
        (door.repeat(50_000) + &with_set(&door), order.clone(), "the deadends"),
        (door.clone(), order.repeat(9) + &with_set(&order), "the targets"),
    ] {
        sandbox.write("doors", doors);
        sandbox.write("orders", orders);
        assert_eq!(sandbox.says(ask, 1, &format!("{whose} have \"set\" too")), "");
    }
}
