//! Text, whatever its form: bytes from a stream, a cursor over them, and the tokens that they make.

mod buffer;
mod cursor;
pub mod digits;
mod html;
mod lexer;
mod stream;
mod supply;
mod token;

pub use self::buffer::Buffer;
pub use self::cursor::{Context, Cursor, Step, Stop, after_line_end};
pub use self::stream::{Parsed, Stream, Unit};
pub use self::supply::SharedFile;
pub use self::token::{Syntax, Token, Word, is_code_like, is_error_value, is_quote};
