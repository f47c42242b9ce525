//! Python writes `NaN` and `Infinity` into JSON, which has no such words. This makes them values of the same length.

use std::io::{self, Read};

/// An empty string, and a number that is too large.
const STAND_INS: [(&[u8], &[u8]); 2] = [(b"NaN", b"\"\" "), (b"Infinity", b"1e999999")];

pub struct NonFinite<R> {
    text: R,
    is_in_string: bool,
    is_escaped: bool,
    /// The rest of the word that is being replaced, and of its stand-in.
    rest: (&'static [u8], &'static [u8]),
}

impl<R> NonFinite<R> {
    pub fn new(text: R) -> Self {
        Self { text, is_in_string: false, is_escaped: false, rest: (&[], &[]) }
    }

    fn pass(&mut self, byte: u8) -> u8 {
        if !self.is_in_string && self.rest.0.is_empty() {
            self.rest = STAND_INS.into_iter().find(|(word, _)| word[0] == byte).unwrap_or_default();
        }
        if let ([letter, word @ ..], [new, stand_in @ ..]) = self.rest {
            self.rest = (word, stand_in);
            // Another word stays an error.
            return if *letter == byte { *new } else { 0 };
        }
        self.is_in_string ^= byte == b'"' && !self.is_escaped;
        self.is_escaped = byte == b'\\' && !self.is_escaped;
        byte
    }
}

impl<R: Read> Read for NonFinite<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(out)?;
        out[..count].iter_mut().for_each(|byte| *byte = self.pass(*byte));
        Ok(count)
    }
}
