//! What the tests need of a Markdown page.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
pub struct Page {
    /// From the repository's root, with `/`.
    pub path: String,
    pub blocks: Vec<Block>,
    /// As GitHub makes them of the headings.
    pub anchors: Vec<String>,
    pub links: Vec<String>,
    /// Code in the running text.
    pub spans: Vec<String>,
}

pub struct Block {
    /// `PAGE#HEADING`, and then ` 2` for the second under that heading.
    pub name: String,
    pub text: String,
}

impl Page {
    pub fn parse(path: &str, markdown: &str) -> Self {
        let mut page = Self { path: path.into(), ..Self::default() };
        let (mut text, mut under_heading) = (String::new(), 0);
        for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_)) => text.clear(),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Text(words) => text += &words,
                Event::Code(code) => {
                    text += &code;
                    page.spans.push(code.into_string());
                }
                Event::End(TagEnd::Heading(_)) => {
                    page.add_anchor(&text);
                    under_heading = 0;
                }
                Event::End(TagEnd::CodeBlock) => {
                    under_heading += 1;
                    let number = if under_heading > 1 { format!(" {under_heading}") } else { String::new() };
                    let name = format!("{path}#{}{number}", page.anchors.last().map_or("", String::as_str));
                    page.blocks.push(Block { name, text: std::mem::take(&mut text) });
                }
                _ => {}
            }
        }
        page
    }

    fn add_anchor(&mut self, heading: &str) {
        let mut plain = heading.to_lowercase().replace(' ', "-");
        plain.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        let (mut anchor, mut repeats) = (plain.clone(), 0);
        while self.anchors.contains(&anchor) {
            repeats += 1;
            anchor = format!("{plain}-{repeats}");
        }
        self.anchors.push(anchor);
    }
}
