//! The README and the pages in `docs`, as HTML.

use std::fs;
use std::path::Path;

use anyhow::Result;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::html;
use crate::examples::Example;
use crate::root;

/// Writes each page to `folder`, the README as its index.
pub fn write(examples: &[Example], folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let mut paths = vec![root().join("README.md"), root().join("CHANGELOG.md")];
    for entry in fs::read_dir(root().join("docs"))? {
        paths.push(entry?.path());
    }
    for path in paths {
        if let Some(name) = path.file_name().and_then(|name| page_name(name.to_str()?)) {
            fs::write(folder.join(name), page(&fs::read_to_string(&path)?, examples))?;
        }
    }
    Ok(())
}

/// The name of the page that is made from `file`, if that is Markdown.
fn page_name(file: &str) -> Option<String> {
    match file.strip_suffix(".md")? {
        "README" => Some("index.html".into()),
        stem => Some(format!("{stem}.html")),
    }
}

fn page(markdown: &str, examples: &[Example]) -> String {
    let mut events: Vec<Event> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    let mut in_code = false;
    for index in 0..events.len() {
        let (event, following) = events[index..].split_first_mut().expect("the index is in range");
        match event {
            Event::Start(Tag::Heading { id, .. }) => *id = Some(anchor(following).into()),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                match site_url(dest_url, examples) {
                    Some(url) => *dest_url = url.into(),
                    // An `<a>` with no address shows as plain text.
                    None => *event = Event::InlineHtml("<a>".into()),
                }
            }
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Text(text) if in_code => {
                *event = Event::Html(html::code(&without_hidden_lines(text)).into());
            }
            _ => {}
        }
    }
    let mut text = String::new();
    pulldown_cmark::html::push_html(&mut text, events.into_iter());
    let title = markdown.lines().next().unwrap_or_default().trim_start_matches("# ");
    let body = html::fill(include_str!("../../site/manual.html"), &[("text", &text)]);
    html::page(title, "../", "manual", &body)
}

/// Leaves out the lines that rustdoc would hide.
fn without_hidden_lines(code: &str) -> String {
    code.split_inclusive('\n').filter(|line| !line.starts_with("# ")).collect()
}

/// The id that GitHub gives to the heading whose contents `events` starts with.
fn anchor(events: &[Event]) -> String {
    let heading =
        events.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let texts = heading.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(&**text),
        _ => None,
    });
    let mut anchor = texts.collect::<String>().to_lowercase().replace(' ', "-");
    anchor.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    anchor
}

/// Where a link of the manual leads on the site, if the site has that file.
fn site_url(link: &str, examples: &[Example]) -> Option<String> {
    if link.starts_with('#') || link.contains("://") {
        return Some(link.into());
    }
    let (path, fragment) = link.split_at(link.find('#').unwrap_or(link.len()));
    let path = path.trim_start_matches("../").trim_start_matches("docs/");
    if path.starts_with("images/") {
        return Some(format!("../{path}"));
    }
    if let Some(file) = path.strip_prefix("examples/") {
        let example = examples.iter().find(|example| file == format!("{}.rs", example.name))?;
        return Some(format!("../{}/source.html", example.name));
    }
    if path.contains('/') {
        return None;
    }
    Some(page_name(path)? + fragment)
}
