//! OpenStreetMap's PBF format, a block at a time on the calling thread.
//!
//! The field numbers are those of its `fileformat.proto` and `osmformat.proto`.

use super::wire::Message;
use super::{Cause, Extract, Member, cause};
use crate::Cancel;
use crate::props::vectors::Builder;
use flate2::bufread::ZlibDecoder;
use glam::DVec2;
use std::borrow::Cow;
use std::io::{BufRead, Read};

const UNDERSTOOD: [&str; 3] = ["OsmSchema-V0.6", "DenseNodes", "LocationsOnWays"];
/// The format's own limits.
const MAX_HEADER_BYTES: u64 = 64 << 10;
const MAX_BLOB_BYTES: u64 = 32 << 20;
/// A member's type. A node is one less, and a relation one more.
const WAY: i64 = 1;

pub fn read_pbf(mut bytes: impl BufRead, cancel: &Cancel, builder: &mut Builder) -> Result<(), Cause> {
    let mut extract = Extract::new(builder)?;
    for number in 1u64.. {
        if bytes.fill_buf().map_err(cause)?.is_empty() {
            break;
        }
        let damaged = |cause: Cause| format!("block {number} is damaged: {cause}");
        let mut next = |length: u64, most: u64| {
            if length > most {
                return Err(damaged(format!("it claims {length} bytes, and the limit is {most}")));
            }
            let mut part = Vec::new();
            let count = bytes.by_ref().take(length).read_to_end(&mut part).map_err(cause)? as u64;
            (count == length).then_some(part).ok_or(format!("the file is truncated: it ends inside block {number}"))
        };
        let length = next(4, 4)?.into_iter().fold(0, |high, byte| high << 8 | u64::from(byte));
        let header = next(length, MAX_HEADER_BYTES)?;
        let header = Message::parse(&header).map_err(damaged)?;
        let length = header.number(3).map_err(damaged)?.ok_or_else(|| damaged("it has no size".into()))?;
        let blob = next(length as u64, MAX_BLOB_BYTES)?;
        let taken = match header.bytes(1) {
            Some(b"OSMHeader") => unpack(&blob).and_then(|content| check_header(&content)),
            Some(b"OSMData") => unpack(&blob).and_then(|content| take_block(&content, &mut extract)),
            Some(_) => Ok(()),
            None => Err("it has no type".into()),
        };
        taken.map_err(|cause| format!("block {number} cannot be read: {cause}"))?;
    }
    extract.finish(cancel)
}

fn unpack(blob: &[u8]) -> Result<Cow<'_, [u8]>, Cause> {
    let blob = Message::parse(blob)?;
    if let Some(raw) = blob.bytes(1) {
        return Ok(raw.into());
    }
    let packed = blob.bytes(3).ok_or("it is packed with something other than zlib; write the file again with zlib")?;
    let mut content = Vec::new();
    let count = ZlibDecoder::new(packed).take(MAX_BLOB_BYTES + 1).read_to_end(&mut content).map_err(cause)?;
    if count as u64 > MAX_BLOB_BYTES {
        return Err(format!("it unpacks to more than {MAX_BLOB_BYTES} bytes"));
    }
    Ok(content.into())
}

fn check_header(content: &[u8]) -> Result<(), Cause> {
    let header = Message::parse(content)?;
    let unknown = header.all(4).map(String::from_utf8_lossy).find(|name| !UNDERSTOOD.contains(&&**name));
    unknown.map_or(Ok(()), |name| Err(format!("it needs the PBF feature {name:?}, which is not supported")))
}

fn take_block(content: &[u8], extract: &mut Extract) -> Result<(), Cause> {
    let message = Message::parse(content)?;
    let words = Message::parse(message.bytes(1).unwrap_or_default())?;
    let block = Block {
        words: words.all(1).map(String::from_utf8_lossy).collect(),
        granularity: message.number(17)?.unwrap_or(100) as f64,
        offset: DVec2::new(message.number(20)?.unwrap_or(0) as f64, message.number(19)?.unwrap_or(0) as f64),
    };
    for group in message.all(2) {
        let group = Message::parse(group)?;
        for (field, take) in (1..).zip([Block::node, Block::dense_nodes, Block::way, Block::relation]) {
            group.all(field).try_for_each(|element| take(&block, &Message::parse(element)?, extract))?;
        }
    }
    Ok(())
}

