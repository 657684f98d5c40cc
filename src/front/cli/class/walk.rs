//! Going through the open answers with a person: one question for everyone, then the next.

use std::collections::BTreeMap;
use std::io::{self, BufRead, IsTerminal};

use tempfile::TempDir;

use super::keys::{self, Key};
use super::{evidence, note};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text::{Tag, Text, words};
use crate::front::terminal;
use crate::services::class::review::evidence::Evidence;
use crate::services::class::review::{Outcome, Review};

enum Step {
    /// Show the same answer again, because it has changed.
    Again,
    Next,
    Back,
    Quit,
}

struct Walk<'a> {
    review: Review<'a>,
    hides_names: bool,
    /// Where students' documents are put for the marker to open. It is removed at the end.
    documents: Option<TempDir>,
}

pub fn through(review: Review, hides_names: bool, is_by_mark: bool) -> Result<()> {
    let mut walk = Walk { review, hides_names, documents: None };
    let in_order =
        walk.review.queue.in_order(is_by_mark).into_iter().filter(|(_, own)| own.holder.is_none());
    let order: Vec<(usize, bool)> = in_order.map(|(_, own)| (own.id, own.is_open)).collect();
    // The places of the answers that have been shown, and of the one to show now.
    let (mut shown, mut at, mut asked) = (Vec::new(), 0, None);
    while let Some(&(id, was_open)) = order.get(at) {
        let (claim, is_new) = (walk.review.claim(id), !shown.contains(&at));
        walk.review.catch_up()?;
        // Skip what has been settled since the review began, or is in front of another marker.
        let is_wanted = |own: &Evidence| !is_new || (claim.is_some() && (own.is_open || !was_open));
        let Some(answer) = walk.review.evidence(id, hides_names)?.filter(is_wanted) else {
            at += 1;
            continue;
        };
        shown.extend(is_new.then_some(at));
        if asked.replace(answer.target.clone()).as_ref() != Some(&answer.target) {
            terminal::print(&evidence::question(&walk.review.class.scheme, &answer.target))?;
        }
        let heading = Tag::Strong.of(format!("\n{}", answer.whose))
            + Tag::Faint.of(format!("  {} of {}\n", at + 1, order.len()));
        terminal::print(
            &(heading
                + walk.documents_of(&answer)?
                + evidence::of(&walk.review.class.scheme, &answer)),
        )?;
        match walk.ask(answer)? {
            Step::Quit => break,
            Step::Back => at = shown.iter().copied().filter(|own| *own < at).max().unwrap_or(at),
            Step::Next => at += 1,
            Step::Again => {}
        }
    }
    walk.review.catch_up()?;
    terminal::print(&(Text::from(if order.is_empty() { "" } else { "\n" }) + ending(&walk.review)))
}

fn ending(review: &Review) -> Text {
    let open =
        review.queue.in_order(false).into_iter().map(|(_, own)| own).filter(|own| own.is_open);
    if review.share.is_some() {
        return match open.count() {
            0 => "Every answer is decided. Send the file back.\n".into(),
            count => format!(
                "Still open: {}. What you decided is saved.\n",
                words::count(count, "answer")
            )
            .into(),
        };
    }
    let mut out: BTreeMap<&str, usize> = BTreeMap::new();
    open.filter_map(|own| own.holder.as_deref())
        .for_each(|holder| *out.entry(holder).or_default() += 1);
    let out = out.iter().map(|(holder, count)| {
        format!("{holder} has {} in a share.\n", words::count(*count, "answer")).into()
    });
    let state =
        review.class.unconfirmed().map(|some| format!("{some}. What you decided is saved.\n"));
    Text::join(out, "") + state.unwrap_or("Every mark is confirmed.\n".into())
}

impl Walk<'_> {
    /// Reads keys until one leaves this answer. Each decision is saved at once.
    fn ask(&mut self, mut answer: Evidence) -> Result<Step> {
        loop {
            let Evidence { target, mark, max, .. } = &answer;
            let marks = max.map_or(String::new(), |max| {
                format!(" [{}/{max}]", mark.map_or("–".into(), |own| own.to_string()))
            });
            terminal::print(
                &(Tag::Faint.of(keys::reminder(&answer))
                    + "\n"
                    + Tag::Strong.of(format!("{target}{marks}> "))),
            )?;
            let Some(line) = read_line()? else { return Ok(Step::Quit) };
            match keys::read(line.trim(), &answer).and_then(|key| self.obey(key, &mut answer)) {
                Ok(Some(step)) => return Ok(step),
                Ok(None) => {}
                Err(error @ Error::Input(_)) => terminal::print(&terminal::error_text(&error))?,
                Err(error) => return Err(error),
            }
        }
    }

    /// `None` stays on the answer, which is then brought up to date.
    fn obey(&mut self, key: Key, answer: &mut Evidence) -> Result<Option<Step>> {
        match key {
            Key::Skip => return Ok(Some(Step::Next)),
            Key::Back => return Ok(Some(Step::Back)),
            Key::Quit => return Ok(Some(Step::Quit)),
            Key::Help => {
                return terminal::print(&Text::from(keys::HELP).beside("  ")).map(|()| None);
            }
            Key::Show(index) => {
                return terminal::print(&evidence::listing(answer, &answer.listings[index]))
                    .map(|()| None);
            }
            Key::Item(item) => {
                self.review.change_rubric(&answer.target, &item)?;
                if self.review.evidence(answer.id, false)?.is_none_or(|now| now.seen != answer.seen)
                {
                    return Ok(Some(Step::Again));
                }
            }
            Key::Decide(action, goes_on) => {
                match self.review.decide(answer.id, &answer.seen, &action)? {
                    Outcome::Saved if goes_on => return Ok(Some(Step::Next)),
                    Outcome::Saved => {}
                    Outcome::Stale(news) => {
                        let news = news
                            .iter()
                            .map(|own| note(&format!("{} has just decided: {own}", own.by)));
                        let unsaved = "This changed while you were deciding, so your decision was not saved. \
                        Type it again, or `s` to leave it.";
                        return terminal::print(&(Text::join(news, "") + note(unsaved)))
                            .map(|()| Some(Step::Again));
                    }
                }
            }
        }
        let Some(now) = self.review.evidence(answer.id, self.hides_names)? else {
            return Ok(Some(Step::Next));
        };
        *answer = now;
        terminal::print(&(evidence::rubric(answer) + evidence::comments(answer))).map(|()| None)
    }

    /// Writes the student's documents where the marker can open them.
    fn documents_of(&mut self, answer: &Evidence) -> Result<Text> {
        let mut text = Text::default();
        for document in &answer.documents {
            let folder = match &self.documents {
                Some(folder) => folder,
                None => self.documents.insert(
                    TempDir::new()
                        .map_err(|cause| Error::cannot_write(&std::env::temp_dir(), &cause))?,
                ),
            };
            let path =
                folder.path().join(answer.id.to_string()).join(files::name_of(&document.name));
            files::save(&path, self.review.book.document(&document.hash)?.unwrap_or_default())?;
            text.line(Tag::Caution.of("open: ") + path.display().to_string());
        }
        Ok(text)
    }
}

/// Reads a line, or `None` at the end of input. Piped input is echoed, as if it had been typed.
fn read_line() -> Result<Option<String>> {
    let mut bytes = Vec::new();
    let count = io::stdin().lock().read_until(b'\n', &mut bytes).unwrap_or(0);
    let line = files::decode(&bytes);
    if count == 0 || !io::stdin().is_terminal() {
        terminal::print(&(Text::from(line.trim_end()) + "\n"))?;
    }
    Ok((count > 0).then_some(line))
}
