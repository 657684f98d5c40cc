//! One answer in the review page: the work, the automatic result, and the rubric.

use maud::{Markup, html};

use super::desk::Desk;
use super::documents;
use crate::base::text::{harmless, words};
use crate::front::web::markdown;
use crate::front::web::reply::Reply;
use crate::model::report::Report;
use crate::render::html::{self as page, sentence};
use crate::services::class::decision::{Decision, Target};
use crate::services::class::review::Review;
use crate::services::class::review::evidence::{Evidence, Listing};
use crate::services::class::scheme::Scheme;

/// `is_taken` means that another marker has the answer.
pub fn regions(desk: &Desk, answer: Option<&Evidence>, is_taken: bool) -> Reply {
    let Some(answer) = answer else {
        return Reply::default().with("heading", ending(&desk.review));
    };
    let scheme = &desk.review.class.scheme;
    Reply::default()
        .with("heading", heading(&desk.review, answer, is_taken))
        .with("question", question(scheme, &answer.target))
        .with("documents", html! { @for own in &answer.documents { (documents::markup(own, &desk.token)) } })
        .with("work", work(scheme, answer))
        .with("result", html! { @if let Some(report) = &answer.report { (result(scheme, report, &answer.target)) } })
        .with("rubric", rubric(answer))
        .with("comments", html! { @for (index, own) in answer.other_comments() { (comment(index, own, answer.place_of(own))) } })
}

fn ending(review: &Review) -> Markup {
    let open = review.queue.in_order(false).into_iter().filter(|(_, own)| own.is_open).count();
    html! {
        section #ending {
            @if open > 0 {
                h2 { "Nothing is left for you" }
                p { "Other markers have the " (words::count(open, "answer")) " still open." }
            } @else {
                h2 { "Every answer is decided" }
                p { @if review.share.is_some() { "Stop the grader with Ctrl-C, and send the file back." } @else { "Stop the grader with Ctrl-C, and export the marks." } }
            }
            @if !review.queue.in_order(false).is_empty() { p.faint { "Choose a question above to look at its answers again." } }
        }
    }
}

fn heading(review: &Review, answer: &Evidence, is_taken: bool) -> Markup {
    let holder = review.queue.find(answer.id).and_then(|(_, own)| own.holder.as_deref());
    html! {
        h2 #answer data-id=(answer.id) data-seen=(answer.seen) data-has-rubric[answer.rubric.is_some()] data-is-orphan[answer.max.is_none()] {
            (harmless(&answer.whose))
        }
        @if let Some(holder) = holder {
            p.note { (harmless(holder)) " has this in a share." }
        } @else if is_taken {
            p.note { "Another marker has this open." }
        }
        @for note in &answer.notes { p.note { (sentence(note)) } }
    }
}

fn question(scheme: &Scheme, target: &Target) -> Markup {
    let part = scheme.part_of(target);
    let claim = scheme.rubric_check(target).filter(|check| check.by_hand).map(|own| &own.claim);
    html! {
        section {
            h3 { (words::titled(&target.to_string(), part.map_or("", |own| &own.title))) }
            @if let Some(claim) = claim { p { (sentence(claim)) } }
            @if let Some(asked) = part.and_then(|own| own.question.as_deref()) {
                details.prose open[asked.len() < 400] { summary { "The question" } (markdown::render(asked)) }
            }
        }
    }
}

fn work(scheme: &Scheme, answer: &Evidence) -> Markup {
    let is_empty = answer.documents.is_empty() && !answer.listings.iter().any(|own| own.is_main);
    html! {
        @if is_empty && scheme.part_of(&answer.target).is_some() { section { p.faint { "Nothing has been written for this." } } }
        @for (index, own) in answer.listings.iter().enumerate() {
            @let has_comments = (1..=own.text.lines().count()).any(|number| answer.comments_on(own, number).next().is_some());
            details.file open[own.is_main || has_comments] data-listing=(index) {
                summary { @if own.name.is_empty() { "The answer" } @else { (harmless(&own.name)) } }
                (lines(answer, own))
            }
        }
    }
}

/// The script adds the colours.
fn lines(answer: &Evidence, listing: &Listing) -> Markup {
    let language = listing.language.map(|own| own.descriptor());
    html! {
        div.lines.words[language.is_none()] data-keywords=[language.map(|own| own.keywords)] data-comments=[language.map(|own| own.comment)] {
            @for (line, number) in listing.text.lines().zip(1..) {
                button type="button" tabindex="-1" data-line=(number) aria-label={ "Comment on line " (number) } { (number) }
                span.line { (harmless(line)) }
                @for (index, own) in answer.comments_on(listing, number) { (comment(index, own, None)) }
            }
        }
    }
}

fn comment(index: usize, comment: &Decision, place: Option<String>) -> Markup {
    html! {
        p.note.teacher {
            @if let Some(place) = place { span.faint { "On " (harmless(&place)) ": " } }
            (sentence(&comment.comment)) " " small.faint { (harmless(&comment.by)) } " "
            button.plain type="button" data-withdraw=(index) { "Remove" }
        }
    }
}

/// The checks of the question's part. A part with none has the marks of the others in their place.
fn result(scheme: &Scheme, report: &Report, target: &Target) -> Markup {
    let own =
        scheme.part_of(target).and_then(|part| report.parts.iter().find(|own| own.id == part.id));
    html! {
        @if !report.parts.is_empty() {
            section {
                @let (score, max) = own.map_or((report.score, report.max), |own| (own.score, own.max));
                h2 { "Automatic result" span.marks { (score) "/" (max) } }
                @if let Some(own) = own {
                    @for check in report.shown_of(own) { (page::check(report, check, html! {})) }
                } @else {
                    table {
                        @for part in &report.parts { tr { td { (words::titled(&part.id, &part.title)) } td.marks { (part.score) "/" (part.max) } } }
                    }
                }
            }
            (page::notes(report))
        }
    }
}

fn rubric(answer: &Evidence) -> Markup {
    let is_ticked = answer.decided.iter().any(Decision::is_ticked);
    html! {
        p.score {
            @match answer.mark { Some(mark) => (mark), None => "–" }
            @if let Some(max) = answer.max { span.faint { " / " (max) } }
            " "
            @match (answer.mark, answer.is_open) {
                (None, _) => span.state.caution { "Unmarked" },
                (_, true) => span.state.caution { "Not confirmed" },
                (_, false) => span.state.good { "Saved" },
            }
        }
        @for own in &answer.decided {
            p.faint {
                @if own.is_ticked() { "Marked by " (harmless(&own.by)) "." } @else { (sentence(&own.signed())) }
            }
        }
        @if let Some(rubric) = &answer.rubric {
            ul {
                @for (item, number) in rubric.items.iter().zip(1..) {
                    li {
                        button type="button" data-item=(item.id) data-key=[(number < 10).then_some(number)] aria-pressed=(answer.ticked.contains(&item.id)) {
                            kbd { @if number < 10 { (number) } } span { (sentence(&item.says)) } b.marks { (item.worth()) }
                        }
                        button.plain type="button" data-edit=(item.id) data-says=(item.says) data-marks=(item.marks) data-bonus[item.bonus] aria-label={ "Edit item " (number) } { "Edit" }
                    }
                }
                li { button type="button" data-key="0" aria-pressed=(is_ticked && answer.ticked.is_empty()) { kbd { "0" } span { "None of these applies" } } }
            }
        }
        @if !answer.decided.is_empty() { button.plain type="button" data-undo { "Take back the mark" } }
    }
}
