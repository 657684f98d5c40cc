//! The answer to `why`, which tells more each time that it is asked for.

use similar::{ChangeTag, TextDiff};

use crate::base::text::{Tag, Text, words};
use crate::model::why::{Suspect, Why};

const MOST_SUSPICIONS_SHOWN: usize = 3;
const MOST_CHECKS_NAMED: usize = 3;

/// How much of the answer to give.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    Lines,
    SortOfChange,
    TheChange,
}

impl Detail {
    /// What is given when it has been asked for this many times before.
    pub fn after(times: usize) -> Self {
        [Self::Lines, Self::SortOfChange].get(times).copied().unwrap_or(Self::TheChange)
    }

    /// What asking again would add, in words that follow "to see".
    pub fn more(self, why: &Why) -> Option<&'static str> {
        match self {
            Self::Lines if why.changed().next().is_some() => Some("what sort of change"),
            Self::SortOfChange if why.mended.is_some() => Some("the change itself"),
            _ => None,
        }
    }
}

pub fn render(why: &Why, detail: Detail) -> Text {
    let Some(check) = &why.check else { return "No public check on your code fails.\n".into() };
    if let Some(reason) = &why.reason {
        let lines = listed(why, why.suspects.iter().take(MOST_SUSPICIONS_SHOWN), detail);
        return (Tag::Strong.of(format!("{check}: ")) + Text::with_commands(reason)).wrapped()
            + lines;
    }
    let changed: Vec<&Suspect> = why.changed().collect();
    let mut text = Text::default();
    if !changed.is_empty() {
        text += enough(why, &changed).wrapped() + listed(why, changed.iter().copied(), detail);
    }
    if why.is_proven() {
        return text + if detail == Detail::TheChange { the_change(why) } else { Text::default() };
    }
    let opening = match changed.is_empty() {
        true => {
            Tag::Caution.of("No small change was found that passes, so this is only a suspicion. ")
        }
        false => {
            Text::from("\n")
                + Tag::Caution.of("If another check still fails, this is only a suspicion. ")
        }
    };
    let suspected =
        why.suspects.iter().filter(|own| own.look_at.is_empty()).take(MOST_SUSPICIONS_SHOWN);
    text + (opening + "These lines go most with the failing cases:").wrapped()
        + listed(why, suspected, detail)
}

fn enough(why: &Why, changed: &[&Suspect]) -> Text {
    let is_one_file = changed.iter().all(|own| own.place.file == changed[0].place.file);
    let lines = match changed {
        [only] => format!("line {}", only.place.line),
        _ if is_one_file => {
            format!("lines {}", words::list(changed.iter().map(|own| own.place.line), "and"))
        }
        _ => format!("these {} lines", changed.len()),
    };
    match &why.mends[..] {
        _ if why.is_proven() => {
            Tag::Good.of(format!("Changing {lines} is enough."))
                + " Every public check then passes."
        }
        few if few.len() <= MOST_CHECKS_NAMED => {
            Tag::Good.of(format!("Changing {lines} is enough for {}.", words::list(few, "and")))
        }
        many => Tag::Good.of(format!(
            "Changing {lines} is enough for {}.",
            words::count(many.len(), "failing check")
        )),
    }
}

fn listed<'a>(
    why: &Why,
    suspects: impl Iterator<Item = &'a Suspect> + Clone,
    detail: Detail,
) -> Text {
    let label = |own: &Suspect| format!("  {}:{}  ", own.place.file, own.place.line);
    let width =
        suspects.clone().map(|own| Text::from(label(own)).width()).max().unwrap_or_default();
    let mut text = Text::default();
    for suspect in suspects {
        text.line(
            Tag::Faint.of(label(suspect)).padded(width)
                + Tag::Strong.of(words::clipped(suspect.place.code(&why.files).trim(), 160)),
        );
        if detail >= Detail::SortOfChange && !suspect.look_at.is_empty() {
            let advice = format!("Look at {}.", words::list(&suspect.look_at, "and at"));
            text += Text::with_commands(&advice).wrapped_beside(" ".repeat(width));
        }
    }
    text
}

fn the_change(why: &Why) -> Text {
    let Some(mended) = &why.mended else {
        return Tag::Faint.of("This exercise does not show the change itself.\n");
    };
    let mut text = Text::from("\nHere is one change that works. It may not be the best.\n");
    for (path, new) in mended.iter() {
        let diff = TextDiff::from_lines(why.files.get(path).unwrap_or_default(), new);
        for group in diff.grouped_ops(1) {
            text.line(Tag::Faint.of(format!("  {path}:{}", group[0].old_range().start + 1)));
            for change in group.iter().flat_map(|own| diff.iter_changes(own)) {
                let (tag, sign) = match change.tag() {
                    ChangeTag::Equal => (Tag::Plain, ' '),
                    ChangeTag::Delete => (Tag::Bad, '-'),
                    ChangeTag::Insert => (Tag::Good, '+'),
                };
                text.line(tag.of(format!("  {sign} {}", change.value()).trim_end()));
            }
        }
    }
    text
}
