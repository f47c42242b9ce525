//! A feature's properties, as tags.

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;

const ID_KEYS: [&str; 7] = ["id", "@id", "osm_id", "osm_way_id", "fid", "objectid", "ogc_fid"];

#[derive(Default)]
pub struct Properties<'a> {
    tags: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    id: Option<i64>,
}

impl<'a> Properties<'a> {
    /// An id that is more than a number is also kept as the tag `id`.
    pub fn read(properties: Option<&'a RawValue>, id: Option<&'a RawValue>) -> Self {
        let mut found = Self::default();
        for (key, value) in properties.map(members).unwrap_or_default() {
            // GDAL, and converters of OpenStreetMap, put tags one level down.
            let is_bag = matches!(&*key, "other_tags" | "all_tags" | "tags");
            let inner = if is_bag { members(value) } else { Vec::new() };
            match text(value) {
                _ if !inner.is_empty() => {
                    found.tags.extend(inner.into_iter().filter_map(|(key, value)| Some((key, text(value)?))));
                }
                Some(pairs) if is_bag && pairs.contains("=>") => found.take_hstore(&pairs),
                Some(value) if !value.is_empty() => found.tags.push((key, value)),
                _ => {}
            }
        }
        let id = id.and_then(text);
        found.id = id.as_deref().and_then(number);
        if let Some(id) = id.filter(|id| id.parse::<i64>().is_err() && found.tags().all(|(key, _)| key != "id")) {
            found.tags.push(("id".into(), id));
        }
        found
    }

    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|(key, value)| (&**key, &**value))
    }

    pub fn id(&self) -> Option<i64> {
        let tagged = |name: &&str| number(self.tags().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1);
        self.id.or_else(|| ID_KEYS.iter().find_map(tagged))
    }

    /// `"key"=>"value","key"=>"value"`, where a backslash protects the next character.
    fn take_hstore(&mut self, pairs: &str) {
        let mut letters = pairs.chars();
        let mut quoted = || {
            letters.find(|letter| *letter == '"')?;
            let mut word = String::new();
            loop {
                match letters.next()? {
                    '"' => return Some(Cow::Owned(word)),
                    '\\' => word.push(letters.next()?),
                    letter => word.push(letter),
                }
            }
        };
        self.tags.extend(std::iter::from_fn(|| quoted().zip(quoted())));
    }
}

/// Of `12`, `12.0`, `way/12`, `w12` or `buildings.12`.
fn number(id: &str) -> Option<i64> {
    let id = id.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(id);
    id.trim_start_matches(|letter: char| letter.is_alphabetic() || "/._".contains(letter)).parse().ok()
}

/// A string's letters, or any other value as it is written. `None` for null.
fn text(value: &RawValue) -> Option<Cow<'_, str>> {
    let written = value.get();
    match written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(plain) if !plain.contains('\\') => Some(plain.into()),
        Some(plain) => Some(serde_json::from_str::<String>(written).map_or(plain.into(), Cow::Owned)),
        None => (written != "null").then_some(written.into()),
    }
}

/// In order. Anything but an object has none.
fn members(object: &RawValue) -> Vec<(Cow<'_, str>, &RawValue)> {
    serde_json::Deserializer::from_str(object.get()).deserialize_map(Members).unwrap_or_default()
}

struct Members;

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(Cow<'de, str>, &'de RawValue)>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some((Key(key), value)) = map.next_entry()? {
            members.push((key, value));
        }
        Ok(members)
    }
}
