//! What markers have said to one student: the rubric's items, comments, and marks given by hand.

use maud::{Markup, html};

use crate::base::text::harmless;
use crate::model::exercise::RubricItem;
use crate::render::html::sentence;
use crate::services::class::decision::{Decision, Line, Target, Verdict};
use crate::services::class::final_mark::StudentGrade;
use crate::services::class::marking::{CheckSummary, PartSummary};
use crate::services::class::scheme::Scheme;

pub enum Remark<'a> {
    /// An opening, and then the marker's own words.
    Said(String, &'a str),
    OnLine(&'a Line, &'a str),
    /// A check's claim, its mark, and the items that the student has. Others' items are not shown.
    Rubric {
        claim: &'a str,
        mark: String,
        items: Vec<&'a RubricItem>,
    },
}

/// The remarks on one part, or on the whole. No hidden check is named.
pub fn on<'a>(
    grade: &'a StudentGrade,
    scheme: &'a Scheme,
    part: Option<&PartSummary>,
) -> Vec<Remark<'a>> {
    let rubrics =
        part.iter().flat_map(|own| &own.checks).filter_map(|own| rubric(grade, scheme, own));
    let is_here = |decision: &&Decision| {
        let own = grade.part_of(&decision.target).map(|own| &own.id);
        own == part.map(|part| &part.id) && (own.is_some() || decision.target.is_overall())
    };
    let counting = grade.in_force().filter(|decision| !grade.is_overruled(&decision.target));
    let mut comments = grade.comments();
    comments.sort_by_key(|own| own.line.as_ref().map(|line| (&line.file, line.number)));
    rubrics
        .chain(counting.chain(comments).filter(is_here).filter_map(|own| said(grade, own)))
        .collect()
}

fn rubric<'a>(
    grade: &'a StudentGrade,
    scheme: &'a Scheme,
    check: &CheckSummary,
) -> Option<Remark<'a>> {
    let (target, own) =
        (Target::Check(check.id.clone()), scheme.check(&check.id).filter(|own| !own.hidden)?);
    let ticked = grade.last_word(&target).filter(|own| own.is_ticked());
    if grade.is_overruled(&target) || (ticked.is_none() && !check.by_hand) {
        return None;
    }
    let items =
        ticked.iter().flat_map(|own| &own.items).filter_map(|id| own.rubric.as_ref()?.item(id));
    let mark = match grade.is_unmarked(check) {
        true => format!("not marked yet, out of {}", check.max),
        false => format!("{}/{}", grade.check_score(check), check.max),
    };
    let claim = if check.by_hand { &own.claim } else { "What your teacher found:" };
    Some(Remark::Rubric { claim, mark, items: items.collect() })
}

fn said<'a>(grade: &StudentGrade, decision: &'a Decision) -> Option<Remark<'a>> {
    if let Some(line) = &decision.line {
        return Some(Remark::OnLine(line, &decision.comment));
    }
    let is_by_hand = grade.check(&decision.target).is_some_and(|own| own.by_hand);
    let opening = match (decision.verdict, &decision.target) {
        (Verdict::Set(_), Target::Total) => "Your teacher set the total. ",
        (Verdict::Set(_), Target::Penalty) => "Your teacher set the penalty. ",
        (Verdict::Set(_), Target::Deduction) => "Your teacher deducted marks. ",
        (Verdict::Set(mark), Target::Bonus) => &format!("Your teacher gave a bonus of {mark}. "),
        (Verdict::Set(_), Target::Part(_)) => "Your teacher gave the mark for this part. ",
        (Verdict::Set(_), Target::Check(_)) if !is_by_hand => {
            "Your teacher gave one of these marks. "
        }
        _ if decision.comment.is_empty() => return None,
        _ => "From your teacher: ",
    };
    Some(Remark::Said(opening.to_owned(), &decision.comment))
}

impl Remark<'_> {
    pub fn markup(&self) -> Markup {
        html! {
            @match self {
                Self::Said(opening, comment) => p.note.teacher { b { (opening) } (sentence(comment)) },
                Self::OnLine(line, comment) => div.note.teacher {
                    b { "On " (harmless(&line.to_string())) ":" }
                    pre { (harmless(&line.text)) }
                    (sentence(comment))
                },
                Self::Rubric { claim, mark, items } => table.note.teacher {
                    tr { th { (sentence(claim)) } th.marks { (mark) } }
                    @for item in items { tr { td { (sentence(&item.says)) } td.marks { (item.worth()) } } }
                },
            }
        }
    }

    pub fn lines(&self) -> Vec<String> {
        match self {
            Self::Said(opening, comment) => vec![format!("{opening}{comment}")],
            Self::OnLine(line, comment) => vec![format!("On {line}, \"{}\": {comment}", line.text)],
            Self::Rubric { claim, mark, items } => {
                let items = items.iter().map(|item| format!("• {item}"));
                [format!("{claim} ({mark})")].into_iter().chain(items).collect()
            }
        }
    }
}
