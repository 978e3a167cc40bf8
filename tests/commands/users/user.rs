//! Answers each line with an exported module.

mod lock;

const _: () = assert!(lock::moves("x").is_err());

fn main() {
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let moves = lock::moves(&line).map(|moves| moves.map_or(-1, i64::from));
        println!("{}", moves.unwrap_or(-2));
    }
}