fn check_lengths(lengths: [usize; 2]) -> Result<(), Cause> {
    if lengths[0] == lengths[1] { Ok(()) } else { Err("lists that go together differ in length".into()) }
}

fn id_of(element: &Message) -> Result<i64, Cause> {
    element.number(1)?.ok_or_else(|| "an element has no id".into())
}

struct Block<'a> {
    words: Vec<Cow<'a, str>>,
    /// Both in billionths of a degree.
    granularity: f64,
    offset: DVec2,
}

impl Block<'_> {
    fn word(&self, index: i64) -> Result<&str, Cause> {
        let word = usize::try_from(index).ok().and_then(|index| self.words.get(index));
        word.map(|word| &**word).ok_or_else(|| format!("its table has no string {index}"))
    }

    fn tags(&self, element: &Message) -> Result<Vec<(&str, &str)>, Cause> {
        let (keys, values) = (element.numbers(2)?, element.numbers(3)?);
        check_lengths([keys.len(), values.len()])?;
        keys.into_iter().zip(values).map(|(key, value)| Ok((self.word(key)?, self.word(value)?))).collect()
    }

    /// Longitudes are in the field after the latitudes.
    fn places(&self, element: &Message, lat_field: u32) -> Result<Vec<DVec2>, Cause> {
        let (lats, lons) = (element.sums(lat_field)?, element.sums(lat_field + 1)?);
        check_lengths([lats.len(), lons.len()])?;
        let units = lons.into_iter().zip(lats).map(|(lon, lat)| DVec2::new(lon as f64, lat as f64));
        Ok(units.map(|units| 1e-9 * (self.offset + self.granularity * units)).collect())
    }

    fn node(&self, node: &Message, extract: &mut Extract) -> Result<(), Cause> {
        let (ids, places) = (node.sums(1)?, self.places(node, 8)?);
        let ([id], [place]) = (&*ids, &*places) else { return Err("a node lacks its id or its place".into()) };
        extract.node(*id, *place, &self.tags(node)?)
    }

    fn dense_nodes(&self, nodes: &Message, extract: &mut Extract) -> Result<(), Cause> {
        let (ids, places) = (nodes.sums(1)?, self.places(nodes, 8)?);
        check_lengths([ids.len(), places.len()])?;
        let (mut words, mut tags) = (nodes.numbers(10)?.into_iter(), Vec::new());
        for (id, place) in ids.into_iter().zip(places) {
            tags.clear();
            while let Some(key) = words.next().filter(|key| *key != 0) {
                tags.push((self.word(key)?, self.word(words.next().ok_or("a tag has no value")?)?));
            }
            extract.node(id, place, &tags)?;
        }
        Ok(())
    }

    fn way(&self, way: &Message, extract: &mut Extract) -> Result<(), Cause> {
        let nodes = way.sums(8)?;
        nodes.iter().zip(self.places(way, 9)?).for_each(|(node, place)| extract.corner(*node, place));
        extract.way(id_of(way)?, nodes.into_iter(), &self.tags(way)?)
    }

    fn relation(&self, relation: &Message, extract: &mut Extract) -> Result<(), Cause> {
        let (roles, ids, types) = (relation.numbers(8)?, relation.sums(9)?, relation.numbers(10)?);
        check_lengths([ids.len(), roles.len()]).and(check_lengths([ids.len(), types.len()]))?;
        let mut members = Vec::new();
        for ((id, role), kind) in ids.into_iter().zip(roles).zip(types) {
            if kind.abs_diff(WAY) > 1 {
                return Err(format!("a relation has a member of type {kind}"));
            }
            members.extend(Member::new(id, self.word(role)?).filter(|_| kind == WAY));
        }
        extract.relation(id_of(relation)?, members.into_iter(), &self.tags(relation)?);
        Ok(())
    }
}
