//! Under a `ulimit`, a command gets slower or says that it can't go on.

use crate::sandbox::Sandbox;

const ADVICE: &str = "sorting the rows by set";

/// Writes `sets`, with sets of six wheels, whose tables take 250 KB each. Each has its own start, and
/// no deadends. It gives rows for each set with their answers, which no neighbouring set would give.
fn write_sets(sandbox: &Sandbox, count: u32) -> Vec<(String, String)> {
    let sets = (0..count).map(|set| format!("s{set},,{set:06}\n"));
    sandbox.write("sets", "set,deadend,start\n".to_owned() + &sets.collect::<String>());
    let moves = |start: u32, target: u32| -> u32 {
        let apart =
            |wheel| (start / 10_u32.pow(wheel) % 10).abs_diff(target / 10_u32.pow(wheel) % 10);
        (0..6).map(|wheel| apart(wheel).min(10 - apart(wheel))).sum()
    };
    let rows_of = |set| {
        // A near target is searched for, and a far one builds the table. Only this set starts at the last.
        let targets = [999, 555_555, set];
        let rows = targets.map(|target| format!("s{set},{target:06},{}\n", "x".repeat(200)));
        (rows.concat(), targets.map(|target| format!("{}\n", moves(set, target))).concat())
    };
    (0..count).map(rows_of).collect()
}

/// Writes the rows as `in`, and gives their answers.
fn write_rows(sandbox: &Sandbox, rows: &[(String, String)]) -> String {
    let (rows, answers): (String, String) = rows.iter().cloned().unzip();
    sandbox.write("in", "set,target,note\n".to_owned() + &rows);
    answers
}

fn messages(sandbox: &Sandbox) -> String {
    String::from_utf8(sandbox.read("messages")).unwrap()
}

#[test]
fn evicted_sets_give_their_own_answers_and_only_unsorted_rows_get_the_advice() {
    let sandbox = Sandbox::new();
    let sorted = write_sets(&sandbox, 400);
    let sets = "--sets sets --start-column start";
    sandbox.out(&format!("locktable build {sets} --wheels 6 --dir d"));

    for source in [sets, "--dir d"] {
        let query = |threads| {
            let query = format!("lockquery {source} --wheels 6 --route --targets in 2>messages");
            sandbox.out(&format!("ulimit -d 90000; RAYON_NUM_THREADS={threads} {query}"))
        };
        let moves_in = |lines: &str| {
            String::from_iter(
                lines.lines().map(|line| line.split('\t').next().unwrap().to_owned() + "\n"),
            )
        };
        let expected = write_rows(&sandbox, &sorted);
        assert!(moves_in(&query(4)) == expected, "{source}");
        assert!(!messages(&sandbox).contains(ADVICE), "{source}");

        let expected = write_rows(&sandbox, &[&sorted[..], &sorted[..]].concat());
        let lines = query(4);
        assert_eq!(messages(&sandbox).matches(ADVICE).count(), 1, "{source}");
        assert!(moves_in(&lines) == expected && lines == query(1), "{source}");
    }
}

#[test]
fn a_mapped_table_is_evicted_only_for_addresses_or_open_files() {
    let sandbox = Sandbox::new();
    sandbox.out("mkdir d; for n in 0 1; do locktable build -d '' --wheels 8 --start 0000000$n -o d/$n.lkt; done");
    sandbox.out("for n in 2 4 6 8; do ln d/0.lkt d/$n.lkt; ln d/1.lkt d/$((n + 1)).lkt; done");
    let rows = String::from_iter((0..20).map(|row| format!("{},00000005\n", row % 10)));
    sandbox.write("in", "set,target\n".to_owned() + &rows);
    for (limit, evicts) in [("-d 50000", false), ("-v 200000", true), ("-n 20", true)] {
        let line = format!("ulimit {limit}; lockquery --dir d --wheels 8 --targets in 2>messages");
        assert_eq!(sandbox.out(&line), "5\n4\n".repeat(10));
        assert_eq!(messages(&sandbox).contains(ADVICE), evicts, "{limit}");
    }
}

#[test]
fn what_one_thread_can_do_any_number_can() {
    let sandbox = Sandbox::new();
    let rows =
        String::from_iter((0..600_000).map(|row| format!("s{},{:04}\n", row % 7, 1 + row % 9)));
    sandbox.write("sets", "set,deadend\n".to_owned() + &rows);
    sandbox.write("in", "set,target\n".to_owned() + &rows);
    for line in ["locktable build --sets sets --store s", "lockquery --sets sets --targets in"] {
        let expected = sandbox.out(line);
        for limit in ["-v 70000", "-v 220000", "-d 40000"] {
            let found = sandbox.out(&format!("ulimit {limit}; RAYON_NUM_THREADS=64 {line}"));
            assert!(found == expected, "{line} under {limit}");
        }
    }
}

#[test]
fn a_lack_of_memory_is_an_error_and_leaves_only_whole_tables() {
    let sandbox = Sandbox::new();
    let message = "there is not enough memory";
    assert_eq!(
        sandbox.says("ulimit -d 20000; lockquery -d '' --wheels 8 55555555", 1, message),
        ""
    );

    // The reader runs out of memory at the last set, while the builders are writing the others.
    let sets = String::from_iter((1..200).map(|set| format!("[\"{set:06}\"]\n")));
    sandbox.write("sets", sets + &"1 ".repeat(15_000_000));
    for _ in 0..5 {
        sandbox.says(
            "rm -rf s; ulimit -v 100000; locktable build --sets sets --pad --wheels 6 --store s",
            1,
            message,
        );
        assert_eq!(sandbox.out("ls -A s | grep -vc 'lkt$' || true"), "0\n");
        sandbox.out("locktable verify s");
    }
}

#[test]
fn a_new_key_in_every_object_takes_little_memory() {
    let sandbox = Sandbox::new();
    let record = |row| format!("{{\"target\":\"0002\",\"{row:0100}\":1}}\n");
    sandbox.write("in", String::from_iter((0..300_000).map(record)));
    let answers = sandbox.out("ulimit -d 30000; lockquery -d 0001 --targets in");
    assert!(answers == "4\n".repeat(300_000));
}
