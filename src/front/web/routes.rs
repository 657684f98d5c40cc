//! Every address of `serve`.

use std::collections::HashMap;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router, middleware};

use super::actions::{self, Action};
use super::pages::{self, Tab};
use super::server::{aside, not_found};
use super::{Site, guard};
use crate::base::error::Result;
use crate::base::text::words;
use crate::marking::module::Route;
use crate::services::catalog;

/// A save holds a whole file twice: as it was, and as it is to be.
const LARGEST_ACTION: usize = 4 << 20;

pub fn all(site: Arc<Site>) -> Router {
    let mut router = Router::new()
        .route("/", get(lobby))
        .route("/{exercise}", post(act).layer(DefaultBodyLimit::max(LARGEST_ACTION)))
        .route("/{exercise}/{tab}", get(page))
        .route_layer(middleware::from_fn_with_state(site.token.clone(), guard::with_token));
    for route in
        catalog::names().into_iter().filter_map(|name| catalog::module_named(name)?.route())
    {
        router = router.route(route.path, public(route));
    }
    router.with_state(site)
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
