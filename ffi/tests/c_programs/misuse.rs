//! Writes a program that makes every call of the header, once well and then wrongly in each way that its
//! parameters allow. `tests/c/misuse*.h` have the good arguments that a type alone does not give.

use crate::declarations::{Declarations, Item, committed_header};
use crate::program::{Link, folder, program};
use crate::snapshot::released_sizes;
use crate::support::{in_repository, run};

/// One change to a call's good arguments, what the call must return, and a word of its message.
struct Case {
    change: String,
    status: &'static str,
    named: String,
}

struct Writer {
    all: Declarations,
    fixtures: String,
}

/// One call as it is being written.
#[derive(Default)]
struct Trial {
    setup: String,
    cleanup: String,
    cases: Vec<Case>,
}

impl Trial {
    fn case(&mut self, change: String, status: &'static str, named: &str) {
        self.cases.push(Case { change, status, named: named.into() });
    }

    /// The cases of a number, which `doc` describes.
    fn number(&mut self, item: &Item, place: &str, doc: &str) {
        let is_named = |word: &str| word.starts_with("FACETT_") && word.contains("_*");
        let element = format!("{place}{}", "[0]".repeat(item.kind.matches('[').count()));
        match (item.base(), &*item.name) {
            (_, "patch_id" | "slot") => self.case(format!("{place} = 0x7fffffff"), "FACETT_STALE", ""),
            ("double" | "float", _) => {
                self.case(format!("{element} = NAN"), "NO_BUG", "");
                self.case(format!("{element} = -INFINITY"), "NO_BUG", "");
            }
            ("uint32_t", _) if doc.split(' ').any(is_named) => {
                self.case(format!("{element} = 9999"), "FACETT_INVALID_ARGUMENT", "9999");
            }
            ("uint32_t" | "uint64_t" | "uint16_t", _) => self.case(format!("{element} = -1"), "NO_BUG", ""),
            _ => {}
        }
    }
}

/// Its variable, which must not hide a fixture.
fn local(parameter: &Item) -> String {
    format!("{}_", parameter.name)
}

/// The clauses of a call's doc that name a parameter.
fn said_of<'a>(call: &'a Item, name: &str) -> impl Iterator<Item = &'a str> {
    let quoted = format!("`{name}`");
    let clauses = call.doc.split(['.', ';']).flat_map(|sentence| sentence.split(", and "));
    clauses.filter(move |clause| clause.contains(&quoted))
}

impl Writer {
    /// The most specific macro of the fixtures.
    fn good(&self, call: &Item, parameter: &Item) -> Option<String> {
        let (name, base) = (&parameter.name, parameter.base());
        let keys = [format!("{}_{name}", call.name), format!("{base}_{name}"), base.into()];
        keys.map(|key| format!("GOOD_{key}")).into_iter().find(|key| self.fixtures.contains(&format!("#define {key} ")))
    }

    fn value(&self, trial: &mut Trial, call: &Item, index: usize) {
        let parameter @ Item { name, kind, .. } = &call.members[index];
        let local = local(parameter);
        let array = call.members[..index].iter().rfind(|one| one.is_pointer() || one.is_array());
        let element = array.and_then(|array| self.all.struct_named(array.base()));
        let usual = if name.ends_with("stride") || name == "struct_size" {
            trial.case(format!("{local} = 1"), "FACETT_WRONG_SIZE", "");
            for size in element.iter().flat_map(|element| released_sizes(&element.name)) {
                trial.case(format!("{local} = {size}"), "FACETT_OK", "");
            }
            element.map_or("NUMBERS_STRIDE".into(), |element| format!("sizeof({})", element.name))
        } else if name.ends_with("capacity") {
            trial.case(format!("{local} = short_of(last_count)"), "FACETT_SHORT_BUFFER", "capacity");
            "CAPACITY".into()
        } else {
            trial.number(parameter, &local, &String::from_iter(said_of(call, name)));
            (if name.ends_with("count") || kind == "double" { "1" } else { "0" }).into()
        };
        trial.setup += &format!("{kind} {local} = {};\n", self.good(call, parameter).unwrap_or(usual));
    }

    fn pointer(&self, trial: &mut Trial, call: &Item, index: usize) {
        let parameter @ Item { name, kind, .. } = &call.members[index];
        let local = local(parameter);
        let (base, good) = (parameter.base(), self.good(call, parameter));
        if said_of(call, name).any(|clause| {
            clause.split_once("may be NULL").is_some_and(|(subject, _)| subject.contains(&format!("`{name}`")))
        }) {
            trial.case(format!("{local} = NULL"), "FACETT_OK", "");
        } else {
            trial.case(format!("{local} = NULL"), "FACETT_INVALID_ARGUMENT", name);
        }
        if kind.ends_with("**") {
            trial.setup += &format!("{}made_{local} = NULL, **{local} = &made_{local};\n", &kind[..kind.len() - 1]);
            trial.cleanup += &format!("if (status != FACETT_OK && made_{local}) fault(\"it set `{name}`\");\n");
            if let Some(free) = self.all.call_for(base, "_free").filter(|_| !parameter.is_const()) {
                trial.cleanup += &format!("{}(made_{local});\n", free.name);
            }
        } else if self.all.objects.iter().any(|object| object == base) || base == "char" && parameter.is_const() {
            let good = good.unwrap_or_else(|| panic!("tests/c/misuse.h needs GOOD_{base}, for {}", call.name));
            trial.setup += &format!("{kind}{local} = {good};\n");
        } else if name.ends_with("count") && base == "size_t" {
            trial.setup += &format!("{kind}{local} = &last_count;\n");
        } else {
            let element = if base == "void" { "char" } else { base };
            trial.setup += &format!("{element} *{local} = scratch({index}, sizeof({element}));\n");
            let next = call.members.get(index + 1).map_or("", |next| &next.name);
            let is_sized_apart = next.ends_with("stride") && !parameter.is_const() || next == "struct_size";
            match self.all.struct_named(base) {
                Some(fields) if !is_sized_apart => self.fill(trial, parameter, fields, good),
                None if parameter.is_const() => {
                    trial.setup += &good.map_or(String::new(), |good| format!("COPY({local}, {good});\n"));
                    trial.number(&Item { kind: format!("{base} []"), ..Item::default() }, &local, "");
                }
                _ => {}
            }
        }
    }

