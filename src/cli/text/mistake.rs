//! Mistakes in a user's text, and quoting that text safely.

const QUOTED_CHARACTERS: usize = 40;

/// Something wrong in a user's text, with its place.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Mistake {
    message: String,
    /// The word that is no code, shortened. It is empty for other mistakes.
    pub word: String,
}

impl Mistake {
    pub(super) fn new(message: String) -> Mistake {
        Mistake {
            message,
            word: String::new(),
        }
    }

    pub(super) fn advise(&mut self, advice: &str) {
        self.message.extend(["; ", advice]);
    }

    pub(super) fn about(self, word: &[u8]) -> Mistake {
        Mistake {
            word: shorten(word),
            ..self
        }
    }
}

/// A user's text as a message shows it: shortened, escaped and in quotes.
pub(super) fn quote(text: &[u8]) -> String {
    format!("{:?}", shorten(text))
}

fn shorten(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(&text[..text.len().min(4 * QUOTED_CHARACTERS + 4)]);
    match text.char_indices().nth(QUOTED_CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into_owned(),
    }
}
