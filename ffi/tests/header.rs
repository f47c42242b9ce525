//! The committed header says what the source and the built library say.

mod support;

use support::{WARNINGS, compiler, in_repository, run};

const HEADER: &str = "include/facett.h";

fn generated_header() -> String {
    let config = cbindgen::Config::from_file(in_repository("ffi/cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(in_repository("ffi/src/lib.rs"));
    let mut bytes = Vec::new();
    builder.generate().unwrap().write(&mut bytes);
    String::from_utf8(bytes).unwrap()
}

/// Rewrites the header first if asked to, and before any test reads it.
fn committed_header() -> &'static str {
    static TEXT: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
        if std::env::var_os("FACETT_WRITE_HEADER").is_some() {
            std::fs::write(in_repository(HEADER), generated_header()).unwrap();
        }
        std::fs::read_to_string(in_repository(HEADER)).unwrap_or_default()
    });
    &TEXT
}

#[test]
fn header_is_up_to_date() {
    assert!(
        committed_header().lines().eq(generated_header().lines()),
        "{HEADER} is stale; run FACETT_WRITE_HEADER=1 cargo test -p facett-ffi --test header"
    );
}

#[test]
fn header_is_clean_c11_and_cpp17_with_no_implicit_padding() {
    committed_header();
    for (mut compiler, language) in
        [(compiler("CC", "cc"), ["-xc", "-std=c11"]), (compiler("CXX", "c++"), ["-xc++", "-std=c++17"])]
    {
        run(compiler.args(language).args(WARNINGS).args(["-Wpadded", "-fsyntax-only"]).arg(in_repository(HEADER)));
    }
}

#[cfg(target_os = "linux")]
mod shared_library {
    use super::{committed_header, run, support::library};
    use std::collections::BTreeSet;
    use std::process::Command;

    #[test]
    fn exports_exactly_what_the_header_declares() {
        let code = committed_header().lines().filter(|line| !line.trim_start().starts_with('/'));
        let names = code.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next());
        let declared: BTreeSet<&str> = names.filter(|name| name.starts_with("facett_")).collect();
        let symbols = run(Command::new("nm").args(["-D", "--defined-only"]).arg(library("so")));
        let exported: BTreeSet<&str> = symbols.lines().filter_map(|line| line.split(' ').next_back()).collect();
        assert!(declared.contains("facett_select"));
        assert_eq!(declared, exported);
    }

    #[test]
    fn has_a_soname() {
        let dynamic = run(Command::new("readelf").arg("-d").arg(library("so")));
        assert!(dynamic.lines().any(|line| line.contains("SONAME") && line.contains("[libfacett.so]")), "{dynamic}");
    }
}