    /// A struct that is passed in, or whose `struct_size` is.
    fn fill(&self, trial: &mut Trial, parameter: &Item, definition: &Item, good: Option<String>) {
        let (local, is_sized) = (local(parameter), definition.has("struct_size"));
        trial.setup += &match (good.filter(|_| parameter.is_const()), self.all.call_for(&definition.name, "_init")) {
            (Some(good), _) => format!("*{local} = {good};\n"),
            (_, Some(init)) => format!("OK({}({local}, sizeof *{local}));\n", init.name),
            _ if is_sized => format!("{local}->struct_size = sizeof *{local};\n"),
            _ => String::new(),
        };
        if is_sized {
            for size in ["0".into(), format!("sizeof *{local} + 1"), "1 << 20".into()] {
                trial.case(format!("{local}->struct_size = {size}"), "FACETT_WRONG_SIZE", "struct_size");
            }
            for size in released_sizes(&definition.name) {
                trial.case(format!("{local}->struct_size = {size}"), "FACETT_OK", "");
            }
        }
        for field in definition.members.iter().filter(|field| parameter.is_const() && field.name != "struct_size") {
            let place = format!("{local}->{}", field.name);
            if !field.is_pointer() {
                trial.number(field, &place, &field.doc);
            } else if field.name != "user" {
                trial.case(format!("{place} = NULL"), "NO_BUG", "");
            }
        }
    }

    fn function(&self, call: &Item) -> String {
        let (name, mut trial) = (&call.name, Trial::default());
        for (index, parameter) in call.members.iter().enumerate() {
            let write = if parameter.is_pointer() || parameter.is_array() { Self::pointer } else { Self::value };
            write(self, &mut trial, call, index);
        }
        let case = |(number, Case { change, status, named }): (usize, &Case)| {
            format!("case {number}: {change}; expect(\"{name}\", \"{change}\", {status}, \"{named}\"); break;\n")
        };
        let cases: String = (1..).zip(&trial.cases).map(case).collect();
        let arguments = Vec::from_iter(call.members.iter().map(local)).join(", ");
        let Trial { setup, cleanup, .. } = &trial;
        format!(
            "static void try_{name}(void) {{\nfor (int case_number = 0; case_number <= {}; case_number++) {{\n{setup}\
             switch (case_number) {{\ncase 0: expect(\"{name}\", \"good arguments\", FACETT_OK, \"\"); break;\n{cases}}}\n\
             FacettStatus status = {name}({arguments});\njudge(status);\n{cleanup}}}\n}}\n\n",
            trial.cases.len()
        )
    }
}

#[test]
fn every_call_answers_misuse_with_a_status_and_a_message() {
    let files = std::fs::read_dir(in_repository("tests/c")).unwrap().map(|file| file.unwrap());
    let files = files.filter(|file| file.file_name().to_string_lossy().starts_with("misuse"));
    let fixtures = files.map(|file| std::fs::read_to_string(file.path()).unwrap()).collect();
    let writer = Writer { all: Declarations::parse(&committed_header()), fixtures };
    let (mut source, mut main) = (String::from("#include \"misuse.h\"\n\n"), String::new());
    for call in writer.all.calls.iter().filter(|call| !call.members.is_empty()) {
        if call.name.ends_with("_free") {
            main += &format!("{}(NULL);\n", call.name);
            continue;
        }
        assert_eq!(call.kind, "FacettStatus", "{} cannot report misuse", call.name);
        source += &writer.function(call);
        // A fixture that lasts only for a callback runs the trial inside it.
        let within = format!("WITHIN_{}", call.name);
        let runner = if writer.fixtures.contains(&within) { &within } else { "RUN" };
        main += &format!("{runner}(try_{});\n", call.name);
    }
    let path = folder("generated").join("misuse.c");
    std::fs::write(&path, format!("{source}int main(void) {{\nbegin();\n{main}return end();\n}}\n")).unwrap();
    let printed = run(&mut program(path, Link::Shared));
    println!("{printed}");
    let cases: usize = printed.split(' ').next().unwrap().parse().unwrap();
    assert!(cases > 5 * writer.all.calls.len(), "{printed}");
}
