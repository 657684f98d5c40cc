//! Keeping other web sites out. They can make a browser send a request here, but cannot forge its
//! Host or Origin, or know the token.

use std::collections::HashMap;

use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::base::files::fingerprint;

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; \
         connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub fn new_token() -> String {
    format!("{:032x}", rand::random::<u128>())
}

/// Middleware for every request: refuses a foreign Host or Origin, and adds security headers.
pub async fn local_only(request: Request, next: Next) -> Response {
    let mut response = match is_local(request.headers()) {
        true => next.run(request).await,
        false => {
            (StatusCode::FORBIDDEN, "This answers only its own pages, at 127.0.0.1 or localhost.")
                .into_response()
        }
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Middleware that requires the token, for routes that show, run or write a student's work.
pub async fn with_token(State(wanted): State<String>, request: Request, next: Next) -> Response {
    let query = Query::<HashMap<String, String>>::try_from_uri(request.uri()).unwrap_or_default();
    // Compare hashes, so that timing reveals nothing about the token.
    match query.get("token").is_some_and(|token| fingerprint([&**token]) == fingerprint([&*wanted]))
    {
        true => next.run(request).await,
        false => (
            StatusCode::FORBIDDEN,
            "Open the whole address that the grader printed. Its token is new each time.",
        )
            .into_response(),
    }
}

/// True if Host is a loopback name and any Origin matches it. Any port is allowed, since a tunnel
/// may change the port.
fn is_local(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| host.to_str().ok()) else {
        return false;
    };
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    let is_loopback = ["127.0.0.1", "localhost"].iter().any(|own| name.eq_ignore_ascii_case(own));
    is_loopback
        && port.parse::<u16>().is_ok()
        && headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"))
}
