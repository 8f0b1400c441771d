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

/// A page of the site. `site` is the path from it to the site's root, and `class` is its kind.
pub fn page(title: &str, site: &str, class: &str, body: &str) -> String {
    let style = format!("<link rel=\"stylesheet\" href=\"{site}style.css\">");
    document(title, &style, class, body)
}

/// A page that only starts the module `name.js`.
pub fn bare_page(name: &str) -> String {
    let style = "<style>body { margin: 0; background: #101218 }</style>";
    let script = format!("<script type=module>import start from './{name}.js'; start()</script>");
    document(name, style, "", &script)
}

/// A whole HTML document. `style` and `body` are HTML, and `class` is the body's.
fn document(title: &str, style: &str, class: &str, body: &str) -> String {
    let values = [("title", &*escape(title)), ("style", style), ("class", class), ("body", body)];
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
    let mut html = String::new();
    for line in text.lines() {
        let (code, comment) = line.split_at(comment_start(line).unwrap_or(line.len()));
        html += &escape(code);
        if !comment.is_empty() {
            html += &format!("<i>{}</i>", escape(comment));
        }
        html.push('\n');
    }
    html
}

/// The position of the first `//` that is outside a string.
fn comment_start(line: &str) -> Option<usize> {
    let is_outside_strings = |&start: &usize| line[..start].matches('"').count().is_multiple_of(2);
    line.match_indices("//").map(|(start, _)| start).find(is_outside_strings)
}
