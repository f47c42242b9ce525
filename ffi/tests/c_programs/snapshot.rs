//! `ffi/abi.txt` lists what programs already rely on. The header may add to it, and change none of it.

use crate::declarations::{Declarations, committed_header};
use crate::support::{compiler, in_repository, run};
use std::collections::BTreeSet;
use std::fmt::Write;
use std::process::Command;

const SNAPSHOT: &str = "ffi/abi.txt";
const HEADING: &str = "\
# What released programs rely on, with 64-bit pointers. A struct has a `size` for each version of it.
# To add what is new: FACETT_WRITE_ABI=include/facett.h cargo test -p facett-ffi --test c_programs snapshot
";

/// One fact a line. The compiler gives the layouts.
type Facts = BTreeSet<String>;

fn facts_of(header: &str) -> Facts {
    let all = Declarations::parse(header);
    let mut source = format!("{header}\n#include <stdio.h>\nint main(void) {{\n");
    let mut print = |format: String, values: String| writeln!(source, "printf(\"{format}\\n\", {values});").unwrap();
    for one in &all.structs {
        let name = &one.name;
        let rule = if one.doc.contains("will not grow") { "fixed" } else { "size" };
        print(format!("{rule} {name} %zu"), format!("sizeof({name})"));
        print(format!("alignment {name} %zu"), format!("_Alignof({name})"));
        // Callers leave these 0, so they can be given a meaning.
        for field in one.members.iter().filter(|field| !field.name.starts_with("reserved")) {
            print(
                format!("field {name} at %4zu: {} {}", field.name, field.kind),
                format!("offsetof({name}, {})", field.name),
            );
        }
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("layouts.c"), source + "}\n").unwrap();
    run(compiler("CC", "cc").args(["-std=c11", "layouts.c", "-o", "layouts"]).current_dir(&folder));
    let mut facts: Facts = run(&mut Command::new(folder.path().join("layouts"))).lines().map(String::from).collect();
    facts.extend(all.constants.iter().map(|one| format!("constant {} {}", one.name, one.kind)));
    facts.extend(all.objects.iter().map(|name| format!("object {name}")));
    facts.extend(all.aliases.iter().map(|one| format!("type {} {}", one.name, one.kind)));
    facts.extend(all.calls.iter().map(|call| format!("call {} {}", call.name, call.signature())));
    facts
}

fn snapshot() -> Facts {
    let text = std::fs::read_to_string(in_repository(SNAPSHOT)).unwrap();
    text.lines().filter(|line| !line.starts_with('#')).map(String::from).collect()
}

/// The numbers that end the facts about one subject.
fn numbers(facts: &Facts, subject: &str) -> Vec<usize> {
    facts.iter().filter_map(|fact| fact.strip_prefix(subject)?.strip_prefix(' ')?.parse().ok()).collect()
}

pub fn released_sizes(name: &str) -> Vec<usize> {
    numbers(&snapshot(), &format!("size {name}"))
}

fn broken(promised: &Facts, now: &Facts) -> Vec<String> {
    let has_grown = |fact: &str| {
        let (subject, old) = fact.rsplit_once(' ').unwrap();
        let may_grow = subject.starts_with("size ") || subject == "constant FACETT_ABI_VERSION";
        may_grow && numbers(now, subject).iter().any(|&new| new > old.parse().unwrap())
    };
    promised.difference(now).filter(|fact| !has_grown(fact)).cloned().collect()
}

#[test]
fn the_header_keeps_every_promise_of_the_snapshot() {
    let (promised, now) = (snapshot(), facts_of(&committed_header()));
    let broken = broken(&promised, &now);
    assert!(broken.is_empty(), "the header no longer has these lines of {SNAPSHOT}: {broken:#?}");
    if let Some(header) = std::env::var_os("FACETT_WRITE_ABI") {
        let added = facts_of(&std::fs::read_to_string(in_repository("").join(header)).unwrap());
        let lines: String = promised.union(&added).map(|fact| format!("{fact}\n")).collect();
        std::fs::write(in_repository(SNAPSHOT), HEADING.to_owned() + &lines).unwrap();
    }
}

/// What the snapshot says of a header with the first `old` replaced.
fn broken_by(old: &str, new: &str) -> String {
    let header = committed_header();
    assert!(header.contains(old), "{old}");
    format!("{:?}", broken(&snapshot(), &facts_of(&header.replacen(old, new, 1))))
}

#[test]
fn each_kind_of_incompatible_change_is_caught() {
    for (old, new, named) in [
        ("void facett_world_free(", "void facett_world_drop(", "call facett_world_free"),
        ("double max_distance_m,", "float max_distance_m,", "call facett_raycast"),
        ("#define FACETT_STALE 4", "#define FACETT_STALE 40", "constant FACETT_STALE 4"),
        ("typedef int32_t FacettStatus", "typedef uint32_t FacettStatus", "type FacettStatus"),
        ("double eye[3];", "double zoom;\ndouble eye[3];", "field FacettView at    8: eye"),
        ("uint32_t lens;", "float lens;", "lens uint32_t"),
        ("uint64_t offset, void *bytes", "uint32_t offset, void *bytes", "field FacettFileSystem at   24: read"),
        ("} FacettTileAddress;", "uint32_t z;\n} FacettTileAddress;", "fixed FacettTileAddress 16"),
        ("} FacettVertex;", "double more;\n} FacettVertex;", "alignment FacettVertex 4"),
        ("    uint32_t reserved;\n} FacettSelectOptions;", "} FacettSelectOptions;\n#pragma pack(4)", "alignment"),
    ] {
        let broken = broken_by(old, new);
        assert!(broken.contains(named), "{new} broke {broken}");
    }
}

#[test]
fn additions_are_allowed() {
    let grown = "double more;\n} FacettView;\n#define FACETT_MORE 1\nFacettStatus facett_more(void);";
    assert_eq!(broken_by("} FacettView;", grown), "[]");
    assert_eq!(broken_by("uint32_t reserved;", "uint32_t flags;"), "[]");
}
