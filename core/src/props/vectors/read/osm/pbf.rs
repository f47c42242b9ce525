//! OpenStreetMap's PBF format, a block at a time on the calling thread.

use super::{Cause, Extract, Member, cause};
use crate::Cancel;
use crate::props::vectors::Builder;
use glam::DVec2;
use osmpbf::{BlobDecode, BlobError, BlobReader, Element, ErrorKind, PrimitiveBlock, RelMemberType};
use std::io::BufRead;

const UNDERSTOOD: [&str; 3] = ["OsmSchema-V0.6", "DenseNodes", "LocationsOnWays"];

pub fn read_pbf(mut bytes: impl BufRead + Send, cancel: &Cancel, builder: &mut Builder) -> Result<(), Cause> {
    let mut extract = Extract::new(builder)?;
    for number in 1u64.. {
        // The library takes a file that ends inside a block's length for a whole one.
        if bytes.fill_buf().map_err(cause)?.is_empty() {
            break;
        }
        let blob = BlobReader::new(&mut bytes).next();
        let is_at_end = bytes.fill_buf().map_err(cause)?.is_empty();
        let truncated = || format!("the file is truncated: it ends inside block {number}");
        let damaged = |error: osmpbf::Error| match error.kind() {
            ErrorKind::Blob(BlobError::Empty) if !is_at_end => {
                format!("block {number} is packed with something other than zlib; write the file again with zlib")
            }
            ErrorKind::Blob(BlobError::Empty) => truncated(),
            _ => format!("block {number} is damaged: {error}"),
        };
        let blob = blob.ok_or_else(truncated)?.map_err(|error| if is_at_end { truncated() } else { damaged(error) })?;
        match blob.decode().map_err(damaged)? {
            BlobDecode::OsmHeader(header) => {
                if let Some(name) = header.required_features().iter().find(|name| !UNDERSTOOD.contains(&name.as_str()))
                {
                    return Err(format!("it needs the PBF feature {name:?}, which is not supported"));
                }
            }
            BlobDecode::OsmData(block) => take_block(&block, &mut extract)?,
            BlobDecode::Unknown(_) => {}
        }
    }
    extract.finish(cancel)
}

fn take_block(block: &PrimitiveBlock, extract: &mut Extract) -> Result<(), Cause> {
    let mut tags = Vec::new();
    for element in block.elements() {
        tags.clear();
        match element {
            Element::Node(node) => {
                tags.extend(node.tags());
                extract.node(node.id(), DVec2::new(node.lon(), node.lat()), &tags)?;
            }
            Element::DenseNode(node) => {
                tags.extend(node.tags());
                extract.node(node.id(), DVec2::new(node.lon(), node.lat()), &tags)?;
            }
            Element::Way(way) => {
                tags.extend(way.tags());
                for (node, place) in way.refs().zip(way.node_locations()) {
                    extract.node(node, DVec2::new(place.lon(), place.lat()), &[])?;
                }
                extract.way(way.id(), way.refs(), &tags)?;
            }
            Element::Relation(relation) => {
                tags.extend(relation.tags());
                let ways = relation.members().filter(|member| member.member_type == RelMemberType::Way);
                let members = ways.filter_map(|member| Member::new(member.member_id, member.role().ok()?));
                extract.relation(relation.id(), members, &tags);
            }
        }
    }
    Ok(())
}
