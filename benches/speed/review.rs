//! Marking by hand in the browser: from a decision to the next answer.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::measure::{RUNS, median, time};
use crate::peers::{grader, repository};

pub fn next_answer(scratch: &Path) {
    println!("\nReview: saving a decision and showing the next answer, {RUNS} times");
    let [few, many] = [100, 1000].map(|students| {
        let folder = tempfile::tempdir_in(scratch).unwrap();
        write_class(folder.path(), students);
        time(&mut grader(folder.path(), &GRADE));
        let times = decisions(folder.path());
        let (slowest, usual) = (*times.iter().max().unwrap(), median(times));
        println!("  {students:>5} students: median {usual:.1?}, slowest {slowest:.1?}");
        usual
    });
    println!("  the larger against the smaller: {:.2}×", many.div_duration_f64(few));
}

pub const GRADE: [&str; 6] = ["grade", "road", "class", "--out", "out", "--allow-unconfined"];

/// Road Rage's prose answers, with a sentence in each that no other student has.
pub fn write_class(folder: &Path, students: usize) {
    let answers = fs::read_to_string(repository("fixtures/bench/prose.md")).unwrap();
    fs::create_dir(folder.join("class")).unwrap();
    for student in 0..students {
        let own = answers.replace("NUMBER", &student.to_string());
        fs::write(folder.join(format!("class/s{student}.md")), own).unwrap();
    }
}

fn decisions(folder: &Path) -> Vec<Duration> {
    let mut command = grader(folder, &["review", "out", "--browser", "--port", "0"]);
    let mut server = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(server.stdout.take().unwrap()).lines();
    let line = output.next().unwrap().unwrap();
    let address = line.strip_prefix("Open http://").unwrap();
    let view = json!({"hides_names": false, "is_by_mark": true});
    let mut shown = post(address, &json!({"action": "show", "tab": "1", "view": view}));
    let times = (0..=RUNS).map(|_| {
        let id: usize = attribute(&shown, "data-id").parse().unwrap();
        let request = json!({
            "action": "decide", "tab": "1", "view": view, "answer": id, "seen": attribute(&shown, "data-seen"),
            "decision": {"kind": "tick-none"}, "goes_on": true,
        });
        let start = Instant::now();
        shown = post(address, &request);
        assert_ne!(attribute(&shown, "data-id"), id.to_string());
        start.elapsed()
    });
    let times = times.collect();
    server.kill().and_then(|()| server.wait()).unwrap();
    times
}

fn post(address: &str, body: &Value) -> String {
    let ((host, query), body) = (address.split_once('/').unwrap(), body.to_string());
    let request = format!(
        "POST /review{query} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\
         Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let (mut stream, mut reply) = (TcpStream::connect(host).unwrap(), String::new());
    stream.write_all(request.as_bytes()).and_then(|()| stream.read_to_string(&mut reply)).unwrap();
    reply
}

/// `reply` is JSON, so its quotation marks are escaped.
fn attribute<'a>(reply: &'a str, name: &str) -> &'a str {
    reply.split(&format!("{name}=\\\"")).nth(1).unwrap().split('\\').next().unwrap()
}
