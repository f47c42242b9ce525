//! OpenStreetMap's XML, as its site, editors and Overpass write it.

use super::{Cause, Extract, Member, units};
use crate::Cancel;
use crate::props::vectors::Builder;
use glam::DVec2;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::borrow::Cow;
use std::io::BufRead;

/// No node has this id, and only those made up from places have the ones just above it.
const NO_NODE: i64 = i64::MIN;

/// The node, way or relation that is open.
#[derive(Default)]
struct Element {
    /// The first letter of its name.
    kind: u8,
    id: i64,
    version: String,
    place: Option<DVec2>,
    is_deleted: bool,
    nodes: Vec<i64>,
    members: Vec<Member>,
    /// The way that the member in hand names, if it is one.
    member_way: Option<i64>,
    tags: Vec<(String, String)>,
}

pub fn read_xml(text: impl BufRead, cancel: &Cancel, builder: &mut Builder) -> Result<(), Cause> {
    let (mut extract, mut element) = (Extract::new(builder)?, Element::default());
    let (mut xml, mut buffer, mut depth, mut has_root) = (Reader::from_reader(text), Vec::new(), 0u64, false);
    let mut is_in_remark = false;
    xml.config_mut().expand_empty_elements = true;
    loop {
        buffer.clear();
        let taken = match xml.read_event_into(&mut buffer) {
            Ok(Event::Start(start)) if depth == 0 && start.name().0 != "osm" => {
                return Err("it is XML, but not OpenStreetMap's: its root is not <osm>".into());
            }
            // Overpass ends a result that it cut short with one, and then closes the file properly.
            Ok(Event::Start(start)) if depth == 1 && start.name().0 == "remark" => {
                (depth, is_in_remark) = (2, true);
                Ok(())
            }
            Ok(Event::Text(text)) if is_in_remark && text.contains("runtime error") => {
                return Err("it is incomplete: its <remark> says that the Overpass query failed; run it again".into());
            }
            // The site's own API ends a failed answer in the same way.
            Ok(Event::Start(start)) if depth == 1 && start.name().0 == "error" => {
                return Err("it is incomplete: the server ended it with an <error>; download it again".into());
            }
            Ok(Event::Start(start)) => {
                (depth, has_root) = (depth + 1, true);
                element.open(&start, &mut extract)
            }
            Ok(Event::End(end)) => {
                (depth, is_in_remark) = (depth - 1, false);
                element.close(end.name().0, &mut extract)
            }
            Ok(Event::Eof) if depth == 0 && has_root => return extract.finish(cancel),
            Ok(Event::Eof) | Err(quick_xml::Error::Syntax(_))
                if xml.get_mut().fill_buf().is_ok_and(<[u8]>::is_empty) =>
            {
                return Err("the file is truncated: it ends before </osm>".into());
            }
            Ok(_) => Ok(()),
            Err(quick_xml::Error::Io(error)) => return Err(error.to_string()),
            Err(error) => Err(format!("it is not valid XML: {error}")),
        };
        taken.map_err(|cause| format!("{cause}, near byte {}", xml.buffer_position()))?;
    }
}

impl Element {
    fn open(&mut self, start: &BytesStart, extract: &mut Extract) -> Result<(), Cause> {
        match start.name().0 {
            "node" | "way" | "relation" => {
                let [id, lon, lat, action, visible, version] =
                    attributes(start, ["id", "lon", "lat", "action", "visible", "version"])?;
                let (kind, id) = (start.name().0.as_bytes()[0], whole(start, "id", &id)?);
                let is_new_version = !version.is_empty() && !self.version.is_empty() && version != self.version;
                if (kind, id) == (self.kind, self.id) && is_new_version {
                    return Err(format!("it is a history file, with several versions of {} {id}", start.name().0));
                }
                (self.kind, self.id, self.place) = (kind, id, place(&lon, &lat));
                self.version.replace_range(.., &version);
                self.is_deleted = action == "delete" || visible == "false";
                self.nodes.clear();
                self.members.clear();
                self.tags.clear();
            }
            "tag" => {
                let [key, value] = attributes(start, ["k", "v"])?;
                self.tags.push((key.into(), value.into()));
            }
            // Overpass can give the places of a way's nodes, with or without their ids, and inside a member too.
            "nd" => {
                let [node, lon, lat] = attributes(start, ["ref", "lon", "lat"])?;
                let place = place(&lon, &lat).unwrap_or(DVec2::NAN);
                let node = if node.is_empty() { id_of_place(place) } else { whole(start, "ref", &node)? };
                self.nodes.push(node);
                extract.corner(node, place);
            }
            "member" => {
                let [kind, way, role] = attributes(start, ["type", "ref", "role"])?;
                self.member_way = Some(whole(start, "ref", &way)?).filter(|_| kind == "way");
                self.members.extend(self.member_way.and_then(|way| Member::new(way, &role)));
                self.nodes.clear();
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&self, name: &str, extract: &mut Extract) -> Result<(), Cause> {
        let tags = || self.tags.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect::<Vec<_>>();
        match name {
            _ if self.is_deleted => {}
            "node" => extract.node(self.id, self.place.unwrap_or(DVec2::NAN), &tags())?,
            "way" => extract.way(self.id, self.nodes.iter().copied(), &tags())?,
            "member" if !self.nodes.is_empty() => {
                self.member_way.map_or(Ok(()), |way| extract.way(way, self.nodes.iter().copied(), &[]))?
            }
            "relation" => extract.relation(self.id, self.members.iter().copied(), &tags()),
            _ => {}
        }
        Ok(())
    }
}

/// One that is absent is empty.
fn attributes<'a, const N: usize>(start: &'a BytesStart, names: [&str; N]) -> Result<[Cow<'a, str>; N], Cause> {
    let invalid = |error: &dyn std::fmt::Display| format!("it is not valid XML: {error}");
    let mut values = [const { Cow::Borrowed("") }; N];
    for attribute in start.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| invalid(&error))?;
        if let Some(index) = names.iter().position(|name| *name == attribute.key.0) {
            values[index] = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| invalid(&error))?;
        }
    }
    Ok(values)
}

fn whole(start: &BytesStart, name: &str, text: &str) -> Result<i64, Cause> {
    text.trim().parse().map_err(|_| format!("the {name} of a <{}> is not a whole number", start.name().0))
}

fn place(lon: &str, lat: &str) -> Option<DVec2> {
    Some(DVec2::new(lon.trim().parse().ok()?, lat.trim().parse().ok()?))
}

fn id_of_place(place: DVec2) -> i64 {
    let id = |[lon, lat]: [i64; 2]| NO_NODE + 1 + ((lon - i64::from(i32::MIN)) << 31) + (lat + (1 << 30));
    units(place).map_or(NO_NODE, |units| id(units.map(i64::from)))
}
