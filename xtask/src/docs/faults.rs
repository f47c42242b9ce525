//! Finds what is wrong in the pages without running anything.

use super::manual::{Host, Manual};
use super::page::{Block, Page};
use crate::Task;
use crate::installed::CARGO_COMMANDS;
use crate::shell::root;
use clap::Parser;
use clap::error::ErrorKind;

/// The hosts that a test starts. Any other is run only if a host names its file.
const STARTED: [&str; 5] = ["commands.sh", "programs.sh", "sdk.sh", "godot/docs.gd", "tutorial/player.gd"];
/// The test of the packages that starts `sdk.sh`.
const SDK_TEST: &str = "samples";

/// `ci` is the text of `.ci/run`.
pub fn faults(manual: &Manual, ci: &str) -> Vec<String> {
    let mut faults: Vec<_> =
        manual.hosts.iter().filter_map(|host| Some(manual.filled(host).err()?.to_string())).collect();
    let commands = cargo_commands(ci);
    let running: Vec<_> = manual.hosts.iter().filter(|host| is_run(host, manual, &commands)).collect();
    for block in manual.blocks() {
        if !running.iter().any(|host| host.block_names().any(|name| name == block.name)) && !is_build(block, &commands)
        {
            faults.push(format!("nothing runs the block {}; see docs/development.md", block.name));
        }
    }
    for page in &manual.pages {
        let links = page.links.iter().filter(|link| !leads_somewhere(link, page, manual));
        faults.extend(links.map(|link| format!("{}: the link to {link} is broken", page.path)));
        let spans = page.spans.iter().filter(|span| is_missing_path(span) || is_bad_task(span));
        faults.extend(spans.map(|span| format!("{}: there is no `{span}`", page.path)));
    }
    faults
}

/// The words of a line of shell, without its comment.
fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().take_while(|word| !word.starts_with('#')).collect()
}

/// What CI and the tests of the packages give to cargo.
fn cargo_commands(ci: &str) -> Vec<Vec<&str>> {
    let in_ci = ci.lines().filter_map(|line| match &words(line)[..] {
        ["cargo", rest @ ..] => Some(rest.to_vec()),
        ["target/debug/xtask", rest @ ..] => Some([&["xtask"], rest].concat()),
        _ => None,
    });
    in_ci.chain(CARGO_COMMANDS.map(words)).collect()
}

/// Whether each of its lines is a command that something else runs, perhaps with more options.
fn is_build(block: &Block, commands: &[Vec<&str>]) -> bool {
    block.text.lines().all(|line| match &words(line)[..] {
        ["cargo", rest @ ..] => commands.iter().any(|command| command.starts_with(rest)),
        _ => false,
    })
}

fn is_run(host: &Host, manual: &Manual, commands: &[Vec<&str>]) -> bool {
    let tries_sdk = |command: &Vec<&str>| match command[..] {
        ["xtask", "test-packages", "--only", names, ..] => names.split(',').any(|name| name == SDK_TEST),
        _ => false,
    };
    let file = host.path.rsplit('/').next().unwrap_or_default();
    match &*host.path {
        "sdk.sh" => commands.iter().any(tries_sdk),
        path => {
            STARTED.contains(&path) || manual.hosts.iter().any(|other| other.path != path && other.text.contains(file))
        }
    }
}

fn leads_somewhere(link: &str, page: &Page, manual: &Manual) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let from = root().join(&page.path);
    let to = if file.is_empty() { from } else { from.with_file_name(file) }.canonicalize().ok();
    let has_anchor =
        |page: &Page| page.anchors.iter().any(|own| own == anchor) && root().join(&page.path).canonicalize().ok() == to;
    link.contains("://") || (to.is_some() && (anchor.is_empty() || manual.pages.iter().any(has_anchor)))
}

fn is_missing_path(span: &str) -> bool {
    // A build makes what these hold.
    let is_source = |folder| !["", "target", "dist"].contains(&folder) && root().join(folder).is_dir();
    !span.contains(' ') && span.split_once('/').is_some_and(|(top, _)| is_source(top)) && !root().join(span).exists()
}

fn is_bad_task(span: &str) -> bool {
    let parsed =
        span.strip_prefix("cargo ").filter(|rest| rest.starts_with("xtask ")).map(words).map(Task::try_parse_from);
    matches!(parsed, Some(Err(error)) if error.kind() != ErrorKind::DisplayHelp)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faults_of(markdown: &str, (path, text): (&str, &str), ci: &str) -> String {
        let hosts = vec![Host { path: path.into(), text: text.into() }];
        faults(&Manual { pages: vec![Page::parse("README.md", markdown)], hosts }, ci).join("\n")
    }

    #[test]
    fn a_block_needs_a_host_that_is_run() {
        let (page, mark) = ("# [A b]\n```sh\nls\n```\n", "  # block: README.md#a-b");
        assert_eq!(faults_of(page, ("commands.sh", mark), ""), "");
        assert_eq!(faults_of(page, ("sdk.sh", mark), "cargo xtask test-packages --only addon,samples"), "");
        for host in [("commands.sh", ""), ("stray.sh", mark), ("sdk.sh", mark)] {
            assert!(faults_of(page, host, "").starts_with("nothing runs the block README.md#a-b;"), "{host:?}");
        }
        assert!(faults_of(&format!("{page}\n    ls\n"), ("commands.sh", mark), "").contains("README.md#a-b 2;"));
        assert!(faults_of("", ("commands.sh", mark), "").contains("there is no block README.md#a-b"));
    }

    #[test]
    fn a_build_command_counts_only_if_ci_runs_it() {
        let faults = |ci| faults_of("```sh\ncargo xtask test  # all\n```\n", ("commands.sh", ""), ci);
        assert_eq!(faults("cargo xtask test"), "");
        for ci in ["", "# cargo xtask test", "cargo xtask test-packages"] {
            assert!(faults(ci).starts_with("nothing runs"), "{ci}");
        }
    }

    #[test]
    fn broken_links_paths_and_tasks_are_named() {
        let faults = |text: &str| faults_of(&format!("# Top\n{text}"), ("commands.sh", ""), "");
        assert_eq!(faults("[a](#top) [b](core/../README.md#top) ![c](core) `core/src` `cargo xtask addon`"), "");
        for text in ["[a](#none)", "[a](none.md)", "![a](core#top)", "`core/none`", "`cargo xtask addon --none`"] {
            assert!(faults(text).starts_with("README.md: "), "{text}");
        }
    }
}
