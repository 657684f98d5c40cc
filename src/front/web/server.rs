//! What `serve` and `review --browser` have in common: the port, the assets and the statuses.

use std::io;
use std::net::{Ipv4Addr, TcpListener};

use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Router, middleware};
use include_dir::{Dir, include_dir};

use super::guard;
use crate::base::error::{Error, Result};
use crate::base::text::Tag;
use crate::front::terminal;
use crate::render::html;

const USUAL_PORT: u16 = 7878;
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/front/web/assets");

/// Takes a port on this machine, and prints the address of `path` there.
pub fn listen(port: Option<u16>, path: &str, token: &str) -> Result<TcpListener> {
    let on = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match port {
        Some(port) => on(port).map_err(|cause| {
            Error::input(format!(
                "cannot listen on port {port}: {cause}. Choose another, or leave out `--port`."
            ))
        }),
        None => on(USUAL_PORT).or_else(|_| on(0)).map_err(broken),
    }?;
    let address = listener.local_addr().map_err(broken)?;
    let link = Tag::Command.of(format!("http://{address}/{path}?token={token}"));
    terminal::print(
        &(Tag::Strong.of("Open ") + link + "\nOnly this machine can reach it. Ctrl-C stops.\n"),
    )?;
    Ok(listener)
}

/// Serves `routes` and the assets, to this machine's own pages, until it is interrupted.
pub fn serve(listener: TcpListener, routes: Router) -> Result<()> {
    let routes = (routes.route("/assets/{name}", get(asset)))
        .fallback(async || not_found())
        .layer(middleware::from_fn(guard::local_only));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let serving = async {
        listener.set_nonblocking(true)?;
        axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await
    };
    runtime.and_then(|runtime| runtime.block_on(serving)).map_err(broken)
}

fn broken(cause: io::Error) -> Error {
    Error::Machine(format!("cannot serve on this machine: {cause}. Check its network settings."))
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

/// Work that may take time has a thread of its own, so that it holds up no other request.
pub async fn aside<R: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> Result<R> + Send + 'static,
) -> Response {
    match tokio::task::spawn_blocking(work).await.unwrap_or_else(|_| Err(bug())) {
        Ok(response) => response.into_response(),
        Err(Error::Input(why) | Error::Submission(why)) => {
            (StatusCode::BAD_REQUEST, why).into_response()
        }
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

pub fn bug() -> Error {
    Error::Machine("the grader has a bug. Please report what its terminal shows.".into())
}

pub fn not_found() -> Response {
    (StatusCode::NOT_FOUND, "There is no such page. Open the address that the grader printed.")
        .into_response()
}
