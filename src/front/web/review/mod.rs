//! `grader review --browser`: marking by hand in a page, on this machine alone.
//!
//! The gradebook stays on the thread that opened it. The server hands it one job at a time.

mod answer;
mod desk;
mod documents;
mod page;

use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use axum::extract::{Path, State};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;

use self::desk::{Desk, Request};
use super::{guard, server};
use crate::base::error::Result;
use crate::services::class::review::Review;

/// How often answers are taken back from tabs that have gone quiet.
const TIDY_EVERY: Duration = Duration::from_secs(5);

enum Job {
    Run(Box<dyn FnOnce(&mut Desk) + Send>),
    Stop,
}

/// What a marker can switch in the page.
#[derive(Clone, Copy, Deserialize)]
pub struct View {
    pub hides_names: bool,
    pub is_by_mark: bool,
}

/// Runs until it is interrupted.
pub fn run(review: Review, port: Option<u16>, view: View) -> Result<()> {
    let (token, (jobs, waiting)) = (guard::new_token(), mpsc::channel::<Job>());
    let listener = server::listen(port, "", &token)?;
    let (page, stop) = (page::frame(&review, view), jobs.clone());
    // If this fails, Ctrl-C still ends the program, and every decision is already saved.
    let _ = ctrlc::set_handler(move || drop(stop.send(Job::Stop)));
    let routes = Router::new()
        .route("/", get(async move || Html(page)))
        .route("/review", post(act))
        .route_layer(middleware::from_fn_with_state(token.clone(), guard::with_token))
        .route("/documents/{key}/{hash}/{name}", get(document))
        .with_state(jobs);
    let serving = std::thread::spawn(move || server::serve(listener, routes));
    let mut desk = Desk::new(review, token);
    while !serving.is_finished() {
        match waiting.recv_timeout(TIDY_EVERY) {
            Ok(Job::Run(job)) => job(&mut desk),
            Ok(Job::Stop) => return Ok(()),
            Err(_) => {}
        }
        desk.release_quiet_tabs();
    }
    serving.join().unwrap_or(Err(server::bug()))
}

async fn act(State(jobs): State<Sender<Job>>, Json(request): Json<Request>) -> Response {
    at_desk(jobs, move |desk| desk.obey(request).map(|reply| Json(reply).into_response())).await
}

async fn document(
    State(jobs): State<Sender<Job>>,
    Path((key, hash, _)): Path<(String, String, String)>,
) -> Response {
    at_desk(jobs, move |desk| documents::response(desk, &key, &hash)).await
}

async fn at_desk(
    jobs: Sender<Job>,
    work: impl FnOnce(&mut Desk) -> Result<Response> + Send + 'static,
) -> Response {
    server::aside(move || {
        let (sender, outcome) = mpsc::channel();
        let _ = jobs.send(Job::Run(Box::new(move |desk| drop(sender.send(work(desk))))));
        outcome.recv().unwrap_or_else(|_| Err(server::bug()))
    })
    .await
}
