//! A brief as HTML. Its own HTML stays text, and it can neither load nor run anything.

use maud::{Markup, PreEscaped};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

use super::reply::problem;
use crate::services::student::Assignment;

pub fn brief(assignment: &Assignment) -> Markup {
    assignment
        .brief(None)
        .map_or_else(|error| problem(&error), |brief| render(&brief.unwrap_or_default()))
}

pub fn render(markdown: &str) -> Markup {
    let mut is_in_link = false;
    let events =
        Parser::new_ext(markdown, Options::ENABLE_TABLES).filter_map(|event| match event {
            Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
            Event::Start(Tag::Link { ref dest_url, .. }) => {
                is_in_link = dest_url.starts_with("https://") || dest_url.starts_with("http://");
                is_in_link.then_some(event)
            }
            Event::End(TagEnd::Link) => is_in_link.then_some(event),
            event => Some(event),
        });
    let mut page = String::new();
    html::push_html(&mut page, events);
    PreEscaped(page)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_brief_cannot_load_or_run_anything() {
        let page =
            super::render("Vec<T> [a](javascript:x) ![b](https://x.org/b) [c](https://x.org)");
        assert_eq!(page.0, "<p>Vec&lt;T&gt; a b <a href=\"https://x.org\">c</a></p>\n");
    }
}
