//! Text, whatever its form: bytes from a stream, a cursor over them, and the tokens that they make.

mod cursor;
pub mod digits;
mod html;
mod lexer;
mod stream;
mod token;

pub use self::cursor::{Cursor, Step, Stop};
pub use self::stream::{Block, Stream, Unit};
pub use self::token::{Syntax, Token, Word, is_code_like, is_error_value, is_quote};
