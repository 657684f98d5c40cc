//! Following a page of the manual, as its reader would.

use crate::support::*;

/// Runs each `$ grader` line of a `console` block, and expects what is shown, where `…` is anything.
/// Any other block is a file, named just before it. It is added to after "Add to", and files that
/// are named after "Delete" go.
pub fn follow(page: &str, scratch: &Scratch) {
    let text = read(page);
    let pieces: Vec<&str> = text.split("```").collect();
    let mut commands = 0;
    for pair in pieces.chunks_exact(2) {
        let (prose, (kind, block)) = (pair[0], pair[1].split_once('\n').unwrap());
        let quoted = |prose: &str| {
            prose.split('`').skip(1).step_by(2).map(str::to_owned).collect::<Vec<_>>()
        };
        if let Some((_, doomed)) = prose.split_once("Delete") {
            let paths = quoted(doomed.split("write:").next().unwrap());
            paths.iter().for_each(|path| std::fs::remove_file(scratch.path(path)).unwrap());
        }
        match (kind, quoted(prose).pop()) {
            ("console", _) => {
                for session in block.split("$ grader ").skip(1) {
                    expect(session, scratch);
                    commands += 1;
                }
            }
            (_, Some(path)) if prose.contains("Add to") => {
                scratch.write(&path, scratch.read(&path) + block)
            }
            (_, Some(path)) if prose.trim_end().ends_with('`') => scratch.write(&path, block),
            _ => {}
        }
    }
    assert!(commands > 0, "{page} shows no command");
}

fn expect(session: &str, scratch: &Scratch) {
    let (command, shown) = session.split_once('\n').unwrap();
    let run = scratch.run(&command.split(' ').collect::<Vec<_>>());
    assert!(run.code < 2, "grader {command}: {run}");
    let output = on_any_machine(&run.stdout);
    let mut rest = output.as_str();
    for piece in shown.split("…\n") {
        let at = rest
            .find(piece)
            .unwrap_or_else(|| panic!("grader {command} does not show\n{piece}\nin\n{run}"));
        rest = &rest[at + piece.len()..];
    }
}
