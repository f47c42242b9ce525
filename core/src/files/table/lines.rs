//! Feeds the CSV parser text whose every line ends in LF, so that its line numbers are an editor's.

use std::io::{self, Read};

pub struct Lines<R> {
    text: R,
    /// The last byte read from `text`.
    previous: u8,
    has_ended: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(text: R) -> Self {
        Self { text, previous: b'\n', has_ended: false }
    }
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut kept = 0;
        while kept == 0 && !self.has_ended && !buffer.is_empty() {
            let count = self.text.read(buffer)?;
            self.has_ended = count == 0;
            if self.has_ended && !matches!(self.previous, b'\r' | b'\n') {
                buffer[0] = b'\n';
                return Ok(1);
            }
            for index in 0..count {
                let byte = buffer[index];
                if (self.previous, byte) != (b'\r', b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
                self.previous = byte;
            }
        }
        Ok(kept)
    }
}
