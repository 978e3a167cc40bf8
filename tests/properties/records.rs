//! JSON records: the fast path against the real parser, on sound objects and on slightly broken ones.

use locktable::cli::input::{Rules, Subject};

use crate::invariants::{Cut, read_list};
use crate::lists::TARGETS;

#[rustfmt::skip]
const SCALARS: [&str; 24] = [
    "0", "-0", "17", "-1.5e+3", "2E9", "0.25", "true", "false", "null", r#""""#, r#""east""#, r#""Größe 锁""#,
    r#""a \"b\" \\ \/ \b\f\n\r\t""#, r#""\u00e9\ud83d""#, r#""a text of more than sixteen bytes, {with} [marks]""#,
    // None of these is JSON.
    "01", "1.", "-", "1e", "NaN", "nul", r#""\x""#, r#""\u12g4""#, "\"a\tb\"",
];
const SOUND_SCALARS: usize = 15;
const KEYS: [&str; 9] =
    ["id", "é", "", "target", "t\\u0061rget", "set", "Start", "moves", "targets"];

struct Maker {
    random: fastrand::Rng,
    /// About one choice in this many is an odd one.
    rarity: u32,
    spaces: &'static [&'static str],
}

impl Maker {
    fn is_odd(&mut self) -> bool {
        self.random.u32(..self.rarity) == 0
    }

    fn spaced(&mut self, text: &str) -> String {
        let mut space = || *self.random.choice(self.spaces).unwrap();
        format!("{}{text}{}", space(), space())
    }

    fn member(&mut self, key: &str, value: &str) -> String {
        format!("{}:{}", self.spaced(&format!("\"{key}\"")), self.spaced(value))
    }

    fn any_members(&mut self, depth: usize) -> Vec<String> {
        let count = self.random.usize(..3);
        let member = |_| {
            let keys = if self.is_odd() { &KEYS[..] } else { &KEYS[..3] };
            let key = self.random.choice(keys).unwrap();
            let value = self.value(depth);
            self.member(key, &value)
        };
        (0..count).map(member).collect()
    }

    fn value(&mut self, depth: usize) -> String {
        match self.random.u32(..8) {
            0 if depth < 3 => format!("{{{}}}", self.any_members(depth + 1).join(",")),
            1 if depth < 3 => {
                let count = self.random.usize(..3);
                let element = |_| {
                    let value = self.value(depth + 1);
                    self.spaced(&value)
                };
                format!("[{}]", (0..count).map(element).collect::<Vec<_>>().join(","))
            }
            2 if self.is_odd() => "[".repeat(130) + &"]".repeat(130),
            _ if self.is_odd() => self.random.choice(SCALARS).unwrap().to_owned(),
            _ => SCALARS[self.random.usize(..SOUND_SCALARS)].to_owned(),
        }
    }

    fn record(&mut self) -> Vec<u8> {
        let code = format!("\"{:04}\"", self.random.u32(..10_000));
        let mut members = self.any_members(0);
        for (key, usual) in [("target", code.as_str()), ("set", "\"front\"")] {
            let value = if self.is_odd() { self.value(0) } else { usual.to_owned() };
            members.push(self.member(key, &value));
        }
        self.random.shuffle(&mut members);
        let mut record = format!("{{{}}}", members.join(",")).into_bytes();
        if self.is_odd() {
            let at = self.random.usize(..record.len());
            record[at] = *self.random.choice(b"{}[]\",:\\ 0e\n\x00\x7f\xc3\xff").unwrap();
        }
        record
    }
}

/// Read a byte at a time, every object is scanned before its end has come, and so goes the slow path.
#[test]
fn the_quick_way_agrees_with_the_real_parser() {
    let appended = ["moves".to_owned()];
    let mut good = 0;
    for seed in 0..1500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (opening, gap, spaces): (_, _, &[&str]) = match seed % 4 {
            0 => ("", "\n", &[""]),
            1 => ("", " \r\n", &["", " ", "\t"]),
            2 => ("", "\n", &["", "", "", "", "", "", "", "", "", "", "", "", " ", "\n"]),
            _ => ("[", ",", &["", " ", "\r\n  "]),
        };
        let rules = Rules {
            pad: random.bool(),
            subject: if random.bool() { Subject::TargetsOfSets } else { Subject::Targets },
            appended: &appended[..random.usize(..2)],
            ..TARGETS
        };
        let mut maker = Maker { rarity: random.u32(4..60), random, spaces };
        let mut text = format!("{opening}{{\"target\":\"0000\",\"set\":1}}{gap}").into_bytes();
        for _ in 0..12 {
            text.extend(maker.record());
            text.extend(gap.bytes());
        }

        let quick = read_list(&text[..], rules);
        let slow = read_list(Cut::new(&text, 1), rules);
        assert_eq!(quick, slow, "seed {seed}: {}", String::from_utf8_lossy(&text));
        good += quick.codes.iter().flatten().count();
    }
    assert!(good > 8000, "only {good} records were sound");
}

/// The cache of keys is emptied several times over, and most objects break the order of the one before.
#[test]
fn wide_records_give_their_codes_whatever_their_keys_and_their_order() {
    let random = &mut fastrand::Rng::with_seed(0);
    let (mut text, mut expected) = (String::new(), Vec::new());
    for row in 0..400 {
        let mut members = Vec::from_iter((0..300).map(|at| match at % 3 {
            0 => format!("\"new {row} {at}\": {at}"),
            1 => format!("\"a question that is too long to be guessed \\u00e9{at}\": \"0001\""),
            _ => format!("\"start{at}\": \"May\""),
        }));
        members.retain(|_| random.u8(..20) > 0);
        let code = random.u32(..10_000);
        members.insert(random.usize(..members.len()), format!("\"target\": \"{code:04}\""));
        text += &format!("{{{}}}\n", members.join(", "));
        expected.push(Ok(code));
    }
    assert_eq!(read_list(text.as_bytes(), TARGETS).codes, expected);
}
