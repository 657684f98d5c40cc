//! `grader serve`, over plain HTTP. `tests/browser` drives its pages.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::*;

struct Server {
    child: Child,
    host: String,
    token: String,
}

impl Server {
    fn start(scratch: &Scratch, folder: &str) -> Self {
        let mut command = scratch.command(&["serve", "--port", "0"]);
        let mut child =
            command.current_dir(scratch.path(folder)).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (address, token) =
            line.strip_prefix("Open http://").unwrap().split_once("?token=").unwrap();
        Self { child, host: address.split('/').next().unwrap().into(), token: token.into() }
    }

    fn open(&self, line: &str, headers: &str, body: &str) -> TcpStream {
        let host = if headers.contains("Host:") {
            String::new()
        } else {
            format!("Host: {}\r\n", self.host)
        };
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let request = format!(
            "{line} HTTP/1.1\r\n{host}{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn request(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        response(self.open(line, headers, body))
    }

    fn send(&self, exercise: &str, action: &Value) -> TcpStream {
        self.open(&format!("POST /{exercise}?token={}", self.token), JSON, &action.to_string())
    }

    fn act(&self, exercise: &str, action: Value) -> Value {
        serde_json::from_str(&response(self.send(exercise, &action)).1).unwrap()
    }
}

const JSON: &str = "Content-Type: application/json\r\n";

fn response(mut stream: TcpStream) -> (u16, String) {
    let mut bytes = Vec::new();
    // A server that refuses a body may close before it has read all of it.
    let _ = stream.read_to_end(&mut bytes);
    let text = String::from_utf8(bytes).unwrap();
    (text[9..12].parse().unwrap(), text.split_once("\r\n\r\n").unwrap().1.to_owned())
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn the_sort_route_needs_no_token_and_refuses_what_it_cannot_sort() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    assert!(server.host.starts_with("127.0.0.1:"));
    let sort = |query: &str, body: &str| server.request(&format!("POST /sort{query}"), "", body);
    for name in ["bubble", "Insertion", "SELECTION", "merge"] {
        let sorted = sort(&format!("?algorithm={name}"), "[3, -9223372036854775808, 3, 1]");
        assert_eq!(sorted, (200, "[-9223372036854775808,1,3,3]".into()));
    }
    assert_eq!(sort("?algorithm=merge", "[]"), (200, "[]".into()));
    assert_eq!(
        sort("?algorithm=Quick%3C", "[1]"),
        (400, "Invalid sorting algorithm: Quick<".into())
    );
    assert_eq!(sort("", "[1]").0, 400);
    for body in ["", "[1.5]", "[\"1\"]", "{}", "[1", "[9223372036854775808]", "[null]"] {
        assert_eq!(sort("?algorithm=merge", body).0, 400, "{body}");
    }
    let largest = format!("[{}0] ", "0,".repeat(32_766));
    assert_eq!((largest.len(), sort("?algorithm=merge", &largest).0), (64 << 10, 200));
    assert_eq!(sort("?algorithm=merge", &format!("{largest} ")).0, 413);
}

#[test]
fn another_site_can_neither_read_nor_write() {
    let scratch = Scratch::new().with_workspace("road", &solution("road"));
    let (server, before) = (Server::start(&scratch, "road"), scratch.read("road/answers.md"));
    let save = json!({"action": "answer", "part": 0, "text": "Mine.", "base": ""}).to_string();
    let line = format!("POST /road?token={}", server.token);
    for (line, headers) in [
        ("POST /road", ""),
        ("POST /road?token=0", ""),
        ("GET /road/questions", ""),
        ("GET /", ""),
        (&line, "Origin: https://example.org\r\n"),
        (&line, "Origin: http://127.0.0.1:1\r\n"),
        (&line, "Origin: null\r\n"),
        (&line, "Host: example.org\r\n"),
        (&line, "Host: localhost.example.org\r\nOrigin: http://localhost.example.org\r\n"),
        ("POST /sort?algorithm=merge", "Host: example.org\r\n"),
    ] {
        let (status, body) = server.request(line, &format!("{JSON}{headers}"), &save);
        assert!(status == 403 && !body.contains(&server.token), "{line} {headers}");
    }
    assert_eq!(scratch.read("road/answers.md"), before);
    assert_eq!(
        server.request(&line, &format!("{JSON}Origin: http://{}\r\n", server.host), &save).0,
        200
    );
    assert!(scratch.read("road/answers.md").contains("Mine."));
}

#[test]
fn pages_and_answers_do_not_wait_for_code_that_hangs() {
    let hanging =
        starting_with(&solution("road"), "get_name", "while std::hint::black_box(true) {}");
    let scratch = Scratch::new().with_copy("exercises/road", "x");
    scratch.write(
        "x/exercise.toml",
        scratch.read("x/exercise.toml") + "\n[limits]\ncall-ms = 600000\n",
    );
    scratch.run(&["start", "x", "work"]);
    scratch.write("work/src/road.rs", hanging);
    let server = Server::start(&scratch, "work");
    let stuck = [json!({"action": "marks"}), json!({"action": "play", "moves": ["display"]})]
        .map(|action| server.send("road", &action));

    for tab in ["play", "brief", "questions", "marks"] {
        assert_eq!(
            server.request(&format!("GET /road/{tab}?token={}", server.token), "", "").0,
            200
        );
    }
    let saved = server
        .act("road", json!({"action": "answer", "part": 6, "text": "1. Character", "base": ""}));
    assert_eq!(saved["regions"]["mark-6"], "1/6");
    for stream in stuck {
        stream.set_nonblocking(true).unwrap();
        assert!(stream.peek(&mut [0]).is_err());
    }
}

#[test]
fn a_handout_shows_no_model_answer_and_a_port_in_use_is_named() {
    let scratch = Scratch::new();
    scratch.run(&["package", "road", "--for", "students", "--out", "road.zip"]);
    scratch.run(&["start", "road.zip", "work"]);
    let server = Server::start(&scratch, "work");
    server.act("road", json!({"action": "answer", "part": 0, "text": "It is long.", "base": ""}));
    let revealed = server.act("road", json!({"action": "reveal", "part": 0, "text": ""}));
    assert!(
        revealed["regions"]["scheme-0"].as_str().unwrap().contains("It is not in this handout.")
    );

    let taken = scratch.run(&["serve", "--port", server.host.split(':').nth(1).unwrap()]);
    assert!(taken.code == 2 && taken.stderr.contains("Choose another"), "{taken}");
}

#[test]
fn only_the_workspaces_own_source_files_can_be_written() {
    let scratch = Scratch::new()
        .with_workspace("wheel", &solution("wheel"))
        .with("elsewhere.rs", "// Mine.\n");
    #[cfg(unix)]
    std::os::unix::fs::symlink(scratch.path("elsewhere.rs"), scratch.path("wheel/src/link.rs"))
        .unwrap();
    let server = Server::start(&scratch, "wheel");
    let listed = server.act("wheel", json!({"action": "files"}));
    let mut written = Vec::new();
    for (id, file) in listed["boxes"].as_object().unwrap() {
        let text = format!("{}// More.\n", file["text"].as_str().unwrap());
        let save = json!({"action": "file", "id": id.strip_prefix("box-"), "text": text, "base": file["text"]});
        if server.act("wheel", save)["is_done"] == true {
            written.push(file["place"][0].as_str().unwrap());
        }
    }
    assert_eq!(written, ["src/wheel.rs"]);
    for id in ["../elsewhere.rs", "Cargo.toml", "grader.toml"] {
        let save = json!({"action": "file", "id": id, "text": "", "base": ""});
        assert_eq!(server.act("wheel", save)["is_done"], false);
    }
    assert_eq!(scratch.read("elsewhere.rs"), "// Mine.\n");
    assert!(scratch.read("wheel/src/wheel.rs").ends_with("// More.\n"));
}
