//! Blackboard's download: `<assignment>_<username>_attempt_<time>_<file>`. Each attempt also has a
//! receipt, whose name ends `<time>.txt`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;

use super::hand_in::{LARGEST_PAGE_MIB, Role};
use super::{HandIn, Item, Kind, Listing, Sorted, attempts, mostly};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text::words;
use crate::services::class::clock_time::{self, ClockTime};
use crate::services::class::student::{FileStatus, Student};
use crate::services::class::time::Written;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?<date>[0-9]{4}-[0-9]{2}-[0-9]{2})-(?<clock>[0-9]{2}-[0-9]{2}-[0-9]{2})";
    Regex::new(&format!(r"^(?<owner>.+?_.+?)_attempt_{time}(\.txt|_(?<file>.+))$"))
        .expect("the pattern is sound")
});

struct Reading {
    /// `<assignment>_<username>`. Either may hold underscores.
    owner: String,
    time: DateTime,
    /// `None` for the receipt.
    file: Option<String>,
}

/// The text of an attempt's receipt. It is empty if there is none.
struct Receipt(String);

/// The offsets of each zone abbreviation seen so far. Looking one up reads every time zone.
type Offsets = HashMap<String, BTreeSet<i32>>;

pub fn is_download(items: &[Item]) -> bool {
    mostly(items, |item| read(item.name()).is_some())
}

/// `known` says whether a username in lower case is on the sheet.
pub fn sort(listing: &Listing, items: Vec<Item>, known: &dyn Fn(&str) -> bool) -> Result<Sorted> {
    let (mut by_owner, mut sorted) = (BTreeMap::<_, Vec<_>>::new(), Sorted::default());
    for item in items {
        match read(item.name()) {
            Some(own) => by_owner.entry(own.owner.clone()).or_default().push((item, own)),
            None => sorted
                .strays
                .push(FileStatus::skipped(item.path, "Blackboard does not name a hand-in so")),
        }
    }
    let latest = by_owner.into_iter().map(|(owner, files)| {
        let (files, replaced) =
            attempts::latest(files, |own| own.time, |own| own.file.as_deref().unwrap_or_default());
        let receipt = files.iter().find(|(_, own)| own.file.is_none());
        let text = receipt.and_then(|(item, _)| listing.text(item, LARGEST_PAGE_MIB).ok());
        (owner, files, replaced, Receipt(text.unwrap_or_default().replace("\r\n", "\n")))
    });
    let latest: Vec<_> = latest.collect();
    let owners: Vec<_> = latest.iter().map(|(owner, .., receipt)| (&**owner, receipt)).collect();
    let (start, mut offsets) = (title_of(&owners, known)?.len(), Offsets::new());
    for (owner, files, replaced, receipt) in latest {
        let (username, time) = (&owner[start..], files[0].1.time);
        let mut hand_in = HandIn::of(Student {
            key: format!("blackboard:{}", username.to_lowercase()),
            handle: username.to_owned(),
            name: receipt.student().map_or(username, |(name, _)| name).to_owned(),
            id: username.to_owned(),
            source: Some(Kind::Blackboard),
            clock_time: receipt.time(&mut offsets).or(Some(ClockTime::unzoned(time))),
            ..Student::default()
        });
        hand_in.replaced = replaced;
        let has_uploads = files.len() > 1;
        for (item, reading) in files {
            let role = match (&reading.file, receipt.text_box()) {
                (Some(file), _) => {
                    Role::Upload(receipt.original(item.name()).unwrap_or(file).into())
                }
                (None, None) if has_uploads => continue,
                (None, page) => Role::Typed(page.unwrap_or_default().into()),
            };
            hand_in.pieces.push((item, role));
        }
        sorted.hand_ins.push(hand_in);
    }
    Ok(sorted)
}

fn read(name: &str) -> Option<Reading> {
    let read = NAME.captures(name)?;
    let time = format!("{}T{}", &read["date"], read["clock"].replace('-', ":")).parse().ok()?;
    let file = read.name("file").map(|file| file.as_str().to_owned());
    Some(Reading { owner: read["owner"].to_owned(), time, file })
}

/// The assignment's title, with the underscore after it. It is the prefix of all the names that
/// leaves the most usernames that a receipt or the sheet has, or else the longest.
fn title_of<'a>(owners: &[(&'a str, &Receipt)], known: &dyn Fn(&str) -> bool) -> Result<&'a str> {
    let Some((first, _)) = owners.first() else { return Ok("") };
    let confirmed = |title: &&str| {
        let fits = |(owner, receipt): &&(&str, &Receipt)| {
            let username = owner[title.len()..].to_lowercase();
            receipt.student().map_or(known(&username), |(_, own)| own.to_lowercase() == username)
        };
        owners.iter().filter(fits).count()
    };
    let titles = first.match_indices('_').map(|(at, _)| &first[..=at]);
    let shared = titles.filter(|title| {
        owners.iter().all(|(owner, _)| owner.strip_prefix(title).is_some_and(|own| !own.is_empty()))
    });
    shared.max_by_key(confirmed).ok_or_else(|| {
        let last = owners[owners.len() - 1].0;
        Error::input(format!(
            "this Blackboard download has work for several assignments, such as {} and {}. Download one assignment's.",
            words::clipped(first, 60),
            words::clipped(last, 60)
        ))
    })
}

impl Receipt {
    /// The name and the username in the first line, `Name: Ann Lee (alee1)`, in any language.
    fn student(&self) -> Option<(&str, &str)> {
        let (_, student) = self.0.lines().next()?.split_once(':')?;
        let (name, username) = student.trim().strip_suffix(')')?.rsplit_once('(')?;
        Some((name.trim(), username))
    }

    /// From `Date Submitted: Friday, March 27, 2026 4:00:00 PM EDT`.
    fn time(&self, offsets: &mut Offsets) -> Option<ClockTime> {
        let text = self.0.lines().find_map(|line| line.strip_prefix("Date Submitted:"))?.trim();
        let is_zone =
            |word: &str| word.len() > 2 && word.bytes().all(|own| own.is_ascii_uppercase());
        let Some((text, zone)) = text.rsplit_once(' ').filter(|(_, last)| is_zone(last)) else {
            return Some(Written::read(text, None).ok()?.on_clock());
        };
        let local = Written::read(text, None).ok()?.on_clock().local;
        let offsets =
            offsets.entry(zone.into()).or_insert_with(|| clock_time::offsets_called(zone, local));
        Some(ClockTime { local, offsets: offsets.clone() })
    }

    /// What was typed into the text box, as HTML.
    fn text_box(&self) -> Option<&str> {
        let (_, rest) = self.0.split_once("\nSubmission Field:\n")?;
        let page = rest.rsplit_once("\nComments:\n").map_or(rest, |(page, _)| page).trim_end();
        Some(page).filter(|page| !page.is_empty() && !page.starts_with("There is no student"))
    }

    /// The name that the student gave a file. Blackboard changes spaces and accents in it.
    fn original(&self, downloaded: &str) -> Option<&str> {
        let lines = self.0.lines().map(str::trim);
        let (before, _) = lines
            .clone()
            .zip(lines.skip(1))
            .find(|(_, line)| line.strip_prefix("Filename: ") == Some(downloaded))?;
        before.strip_prefix("Original filename: ").map(files::name_of).filter(|own| !own.is_empty())
    }
}
