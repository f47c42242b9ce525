//! The town of `osm.rs` as PBF, with dense nodes.

use crate::osm::{NODES, RELATIONS, TREE, Tags, WAYS, place};

fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

pub fn number(field: u64, value: u64) -> Vec<u8> {
    [varint(field << 3), varint(value)].concat()
}

pub fn bytes(field: u64, content: &[u8]) -> Vec<u8> {
    [varint(field << 3 | 2), varint(content.len() as u64), content.into()].concat()
}

pub fn packed(field: u64, values: impl IntoIterator<Item = u64>) -> Vec<u8> {
    bytes(field, &values.into_iter().flat_map(varint).collect::<Vec<_>>())
}

fn deltas(field: u64, values: impl Iterator<Item = i64>) -> Vec<u8> {
    let steps = values.scan(0, |last, value| Some(value - std::mem::replace(last, value)));
    packed(field, steps.map(|step| (step << 1 ^ step >> 63) as u64))
}

fn block(name: &str, content: &[u8]) -> Vec<u8> {
    let blob = bytes(1, content);
    let header = [bytes(1, name.as_bytes()), number(3, blob.len() as u64)].concat();
    [(header.len() as u32).to_be_bytes().into(), header, blob].concat()
}

struct Strings(Vec<&'static str>);

impl Strings {
    fn add(&mut self, word: &'static str) -> u64 {
        self.0.push(word);
        self.0.len() as u64 - 1
    }

    fn head(&mut self, id: i64, tags: Tags) -> Vec<u8> {
        let keys = packed(2, tags.iter().map(|(key, _)| self.add(key)));
        [number(1, id as u64), keys, packed(3, tags.iter().map(|(_, value)| self.add(value)))].concat()
    }
}

/// One element in this field of a group, with the strings "", "highway", "path" and one that is not UTF-8.
pub fn lone(field: u64, element: &[Vec<u8>]) -> Vec<u8> {
    let table = [&b""[..], b"highway", b"path", b"caf\xe9"].map(|word| bytes(1, word)).concat();
    block("OSMData", &[bytes(1, &table), bytes(2, &bytes(field, &element.concat()))].concat())
}

/// A header that requires this feature, and one block of data.
pub fn blocks(required: &str) -> [Vec<u8>; 2] {
    let mut strings = Strings(vec![""]);
    let tree = [strings.add(TREE.1[0].0), strings.add(TREE.1[0].1), 0];
    let dense = [
        deltas(1, NODES),
        deltas(8, NODES.map(|id| place(id)[1])),
        deltas(9, NODES.map(|id| place(id)[0])),
        packed(10, NODES.flat_map(|id| if id == TREE.0 { tree.to_vec() } else { vec![0] })),
    ];
    let ways =
        WAYS.map(|(id, nodes, tags)| bytes(3, &[strings.head(id, tags), deltas(8, nodes.iter().copied())].concat()));
    let relations = RELATIONS.map(|(id, members, tags)| {
        let roles = packed(8, members.iter().map(|(_, role)| strings.add(role)));
        let (ways, types) = (deltas(9, members.iter().map(|(way, _)| *way)), packed(10, members.iter().map(|_| 1)));
        bytes(4, &[strings.head(id, tags), roles, ways, types].concat())
    });
    let table: Vec<u8> = strings.0.iter().flat_map(|word| bytes(1, word.as_bytes())).collect();
    let groups = [bytes(2, &dense.concat()), ways.concat(), relations.concat()].map(|group| bytes(2, &group));
    [
        block("OSMHeader", &bytes(4, required.as_bytes())),
        block("OSMData", &[bytes(1, &table), groups.concat()].concat()),
    ]
}
