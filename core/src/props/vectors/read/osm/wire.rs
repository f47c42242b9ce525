//! The fields of a Protocol Buffers message, borrowed from its bytes.

use super::{Cause, cause};
use protobuf::CodedInputStream;
use protobuf::rt::WireType;

/// The highest field number that is kept. OpenStreetMap's messages have none above it that matters here.
const LAST_FIELD: u32 = 20;

/// The encoded values of each field, in order. A packed list and a lone number are both a run of varints.
pub struct Message<'a>(Vec<(u32, &'a [u8])>);

impl<'a> Message<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Cause> {
        let (mut stream, mut fields) = (CodedInputStream::from_bytes(bytes), Vec::new());
        while let Some(tag) = stream.read_raw_tag_or_eof().map_err(cause)? {
            let (field, wire_type) = (tag >> 3, WireType::new(tag & 7));
            let mut start = stream.pos() as usize;
            match wire_type {
                _ if field == 0 => return Err("a field has no number".into()),
                Some(WireType::Varint) => _ = stream.read_raw_varint64().map_err(cause)?,
                Some(WireType::LengthDelimited) => {
                    let length = stream.read_raw_varint32().map_err(cause)?;
                    start = stream.pos() as usize;
                    if length as usize > bytes.len() - start {
                        return Err("a field runs past its end".into());
                    }
                    stream.skip_raw_bytes(length).map_err(cause)?;
                }
                Some(fixed @ (WireType::Fixed32 | WireType::Fixed64)) => {
                    stream.skip_field(fixed).map_err(cause)?;
                    continue;
                }
                _ => return Err("a field is of no known type".into()),
            }
            if field <= LAST_FIELD {
                fields.push((field, &bytes[start..stream.pos() as usize]));
            }
        }
        Ok(Self(fields))
    }

    pub fn all(&self, field: u32) -> impl Iterator<Item = &'a [u8]> {
        self.0.iter().filter(move |(number, _)| *number == field).map(|(_, bytes)| *bytes)
    }

    pub fn bytes(&self, field: u32) -> Option<&'a [u8]> {
        self.all(field).last()
    }

    pub fn numbers(&self, field: u32) -> Result<Vec<i64>, Cause> {
        let mut numbers = Vec::new();
        for bytes in self.all(field) {
            let mut stream = CodedInputStream::from_bytes(bytes);
            while !stream.eof().map_err(cause)? {
                numbers.push(stream.read_int64().map_err(cause)?);
            }
        }
        Ok(numbers)
    }

    pub fn number(&self, field: u32) -> Result<Option<i64>, Cause> {
        self.bytes(field).map(|bytes| CodedInputStream::from_bytes(bytes).read_int64().map_err(cause)).transpose()
    }

    /// The running sums of a list of `sint64`. A lone one is its own sum.
    pub fn sums(&self, field: u32) -> Result<Vec<i64>, Cause> {
        let (mut numbers, mut sum) = (self.numbers(field)?, 0i64);
        for number in &mut numbers {
            let step = (*number as u64 >> 1) as i64 ^ -(*number & 1);
            sum = sum.checked_add(step).ok_or("an id or a coordinate overflows")?;
            *number = sum;
        }
        Ok(numbers)
    }
}
