//! `facett.hpp` keeps up with `facett.h`.

use crate::support::{in_repository, run};
use crate::{compile, scratch};
use std::process::Command;

/// The name and the parameters of each C call.
fn calls() -> Vec<(String, String)> {
    let header = std::fs::read_to_string(in_repository("include/facett.h")).unwrap();
    let code: Vec<&str> = header.lines().filter(|line| !line.trim_start().starts_with('/')).collect();
    let call = |statement: &str| {
        let (start, parameters) = statement.split_once('(')?;
        let name = start.rsplit([' ', '*']).next().filter(|name| name.starts_with("facett_"))?;
        Some((name.into(), parameters.into()))
    };
    code.join(" ").split(';').filter_map(call).collect()
}

/// Checks that `facett.hpp` holds `use_of(name)` for each call that `is_wanted`.
fn assert_wraps(is_wanted: impl Fn(&str, &str) -> bool, use_of: impl Fn(&str) -> String) {
    let wrapper = std::fs::read_to_string(in_repository("include/facett.hpp")).unwrap();
    let wanted: Vec<_> = calls().into_iter().filter(|(name, parameters)| is_wanted(name, parameters)).collect();
    assert!(wanted.len() >= 6, "the header was misread");
    let missing: Vec<_> = wanted.iter().map(|call| &call.0).filter(|name| !wrapper.contains(&use_of(name))).collect();
    assert!(missing.is_empty(), "include/facett.hpp lacks {missing:?}");
}

#[test]
fn every_free_has_an_owner() {
    assert_wraps(|name, _| name.ends_with("_free"), |name| format!(", {name}> {{"));
}

#[test]
fn every_call_that_makes_an_object_returns_an_owner() {
    let makes = |parameter: &str| parameter.trim_start().starts_with("struct Facett") && parameter.contains("**");
    assert_wraps(|_, parameters| parameters.split(',').any(makes), str::to_owned);
}

#[test]
fn every_input_struct_has_defaults() {
    assert_wraps(|name, _| name.ends_with("_init"), |name| format!(", {name})"));
}

#[test]
fn owners_free_once_and_methods_report_as_their_calls_do() {
    let mut test = Command::new(compile("tests/cpp/owners.cpp", &["-fsanitize=address,undefined"]));
    run(test.arg(in_repository("samples/worlds")).current_dir(scratch()).env("UBSAN_OPTIONS", "halt_on_error=1"));
}
