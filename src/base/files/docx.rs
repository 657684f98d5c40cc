//! The text of a Word file, as a reader sees it.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use roxmltree::{Document, Node, ParsingOptions};

/// The most XML that is unpacked from each part of the file.
const LARGEST_PART_BYTES: u64 = 16 << 20;
/// Text that was deleted, or that is kept a second time for older programs.
const UNSEEN: [&str; 4] = ["del", "moveFrom", "Fallback", "pPr"];
/// What a reader sees, but has no plain text.
const NOT_TEXT: [&str; 5] = ["drawing", "pict", "object", "oMath", "sym"];
/// Word makes these changes as one types. They would spoil code.
const AUTOCORRECTED: [(&str, &str); 5] =
    [("‘’", "'"), ("“”„", "\""), ("–−", "-"), ("\u{a0}", " "), ("…", "...")];

pub struct WordText {
    pub text: String,
    /// Whether it also has pictures, equations or the like, which are not in `text`.
    pub is_partial: bool,
}

/// `None` if the file is damaged, has a password or is too large.
pub fn read(bytes: &[u8]) -> Option<WordText> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut part = |name: &str| {
        let (entry, mut xml) = (archive.by_name(name).ok()?, String::new());
        entry.take(LARGEST_PART_BYTES).read_to_string(&mut xml).ok().map(|_| xml)
    };
    let parts = ["document", "numbering", "styles"].map(|name| part(&format!("word/{name}.xml")));
    let [document, numbering, styles] = parts.each_ref().map(|xml| parse(xml.as_deref()?));
    let document = document?;
    let mut lists = Lists::new(numbering.as_ref(), styles.as_ref());
    let mut text = String::new();
    let is_seen = |node: &Node| !node.ancestors().any(|own| UNSEEN.contains(&name(own)));
    for node in document.descendants().filter(Node::is_element).filter(is_seen) {
        match name(node) {
            "p" => text += &format!("\n{}", lists.label(node).unwrap_or_default()),
            "t" if !is_struck(node) => text += node.text().unwrap_or_default(),
            "tab" => text += "    ",
            "br" | "cr" => text += "\n",
            "noBreakHyphen" => text += "-",
            _ => {}
        }
    }
    for (typed, plain) in AUTOCORRECTED {
        text = text.replace(|c: char| typed.contains(c), plain);
    }
    let is_partial = document.descendants().any(|node| NOT_TEXT.contains(&name(node)));
    Some(WordText { text: format!("{}\n", text.trim_matches('\n')), is_partial })
}

fn parse(xml: &str) -> Option<Document<'_>> {
    let options = ParsingOptions { nodes_limit: 1 << 20, ..ParsingOptions::default() };
    Document::parse_with_options(xml.trim_start_matches('\u{feff}'), options).ok()
}

fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

fn child<'a, 'b>(node: Node<'a, 'b>, wanted: &str) -> Option<Node<'a, 'b>> {
    node.children().find(|own| name(*own) == wanted)
}

fn attribute<'a>(node: Node<'a, '_>, wanted: &str) -> Option<&'a str> {
    node.attributes().find(|own| own.name() == wanted).map(|own| own.value())
}

/// The `val` of the child named `wanted`.
fn value<'a>(node: Node<'a, '_>, wanted: &str) -> Option<&'a str> {
    attribute(child(node, wanted)?, "val")
}

fn is_struck(text: Node) -> bool {
    let style = text.parent().and_then(|run| child(run, "rPr"));
    let lines = ["strike", "dstrike"].into_iter().filter_map(|own| child(style?, own));
    lines.into_iter().any(|own| !matches!(attribute(own, "val"), Some("0" | "false")))
}

/// Word does not store the numbers of a list in its text, so they are counted here.
struct Lists<'a, 'b> {
    /// The elements of `numbering.xml` and `styles.xml`, by their name and id.
    definitions: HashMap<(&'a str, &'a str), Node<'a, 'b>>,
    /// For each list, how many paragraphs it has had at each level.
    counts: HashMap<String, [usize; 9]>,
}

impl<'a, 'b> Lists<'a, 'b> {
    fn new(numbering: Option<&'a Document<'b>>, styles: Option<&'a Document<'b>>) -> Self {
        let all = numbering.into_iter().chain(styles).flat_map(|own| own.root_element().children());
        let definitions = all.filter_map(|node| {
            Some(((name(node), attribute(node, &format!("{}Id", name(node)))?), node))
        });
        Self { definitions: definitions.collect(), counts: HashMap::new() }
    }

    /// Counts the paragraph, and gives what stands before it, such as `2. ` or `(b) `.
    fn label(&mut self, paragraph: Node) -> Option<String> {
        let settings = child(paragraph, "pPr")?;
        let place = |settings: Node| {
            let place = child(settings, "numPr")?;
            let depth = value(place, "ilvl").and_then(|own| own.parse::<usize>().ok());
            Some((value(place, "numId")?.to_owned(), depth.unwrap_or(0).min(8)))
        };
        let of_style =
            || place(child(self.definition("style", value(settings, "pStyle")?)?, "pPr")?);
        let (id, depth) = place(settings).or_else(of_style)?;
        let list = self.definition("num", &id)?;
        let design = self.definition("abstractNum", value(list, "abstractNumId")?)?;

        let counts = self.counts.entry(id).or_default();
        counts[depth] += 1;
        counts[depth + 1..].fill(0);
        let level = |within: Node<'a, 'b>, depth: usize| {
            within.children().find(|own| attribute(*own, "ilvl") == Some(&depth.to_string()))
        };
        if value(level(design, depth)?, "numFmt") == Some("bullet") {
            return Some("- ".into());
        }
        let mut label = value(level(design, depth)?, "lvlText")?.to_owned();
        for (depth, count) in counts.iter().enumerate().take(depth + 1) {
            let restart = level(list, depth).and_then(|own| value(own, "startOverride"));
            let own = level(design, depth)?;
            let first: u16 = restart.or(value(own, "start")).unwrap_or("1").parse().ok()?;
            let number = usize::from(first) + count.saturating_sub(1);
            label =
                label.replace(&format!("%{}", depth + 1), &numeral(number, value(own, "numFmt")));
        }
        Some(label + " ")
    }

    fn definition(&self, kind: &str, id: &str) -> Option<Node<'a, 'b>> {
        let definitions: &HashMap<(&str, &str), Node<'a, 'b>> = &self.definitions;
        definitions.get(&(kind, id)).copied()
    }
}

fn numeral(number: usize, format: Option<&str>) -> String {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    match (format, number) {
        (Some("lowerLetter" | "upperLetter"), 1..=26) => char::from(b'a' + number as u8 - 1).into(),
        (Some("lowerRoman" | "upperRoman"), 1..40) => "x".repeat(number / 10) + UNITS[number % 10],
        _ => number.to_string(),
    }
}
