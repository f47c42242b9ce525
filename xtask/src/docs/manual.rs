//! The pages, and the hosts in `tests/docs/` that take in their blocks.

use super::page::{Block, Page};
use crate::files::sources_in;
use crate::shell::root;
use anyhow::{Context, Result};
use std::fs;
use std::path::Path;

pub struct Manual {
    pub pages: Vec<Page>,
    pub hosts: Vec<Host>,
}

pub struct Host {
    /// From `tests/docs/`, with `/`.
    pub path: String,
    pub text: String,
}

/// The indentation and the block's name, of a comment that stands for a block.
fn mark(line: &str) -> Option<(&str, &str)> {
    let comment = line.trim_start();
    let name = comment.strip_prefix("# block: ").or(comment.strip_prefix("// block: "))?;
    Some((&line[..line.len() - comment.len()], name.trim_end()))
}

impl Host {
    pub fn block_names(&self) -> impl Iterator<Item = &str> {
        self.text.lines().filter_map(|line| Some(mark(line)?.1))
    }
}

impl Manual {
    pub fn read() -> Result<Self> {
        let mut manual = Self { pages: Vec::new(), hosts: Vec::new() };
        for file in sources_in(&root())? {
            let path = file.to_string_lossy().replace('\\', "/");
            let text = || fs::read_to_string(root().join(&file)).with_context(|| format!("cannot read {path}"));
            if let Some(host) = path.strip_prefix("tests/docs/") {
                manual.hosts.push(Host { path: host.into(), text: text()? });
            } else if path.ends_with(".md") {
                manual.pages.push(Page::parse(&path, &text()?));
            }
        }
        Ok(manual)
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.pages.iter().flat_map(|page| &page.blocks)
    }

    /// The host with each block in the place of its comment.
    pub fn filled(&self, host: &Host) -> Result<String> {
        let mut filled = String::new();
        for line in host.text.lines() {
            let (indent, text) = match mark(line) {
                Some((indent, name)) => {
                    let block = self.blocks().find(|block| block.name == name);
                    (
                        indent,
                        &*block.with_context(|| format!("tests/docs/{}: there is no block {name}", host.path))?.text,
                    )
                }
                None => ("", line),
            };
            filled.extend(text.trim_end().split('\n').flat_map(|line| [indent, line, "\n"]));
        }
        Ok(filled)
    }

    /// Writes the filled hosts whose path has this start, and names them by the rest.
    pub fn write_hosts(&self, start: &str, folder: &Path) -> Result<()> {
        for (host, name) in self.hosts.iter().filter_map(|host| Some((host, host.path.strip_prefix(start)?))) {
            let file = folder.join(name);
            fs::create_dir_all(file.parent().unwrap_or(folder))?;
            fs::write(file, self.filled(host)?)?;
        }
        Ok(())
    }
}
