//! Finding each student's row. A match counts only if it is the only one, both ways round.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::clues::{CLUES, Clue, Index};
use super::{Row, Sheet, names};
use crate::base::text::words;
use crate::services::class::download::Kind;
use crate::services::class::student::Student;

/// For a hand-in's key, the keys of the rows that the instructor has said it belongs to.
pub type ChosenLinks = BTreeMap<String, BTreeSet<String>>;

const MOST_NAMED: usize = 3;

#[derive(Default)]
pub struct Links {
    /// For each row, the index of its student. The rows of a team have the same one.
    pub students: Vec<Option<usize>>,
    /// For each row with no hand-in: why some of the work might be theirs, and how to link it.
    pub unsettled: Vec<Option<String>>,
    /// The students who are really teams.
    pub teams: BTreeSet<usize>,
    /// Those whose name could stand for several rows.
    pub namesakes: BTreeSet<usize>,
    /// For each student who has been placed, the evidence that placed them, in words.
    pub reasons: BTreeMap<usize, &'static str>,
}

struct Linker<'a> {
    sheet: &'a Sheet,
    students: &'a [&'a Student],
    index: Index<'a>,
    /// The student of each row that has one, by the row's key.
    owners: HashMap<&'a str, usize>,
    /// The students who have their rows, or are known to have none, and what shows that.
    placed: BTreeMap<usize, &'static str>,
    teams: BTreeSet<usize>,
    /// The teams of which only some members are known.
    open_teams: BTreeSet<usize>,
}

impl Sheet {
    pub fn link(&self, students: &[&Student], chosen_links: &ChosenLinks) -> Links {
        let mut linker = Linker {
            sheet: self,
            students,
            index: Index::new(self, students),
            owners: HashMap::new(),
            placed: BTreeMap::new(),
            teams: BTreeSet::new(),
            open_teams: BTreeSet::new(),
        };
        linker.follow(chosen_links);
        // Work in the last download comes first, then earlier work, then those with none.
        for (has_work, is_absent) in [(true, false), (true, true), (false, false)] {
            let is_next =
                |own: &Student| (own.source.is_some(), own.is_absent) == (has_work, is_absent);
            let seekers: Vec<usize> =
                (0..students.len()).filter(|at| is_next(students[*at])).collect();
            linker.link_by(Clue::Key, &seekers);
            if has_work {
                linker.link_teams(&seekers, chosen_links);
            }
            // Once a fuller name has its row, a shorter or plainer one can be tried again.
            let by_name = [Clue::Spelling, Clue::Name].repeat(2);
            for clue in [Clue::Email, Clue::Id, Clue::Mailbox].into_iter().chain(by_name) {
                linker.link_by(clue, &seekers);
            }
        }
        Links {
            students: self.rows.iter().map(|row| linker.owners.get(&*row.key).copied()).collect(),
            unsettled: linker.unsettled(),
            namesakes: (0..students.len())
                .filter(|at| linker.index.namesakes(students[*at]).len() > 1)
                .collect(),
            teams: linker.teams,
            reasons: linker.placed,
        }
    }
}

impl Links {
    /// For each of `count` students, the indices of their rows.
    pub fn rows_by_student(&self, count: usize) -> Vec<Vec<usize>> {
        let mut rows = vec![Vec::new(); count];
        for (row, student) in self.students.iter().enumerate() {
            student.iter().for_each(|student| rows[*student].push(row));
        }
        rows
    }
}

impl<'a> Linker<'a> {
    /// Applies the instructor's `--link` choices, ignoring rows that are not on this sheet.
    fn follow(&mut self, chosen_links: &ChosenLinks) {
        for (at, student) in self.students.iter().enumerate() {
            let Some(chosen) = chosen_links.get(&student.key) else { continue };
            let is_team = self.is_canvas_team(at);
            let own = self.index.fitting(student, Clue::Key).into_iter().filter(|_| is_team);
            let rows =
                self.sheet.rows.iter().map(|row| &*row.key).filter(|key| chosen.contains(*key));
            let mut rows: BTreeSet<&str> = rows.collect();
            // A Canvas team's work has one member's number. Add that member, and treat the list of
            // members as complete only if `--link` named them too.
            for row in own.filter(|_| !chosen.is_empty()) {
                if rows.insert(row) {
                    self.open_teams.insert(at);
                    self.teams.insert(at);
                }
            }
            if chosen.is_empty() || !rows.is_empty() {
                self.placed.insert(at, "`--link`");
            }
            if rows.len() > 1 {
                self.teams.insert(at);
            }
            self.owners.extend(rows.into_iter().map(|row| (row, at)));
        }
    }

    fn link_by(&mut self, clue: Clue, seekers: &[usize]) {
        let mut claims: HashMap<&str, Vec<usize>> = HashMap::new();
        for &at in seekers.iter().filter(|at| !self.placed.contains_key(at)) {
            let student = self.students[at];
            let rows = self.index.fitting(student, clue);
            // Hold back a match while a similar name is unmatched: `Jose` may be José's work, and
            // `John Smith` John Paul Smith's.
            let rivals = match clue {
                Clue::Spelling if !student.name.is_ascii() => {
                    self.index.sharing(student, Clue::ShortName)
                }
                Clue::Spelling | Clue::Name => self.index.namesakes(student),
                _ => BTreeSet::new(),
            };
            let may_be_another = rivals.difference(&rows).any(|row| !self.owners.contains_key(row));
            if let Some(row) = rows.first().filter(|_| rows.len() == 1 && !may_be_another) {
                claims.entry(row).or_default().push(at);
            }
        }
        for (row, claimants) in claims {
            if let ([only], false) = (&claimants[..], self.owners.contains_key(row)) {
                self.owners.insert(row, *only);
                self.placed.insert(*only, clue.in_words());
            }
        }
    }

