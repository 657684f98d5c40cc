//! The frame of the review page, with its forms, and the progress at its top.

use maud::{Markup, html};

use super::View;
use crate::base::text::harmless;
use crate::render::html::document;
use crate::services::class::review::Review;

pub fn frame(review: &Review, view: View) -> String {
    let title = &review.class.scheme.title;
    let head = html! {
        link rel="icon" href="/assets/icon.svg";
        @for name in ["page", "site", "review"] { link rel="stylesheet" href={ "/assets/" (name) ".css" }; }
        script type="module" src="/assets/review.js" {}
    };
    let body = html! {
        header #top {
            h1 { (title) }
            span.faint { "Marking as " (harmless(&review.marker)) }
            label { input #hide type="checkbox" checked[view.hides_names]; " Hide names" }
            label { input #by-mark type="checkbox" checked[view.is_by_mark]; " Lowest mark first" }
        }
        p #trouble .note.problem role="alert" hidden {}
        main.wide data-exercise="review" {
            div #progress {}
            div #heading aria-live="polite" {}
            div #desk {
                div { div #question {} div #documents {} div #work {} div #result {} }
                section #controls { (controls()) }
            }
        }
    };
    document(&format!("{title} · Review"), &head, &body)
}

fn controls() -> Markup {
    html! {
        div #rubric {}
        div #notice aria-live="polite" {}
        p.buttons {
            button type="button" data-key="ArrowLeft" aria-label="Previous answer" { "←" }
            button.main type="button" data-key="Enter" { "Confirm and go on " kbd { "Enter" } }
            button type="button" data-key="ArrowRight" aria-label="Next answer" { "→" }
        }
        div #comments {}
        form #comment {
            label for="comment-text" { span #comment-place { "Comment on the answer" } " " kbd { "c" } }
            textarea #comment-text rows="2" {}
            button { "Add" }
        }
        form #give {
            label for="give-mark" { "Or give a mark " kbd { "m" } }
            input #give-mark inputmode="decimal" autocomplete="off";
            button { "Give" }
        }
        form #item {
            label #item-label for="item-says" { "Add an item to the rubric" }
            input #item-says autocomplete="off" placeholder="What it is for";
            input #item-marks autocomplete="off" placeholder="-1" aria-label="The item's marks";
            label { input #item-bonus type="checkbox"; " bonus" }
            button { "Save" }
        }
        form #move {
            label for="move-to" { "Move the mark to another part" }
            input #move-to autocomplete="off";
            button { "Move" }
        }
    }
}

/// A button for each question, with how many of its answers are decided.
pub fn progress(review: &Review, shown: Option<usize>) -> Markup {
    let questions =
        review.queue.questions.iter().enumerate().filter(|(_, own)| !own.answers.is_empty());
    html! {
        @for (index, question) in questions {
            @let (all, done) = (question.answers.len(), question.answers.iter().filter(|own| !own.is_open).count());
            @let is_shown = question.answers.iter().any(|own| Some(own.id) == shown);
            button type="button" data-question=(index) aria-current=[is_shown.then_some("true")] {
                b { (question.target) } " " span.faint { (done) " of " (all) }
                progress max=(all) value=(done) {}
            }
        }
    }
}
