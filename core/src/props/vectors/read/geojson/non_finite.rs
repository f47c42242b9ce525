//! Python writes `NaN` and `Infinity` into JSON, which has no such words. This makes them values of the same length.

use std::cell::Cell;
use std::io::{self, Read};

/// An empty string, and a number that is too large.
const STAND_INS: [(&[u8], &[u8]); 2] = [(b"NaN", b"\"\" "), (b"Infinity", b"1e999999")];

pub struct NonFinite<'a, R> {
    text: R,
    /// Set once all has been read.
    has_ended: &'a Cell<bool>,
    is_in_string: bool,
    is_escaped: bool,
    /// The rest of the word that is being replaced, and of its stand-in.
    rest: (&'static [u8], &'static [u8]),
}

impl<'a, R> NonFinite<'a, R> {
    pub fn new(text: R, has_ended: &'a Cell<bool>) -> Self {
        Self { text, has_ended, is_in_string: false, is_escaped: false, rest: (&[], &[]) }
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

impl<R: Read> Read for NonFinite<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(out)?;
        self.has_ended.set(count == 0);
        let mut bytes = out[..count].iter_mut();
        while let Some(byte) = if self.is_escaped || !self.rest.0.is_empty() {
            bytes.next()
        } else {
            bytes.find(|byte| matches!(**byte, b'"' | b'\\' | b'N' | b'I'))
        } {
            *byte = self.pass(*byte);
        }
        Ok(count)
    }
}