    /// Links a hand-in that is named after a group on the sheet to its members. Moodle's default
    /// group is everyone with no other group, so it is linked only if it has a single member.
    fn link_teams(&mut self, seekers: &[usize], chosen_links: &ChosenLinks) {
        let mut groups: HashMap<String, BTreeMap<&str, Vec<&'a Row>>> = HashMap::new();
        for row in &self.sheet.rows {
            for group in &row.groups {
                groups.entry(names::folded(group)).or_default().entry(group).or_default().push(row);
            }
        }
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for &at in seekers {
            if self.is_canvas_team(at) && !chosen_links.contains_key(&self.students[at].key) {
                self.teams.insert(at);
                self.open_teams.insert(at);
            }
            let may_be_team = self.sheet.columns.group.is_some()
                || self.students[at].source == Some(Kind::Moodle);
            if may_be_team && (!self.placed.contains_key(&at) || self.open_teams.contains(&at)) {
                by_name.entry(names::folded(&self.students[at].name)).or_default().push(at);
            }
        }
        for (name, namesakes) in by_name {
            let spellings: Vec<_> =
                groups.get(&name).into_iter().flat_map(BTreeMap::values).collect();
            let (&[at], &[members]) = (&namesakes[..], &spellings[..]) else { continue };
            let student = self.students[at];
            let is_default = student.source == Some(Kind::Moodle) && student.id.is_empty();
            if name.is_empty() || (is_default && members.len() > 1) {
                self.teams.insert(at);
                continue;
            }
            for row in members {
                self.owners.entry(&row.key).or_insert(at);
            }
            self.placed.insert(at, "the name of the group");
            self.teams.insert(at);
            self.open_teams.remove(&at);
        }
    }

    /// Whether the hand-in is a Canvas group's, which has the group's name but one member's number.
    fn is_canvas_team(&self, at: usize) -> bool {
        let student = self.students[at];
        student.source == Some(Kind::Canvas)
            && !["", "anon"].contains(&&*student.name)
            && self
                .index
                .rows_sharing(student, Clue::Key)
                .any(|row| !names::agree(&student.name, &row.name))
    }

    fn unsettled(&self) -> Vec<Option<String>> {
        // The hand-ins that could be each row's, and those that could be anyone's.
        let (mut by_row, mut anyones) = (HashMap::<&str, Vec<usize>>::new(), Vec::new());
        let with_work = self.students.iter().enumerate().filter(|(_, own)| own.source.is_some());
        for (at, student) in with_work.filter(|(at, _)| !self.placed.contains_key(at)) {
            let name = names::folded(&student.name);
            let members = self.sheet.rows.iter();
            let members =
                members.filter(|row| row.groups.iter().any(|own| names::folded(own) == name));
            let members: Vec<&str> = members.map(|row| &*row.key).collect();
            // True if the hand-in can belong only to a few rows, or none. False if to anyone.
            let is_narrowed = match (self.index.goes_by_number(student), student.source) {
                (true, Some(Kind::Canvas)) => student.name != "anon",
                (true, _) => self.sheet.shows_who_handed_in() || !members.is_empty(),
                (false, _) => !members.is_empty() || self.index.namesakes(student).len() > 1,
            };
            let clues = match self.index.goes_by_number(student) {
                true => &[Clue::Name][..],
                false => &CLUES,
            };
            let sharing = clues.iter().flat_map(|clue| self.index.sharing(student, *clue));
            for row in sharing.chain(members).collect::<BTreeSet<_>>() {
                by_row.entry(row).or_default().push(at);
            }
            anyones.extend((!is_narrowed).then_some(at));
        }
        anyones.extend(&self.open_teams);
        let doubt = |row: &Row| {
            if self.owners.get(&*row.key).is_some_and(|at| self.students[*at].source.is_some()) {
                return None;
            }
            match &by_row.get(&*row.key).unwrap_or(&anyones)[..] {
                [] => row.has_handed_in.then(|| {
                    "Moodle says that they handed in, but no work of theirs was found. Download it \
                     again, or use `--link`."
                        .into()
                }),
                hand_ins => Some(self.advice(row, hand_ins)),
            }
        };
        self.sheet.rows.iter().map(doubt).collect()
    }

    fn advice(&self, row: &Row, hand_ins: &[usize]) -> String {
        let handle = |at: &usize| &self.students[*at].handle;
        let more = hand_ins.len().saturating_sub(MOST_NAMED);
        let named = hand_ins.iter().take(MOST_NAMED).map(|at| format!("`{}`", handle(at)));
        let named = named.chain((more > 0).then(|| format!("one of {more} more")));
        let which = if let [only] = hand_ins { handle(only) } else { "HANDIN" };
        let student = if row.number.is_empty() { &row.as_missing().handle } else { &row.number };
        let link = words::shell_word(&format!("{which}={student}"));
        let is_team = hand_ins.iter().all(|at| self.open_teams.contains(at));
        format!(
            "{} may be their {}work. If so, add this to `grader grade`:\n--link {link}",
            words::list(named, "or"),
            if is_team { "group's " } else { "" }
        )
    }
}
