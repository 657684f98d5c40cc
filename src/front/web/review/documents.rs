//! Showing a student's PDF or picture. A document can read its own address, so that has no token in it.

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};

use super::desk::Desk;
use crate::base::error::Result;
use crate::base::files::{self, fingerprint};
use crate::base::text::harmless;
use crate::front::web::server;
use crate::services::class::student::Document;

/// The kinds that a browser can show, by how each starts. Any other is only downloaded.
const SHOWN: [(&[u8], &str); 3] =
    [(b"%PDF-", "application/pdf"), (b"\x89PNG", "image/png"), (b"\xff\xd8\xff", "image/jpeg")];

/// It opens one document, and cannot be guessed without the token.
fn key(token: &str, hash: &str) -> String {
    fingerprint([token, hash])
}

pub fn markup(document: &Document, token: &str) -> Markup {
    let name = harmless(&document.name);
    let file = files::name_of(&name).replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
    let address = format!("/documents/{}/{}/{file}", key(token, &document.hash), document.hash);
    html! {
        section.document {
            h3 { a href=(address) target="_blank" rel="noreferrer" { (name) } }
            @match file.to_lowercase().rsplit('.').next() {
                Some("pdf") => iframe src=(address) title=(name) {},
                Some("png" | "jpg" | "jpeg") => img src=(address) alt=(name);,
                _ => p.faint { "A browser cannot show this. Its name downloads it." },
            }
        }
    }
}

pub fn response(desk: &Desk, given: &str, hash: &str) -> Result<Response> {
    // Compare hashes, so that timing reveals nothing about the key.
    let is_allowed = fingerprint([given]) == fingerprint([key(&desk.token, hash)]);
    let Some(bytes) = desk.review.book.document(hash)?.filter(|_| is_allowed) else {
        return Ok(server::not_found());
    };
    let kind = SHOWN.iter().find(|(start, _)| bytes.starts_with(start)).map(|(_, kind)| *kind);
    let headers = [
        (CONTENT_TYPE, kind.unwrap_or("application/octet-stream")),
        (CONTENT_DISPOSITION, if kind.is_some() { "inline" } else { "attachment" }),
        // The pages' own policy would stop the browser's PDF viewer.
        (CONTENT_SECURITY_POLICY, "frame-ancestors 'self'"),
    ];
    Ok((headers, bytes).into_response())
}
