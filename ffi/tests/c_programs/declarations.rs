//! What a header in cbindgen's layout declares.

use crate::support::in_repository;

/// A field, a parameter or a call.
#[derive(Clone, Debug, Default)]
pub struct Item {
    pub name: String,
    /// With no names in it, such as `const double [3]`. Of a call, what it returns.
    pub kind: String,
    pub doc: String,
    /// A struct's fields, or a call's parameters.
    pub members: Vec<Item>,
}

#[derive(Default)]
pub struct Declarations {
    /// `kind` is the value.
    pub constants: Vec<Item>,
    pub objects: Vec<String>,
    pub aliases: Vec<Item>,
    pub structs: Vec<Item>,
    pub calls: Vec<Item>,
}

pub fn committed_header() -> String {
    std::fs::read_to_string(in_repository("include/facett.h")).unwrap()
}

impl Item {
    fn parse(text: &str, doc: String) -> Self {
        let text = text.replace("struct ", "");
        if let Some((head, parameters)) = text.strip_suffix(')').and_then(|text| text.split_once('(')) {
            let pointer = parameters.strip_prefix('*').and_then(|rest| rest.split_once(")("));
            let listed = split_list(pointer.map_or(parameters, |(_, parameters)| parameters));
            let members = listed.into_iter().filter(|one| *one != "void").map(|one| Self::parse(one, String::new()));
            let members = members.collect();
            return match pointer {
                Some((name, _)) => {
                    let callback = Self { kind: head.trim().into(), members, ..Self::default() };
                    Self { name: name.into(), kind: format!("(*) {}", callback.signature()), doc, members: Vec::new() }
                }
                None => Self { members, ..Self::parse(head, doc) },
            };
        }
        let (head, extents) = text.split_at(text.find('[').unwrap_or(text.len()));
        let (kind, name) = head.split_at(head.rfind([' ', '*']).unwrap_or_else(|| panic!("cannot read {text}")) + 1);
        Self { name: name.into(), kind: format!("{kind}{extents}").trim().into(), doc, members: Vec::new() }
    }

    pub fn signature(&self) -> String {
        format!("{} ({})", self.kind, Vec::from_iter(self.members.iter().map(|member| &*member.kind)).join(", "))
    }

    /// The type without `const`, pointers or extents.
    pub fn base(&self) -> &str {
        self.kind.trim_start_matches("const ").split([' ', '[']).next().unwrap()
    }

    pub fn is_const(&self) -> bool {
        self.kind.starts_with("const ")
    }

    pub fn is_array(&self) -> bool {
        self.kind.ends_with(']')
    }

    pub fn is_pointer(&self) -> bool {
        self.kind.contains('*')
    }

    pub fn has(&self, member: &str) -> bool {
        self.members.iter().any(|one| one.name == member)
    }
}

/// At the commas that are not in brackets.
fn split_list(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim).collect()
}

impl Declarations {
    pub fn parse(header: &str) -> Self {
        let (mut all, mut doc, mut statement) = (Self::default(), String::new(), String::new());
        let mut open: Option<Item> = None;
        for line in header.lines().map(str::trim) {
            if let Some(comment) = line.strip_prefix("//") {
                doc += comment;
            } else if let Some((name, value)) = line.strip_prefix("#define ").and_then(|rest| rest.split_once(' ')) {
                all.constants.push(Item { name: name.into(), kind: value.into(), ..Item::default() });
            } else if line.is_empty() || ["#", "/*", "extern ", "}  //"].iter().any(|start| line.starts_with(start)) {
                doc.clear();
            } else if let Some(name) = line.strip_prefix("typedef struct ").and_then(|rest| rest.strip_suffix(" {")) {
                open = Some(Item { name: name.into(), doc: std::mem::take(&mut doc), ..Item::default() });
            } else if line.starts_with('}') {
                all.structs.extend(open.take());
            } else if let Some(end) = line.strip_suffix(';') {
                let (text, doc) = (std::mem::take(&mut statement) + end, std::mem::take(&mut doc));
                match (&mut open, text.strip_prefix("typedef ")) {
                    (Some(open), _) => open.members.push(Item::parse(&text, doc)),
                    (_, Some(rest)) if rest.starts_with("struct ") => all.objects.push(Item::parse(rest, doc).name),
                    (_, Some(rest)) => all.aliases.push(Item::parse(rest, doc)),
                    _ => all.calls.push(Item::parse(&text, doc)),
                }
            } else {
                statement += &format!("{line} ");
            }
        }
        all
    }

    pub fn struct_named(&self, name: &str) -> Option<&Item> {
        self.structs.iter().find(|one| one.name == name)
    }

    /// The call whose name has this ending, and whose first parameter points to this type.
    pub fn call_for(&self, base: &str, ending: &str) -> Option<&Item> {
        self.calls.iter().find(|call| call.name.ends_with(ending) && call.members[0].base() == base)
    }
}
