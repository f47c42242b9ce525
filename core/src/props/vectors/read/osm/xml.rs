//! OpenStreetMap's XML, as its site, editors and Overpass write it.

use super::{Cause, Extract, Member};
use crate::Cancel;
use crate::props::vectors::Builder;
use glam::DVec2;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::borrow::Cow;
use std::io::BufRead;

/// The node, way or relation that is open.
#[derive(Default)]
struct Element {
    id: i64,
    place: Option<DVec2>,
    is_deleted: bool,
    nodes: Vec<i64>,
    members: Vec<Member>,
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
                let [id, lon, lat, action, visible] = attributes(start, ["id", "lon", "lat", "action", "visible"])?;
                (self.id, self.place) = (whole(start, "id", &id)?, place(&lon, &lat));
                self.is_deleted = action == "delete" || visible == "false";
                self.nodes.clear();
                self.members.clear();
                self.tags.clear();
            }
            "tag" => {
                let [key, value] = attributes(start, ["k", "v"])?;
                self.tags.push((key.into(), value.into()));
            }
            // Overpass can give a way its nodes' places, and a member places with no nodes.
            "nd" => match attributes(start, ["ref", "lon", "lat"])? {
                [node, lon, _] if node.is_empty() && !lon.is_empty() => {}
                [node, lon, lat] => {
                    let node = whole(start, "ref", &node)?;
                    self.nodes.push(node);
                    place(&lon, &lat).map_or(Ok(()), |place| extract.node(node, place, &[]))?;
                }
            },
            "member" => {
                let [kind, way, role] = attributes(start, ["type", "ref", "role"])?;
                self.members.extend(Member::new(whole(start, "ref", &way)?, &role).filter(|_| kind == "way"));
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
