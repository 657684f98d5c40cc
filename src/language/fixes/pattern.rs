//! Matching code against a pattern such as `$a.append($b)`. Spaces do not matter.

use serde::Deserialize;
use tree_sitter::Node;

use crate::language::tree::Tree;

#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Pattern(Vec<Piece>);

enum Piece {
    Text(String),
    /// `$` and a name. It stands for one node, and for the same text wherever it is repeated.
    Hole(String),
}

/// What each hole stands for, by its name.
pub type Captures<'p, 't> = Vec<(&'p str, Node<'t>)>;

/// Says whether the hole of this name may stand for this node.
type Fits<'a, 't> = &'a dyn Fn(&str, Node<'t>) -> bool;

impl From<String> for Pattern {
    fn from(pattern: String) -> Self {
        let mut pieces = Vec::new();
        for (index, part) in pattern.split('$').enumerate() {
            let end = if index == 0 {
                0
            } else {
                part.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(part.len())
            };
            pieces.extend((end > 0).then(|| Piece::Hole(part[..end].to_owned())));
            let text: String = part[end..].split_whitespace().collect();
            pieces.extend((!text.is_empty()).then_some(Piece::Text(text)));
        }
        Self(pieces)
    }
}

impl Pattern {
    /// Its name, if it is one hole and nothing else.
    pub fn only_hole(&self) -> Option<&str> {
        if let [Piece::Hole(name)] = &self.0[..] { Some(name) } else { None }
    }

    pub fn captures<'t>(
        &self,
        tree: &Tree,
        node: Node<'t>,
        fits: Fits<'_, 't>,
    ) -> Option<Captures<'_, 't>> {
        let code = tree.text_of(node);
        let may_match = |piece: &Piece| match piece {
            Piece::Text(text) => text.chars().all(|own| code.contains(own)),
            Piece::Hole(_) => true,
        };
        let mut matcher = Matcher { tree, fits, captures: Vec::new() };
        (self.0.iter().all(may_match) && matcher.matches(&[node], "", &self.0))
            .then_some(matcher.captures)
    }
}

struct Matcher<'a, 'p, 't> {
    tree: &'a Tree<'a>,
    fits: Fits<'a, 't>,
    captures: Captures<'p, 't>,
}

impl<'p, 't> Matcher<'_, 'p, 't> {
    /// Whether `nodes`, in order, are `text` and then `pieces`.
    fn matches(&mut self, nodes: &[Node<'t>], text: &str, pieces: &'p [Piece]) -> bool {
        let Some((&node, later)) = nodes.split_first() else {
            return text.is_empty() && pieces.is_empty();
        };
        let code = self.tree.text_of(node);
        match (text, pieces) {
            ("", []) => return false,
            ("", [Piece::Text(text), rest @ ..]) => return self.matches(nodes, text, rest),
            ("", [Piece::Hole(name), rest @ ..]) => {
                let earlier = self.captures.iter().find(|(own, _)| own == name);
                if earlier.map_or_else(
                    || (self.fits)(name, node),
                    |(_, own)| self.tree.text_of(*own) == code,
                ) {
                    self.captures.push((name, node));
                    if self.matches(later, "", rest) {
                        return true;
                    }
                    self.captures.pop();
                }
            }
            _ if node.child_count() == 0 => {
                return text
                    .strip_prefix(code)
                    .is_some_and(|rest| self.matches(later, rest, pieces));
            }
            _ => {}
        }
        let inner: Vec<Node> =
            node.children(&mut node.walk()).filter(|own| !own.is_extra()).collect();
        !inner.is_empty() && self.matches(&[&inner, later].concat(), text, pieces)
    }
}
