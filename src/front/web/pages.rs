//! The frame of each page. What takes time to work out is asked for by the script afterwards.

use maud::{Markup, PreEscaped, html};

use super::exercise_state::ExerciseState;
use super::{Site, begin, code, diagnosis, markdown, questions};
use crate::base::text::words;
use crate::language;
use crate::render::html::document;
use crate::services::catalog;
use crate::services::progress::Progress;

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Play,
    Brief,
    Questions,
    Code,
    Debug,
    Marks,
}

impl Tab {
    pub fn named(name: &str, exercise_state: &ExerciseState) -> Option<Self> {
        Self::all(exercise_state).find(|tab| tab.path() == name)
    }

    fn all(exercise_state: &ExerciseState) -> impl Iterator<Item = Self> {
        let has_questions = exercise_state.assignment.exercise.manifest.takes_writing();
        let has_work = exercise_state.assignment.work.is_some();
        [Self::Play, Self::Brief, Self::Questions, Self::Code, Self::Debug, Self::Marks]
            .into_iter()
            .filter(move |tab| {
                (has_questions || *tab != Self::Questions)
                    && (has_work || !matches!(tab, Self::Code | Self::Debug))
            })
    }

    fn title(self) -> &'static str {
        ["Play", "Brief", "Questions", "Code", "Debug", "Marks"][self as usize]
    }

    fn path(self) -> String {
        self.title().to_lowercase()
    }
}

pub fn lobby(site: &Site) -> String {
    let body = html! {
        main {
            h1 { "Exercises" }
            div.cards {
                @for assignment in site.exercise_states().iter().map(|exercise_state| &exercise_state.assignment) {
                    @let (exercise, manifest) = (&assignment.exercise, &assignment.exercise.manifest);
                    @let last = Progress::load(exercise.name()).filter(|_| assignment.work.is_some());
                    a href=(link(site, exercise.name(), Tab::Play)) {
                        h2 { (manifest.title) }
                        p { (manifest.max()) " marks · " (words::list(language::offered_by(exercise).iter().map(|own| own.name()), "or")) }
                        p.faint {
                            @match last {
                                Some(last) => { "Last time you had " (last.report.score) "/" (last.report.max) "." }
                                None if assignment.work.is_some() => "Your work is open.",
                                None => "Begin it, or play it on a correct program.",
                            }
                        }
                    }
                }
            }
        }
    };
    frame("grader", "", &body)
}

pub fn exercise(site: &Site, exercise_state: &ExerciseState, tab: Tab) -> String {
    let (assignment, exercise) = (&exercise_state.assignment, &exercise_state.assignment.exercise);
    let body = html! {
        nav aria-label="Pages" {
            a.home href={ "/?token=" (site.token) } { "Exercises" }
            h1 { (exercise.manifest.title) }
            @for own in Tab::all(exercise_state) {
                a href=(link(site, exercise.name(), own)) aria-current=[(own == tab).then_some("page")] {
                    (own.title())
                    @if own == Tab::Marks { " " span #score aria-live="polite" {} }
                }
            }
        }
        p #trouble .note.problem role="alert" hidden {}
        main.wide[matches!(tab, Tab::Play | Tab::Code | Tab::Debug)] data-exercise=(exercise.name()) data-work=(exercise_state.identity()) {
            @if assignment.work.is_none() { (begin::offer(assignment)) }
            @match tab {
                Tab::Play => (play(exercise_state)),
                Tab::Brief => section.prose { (markdown::brief(assignment)) },
                Tab::Questions => (questions::paper(assignment)),
                Tab::Code => (code::page(assignment)),
                Tab::Debug => (diagnosis::page(exercise.has_module())),
                Tab::Marks => div #marks { p.faint { "Marking…" } },
            }
        }
    };
    frame(
        &format!("{} · {}", exercise.manifest.title, tab.title()),
        catalog::module_of(exercise).style(),
        &body,
    )
}

fn play(exercise_state: &ExerciseState) -> Markup {
    let has_game = exercise_state.assignment.exercise.has_module();
    let typing = html! {
        form.typing {
            label for="typed" { @if has_game { "Or type a move, or help" } @else { "Call a function" } }
            input #typed name="" autocomplete="off" autocapitalize="off" spellcheck="false";
            button { "Go" }
        }
    };
    html! {
        div #game {
            section {
                form #board { p.faint { "Getting ready…" } }
                @if !has_game { (typing) }
            }
            div {
                section { form #controls {} div #happened aria-live="polite" {} @if has_game { (typing) } }
                section { h2 { "Marks" } div #summary { p.faint { "Marking…" } } }
            }
        }
    }
}

fn link(site: &Site, exercise: &str, tab: Tab) -> String {
    format!("/{exercise}/{}?token={}", tab.path(), site.token)
}

fn frame(title: &str, style: &'static str, body: &Markup) -> String {
    let head = html! {
        link rel="icon" href="/assets/icon.svg";
        @for name in ["page", "site", "editor"] { link rel="stylesheet" href={ "/assets/" (name) ".css" }; }
        style { (PreEscaped(style)) }
        script type="module" src="/assets/site.js" {}
    };
    document(title, &head, body)
}
