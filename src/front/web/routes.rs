//! Every address, and the status that each kind of failure gets.

use std::collections::HashMap;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router, middleware};
use include_dir::{Dir, include_dir};

use super::actions::{self, Action};
use super::pages::{self, Tab};
use super::{Site, guard};
use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::marking::module::Route;
use crate::render::html;
use crate::services::catalog;

/// A save holds a whole file twice: as it was, and as it is to be.
const LARGEST_ACTION: usize = 4 << 20;
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/front/web/assets");

pub fn all(site: Arc<Site>) -> Router {
    let mut router = Router::new()
        .route("/", get(lobby))
        .route("/{exercise}", post(act).layer(DefaultBodyLimit::max(LARGEST_ACTION)))
        .route("/{exercise}/{tab}", get(page))
        .route_layer(middleware::from_fn_with_state(site.clone(), guard::with_token))
        .route("/assets/{name}", get(asset));
    for route in
        catalog::names().into_iter().filter_map(|name| catalog::module_named(name)?.route())
    {
        router = router.route(route.path, public(route));
    }
    router
        .fallback(async || not_found())
        .layer(middleware::from_fn(guard::local_only))
        .with_state(site)
}

async fn asset(Path(name): Path<String>) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        _ => "image/svg+xml",
    };
    let content = ASSETS.get_file(&name).and_then(|file| file.contents_utf8());
    let content = content.or((name == "page.css").then_some(html::STYLE));
    content.map_or_else(not_found, |content| ([(CONTENT_TYPE, kind)], content).into_response())
}

async fn lobby(State(site): State<Arc<Site>>) -> Response {
    aside(move || Ok(Html(pages::lobby(&site)))).await
}

async fn page(
    State(site): State<Arc<Site>>,
    Path((exercise, tab)): Path<(String, String)>,
) -> Response {
    aside(move || {
        let found = site
            .exercise_state(&exercise)
            .and_then(|exercise_state| Some((Tab::named(&tab, &exercise_state)?, exercise_state)));
        Ok(found.map_or_else(not_found, |(tab, exercise_state)| {
            Html(pages::exercise(&site, &exercise_state, tab)).into_response()
        }))
    })
    .await
}

async fn act(
    State(site): State<Arc<Site>>,
    Path(exercise): Path<String>,
    Json(action): Json<Action>,
) -> Response {
    aside(move || {
        let reply = site
            .exercise_state(&exercise)
            .map(|exercise_state| actions::obey(&site, &exercise_state, action))
            .transpose()?;
        Ok(reply.map_or_else(not_found, |reply| Json(reply).into_response()))
    })
    .await
}

fn public(route: Route) -> MethodRouter<Arc<Site>> {
    let answer = async move |Query(query): Query<HashMap<String, String>>,
                             body: Result<Bytes, BytesRejection>| match body {
        Ok(body) => {
            aside(move || {
                Ok(([(CONTENT_TYPE, "application/json")], (route.answer)(&query, &body)?))
            })
            .await
        }
        Err(refusal) => {
            let limit = words::size(route.largest_body as u64 >> 10);
            (refusal.status(), format!("The body must arrive whole, and be at most {limit}."))
                .into_response()
        }
    };
    post(answer).layer(DefaultBodyLimit::max(route.largest_body))
}

/// Work that may take time has a thread of its own, so that it holds up no other request.
async fn aside<R: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> Result<R> + Send + 'static,
) -> Response {
    let bug = |_| {
        Err(Error::Machine("the grader has a bug. Please report what its terminal shows.".into()))
    };
    match tokio::task::spawn_blocking(work).await.unwrap_or_else(bug) {
        Ok(response) => response.into_response(),
        Err(Error::Input(why) | Error::Submission(why)) => {
            (StatusCode::BAD_REQUEST, why).into_response()
        }
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

fn not_found() -> Response {
    (StatusCode::NOT_FOUND, "There is no such page. Open the address that `grader serve` printed.")
        .into_response()
}
