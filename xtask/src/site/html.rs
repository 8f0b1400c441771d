//! Text, Markdown and templates to HTML.

pub use html_escape::encode_double_quoted_attribute as escape;
use pulldown_cmark::{Event, Parser};

/// Replaces each `{name}` in `template` by its HTML. Braces in that HTML stay as they are.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split('{');
    let mut page = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('}').unwrap_or_default();
        match values.iter().find(|(known, _)| *known == name) {
            Some((_, html)) => page.extend([html, rest]),
            None => page.extend(["{", piece]),
        }
    }
    page
}

/// A whole page. `site` is the path from it to the site's root, and `class` its kind.
pub fn page(title: &str, site: &str, class: &str, body: &str) -> String {
    let values = [("title", &*escape(title)), ("site", site), ("class", class), ("body", body)];
    fill(include_str!("../../site/page.html"), &values)
}

/// Paragraphs of Markdown. Whatever looks like a tag stays text.
pub fn markdown(text: &str) -> String {
    let events = Parser::new(text).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// Rust or GLSL with its comments dimmed, for a `<pre>`.
pub fn code(text: &str) -> String {
    let line = |line: &str| {
        let outside_strings = |&start: &usize| line[..start].matches('"').count().is_multiple_of(2);
        match line.match_indices("//").map(|(start, _)| start).find(outside_strings) {
            Some(start) => format!("{}<i>{}</i>\n", escape(&line[..start]), escape(&line[start..])),
            None => format!("{}\n", escape(line)),
        }
    };
    text.lines().map(line).collect()
}
