//! Following a page of the manual, as its reader would.

use crate::languages::{Java, Python};
use crate::support::*;

/// Runs each `$ grader` line of a `console` block, and expects what is shown, where `…` is anything.
/// Any other block is a file, named just before it. It is added to after "Add to", and files that
/// are named after "Delete" go. If a colon follows the name, the block quotes lines of that file.
pub fn follow(page: &str, scratch: &Scratch) {
    let text = read(page);
    let pieces: Vec<&str> = text.split("```").collect();
    let (mut commands, mut folder) = (0, "");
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
                for session in block.split("$ ").skip(1) {
                    match session.strip_prefix("cd ") {
                        Some(inside) => folder = inside.trim(),
                        None => expect(session.strip_prefix("grader ").unwrap(), scratch, folder),
                    }
                    commands += 1;
                }
            }
            ("toml", Some(path)) if prose.trim_end().ends_with("`:") => {
                let own = scratch.path(&path);
                let whole = if own.exists() { scratch.read(&path) } else { read(&path) };
                for line in block.lines() {
                    assert!(whole.contains(line), "{page}: {path} has no `{line}`");
                }
            }
            (_, Some(path)) if prose.contains("Add to") => {
                scratch.write(&path, scratch.read(&path) + block)
            }
            (_, Some(path)) if prose.trim_end().ends_with('`') => scratch.write(&path, block),
            _ => assert_ne!(kind, "toml", "{page} has an example that nothing runs:\n{block}"),
        }
    }
    assert!(commands > 0 || text.contains("```toml"), "{page} has no example");
}

fn expect(session: &str, scratch: &Scratch, folder: &str) {
    let (command, shown) = session.split_once('\n').unwrap();
    let words = shlex::split(command).unwrap();
    let run = scratch.run_in(folder, &words.iter().map(String::as_str).collect::<Vec<_>>());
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

fn pages() -> Vec<String> {
    let names =
        std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let pages =
        names.map(|name| format!("docs/{}", name.display())).filter(|page| page.ends_with(".md"));
    pages.chain(["README.md".into()]).collect()
}

#[test]
fn the_readme_and_the_pages_with_examples_can_be_followed() {
    let mut pages = vec!["docs/instructors.md", "docs/pseudocode.md"];
    if Python.is_installed() {
        pages.extend(["docs/debugging.md", "docs/students.md", "docs/audit.md"]);
        pages.extend(["docs/calls.md", "docs/programs.md", "docs/written.md"]);
    }
    if Python.is_installed() && Java.is_installed() {
        pages.extend(["README.md", "docs/manifest.md", "docs/tests.md"]);
    }
    pages.iter().for_each(|page| follow(page, &Scratch::new()));
}

#[test]
fn every_command_and_flag_that_is_named_exists_and_has_an_example() {
    let scratch = Scratch::new();
    let overview = scratch.run(&["--help"]).stdout;
    let listed =
        overview.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let names =
        listed.map(|line| line.split_whitespace().next().unwrap()).filter(|name| *name != "help");
    let helps: Vec<(&str, String)> =
        names.map(|name| (name, scratch.run(&[name, "--help"]).stdout)).collect();
    for (name, help) in &helps {
        let examples = help.split("Example").nth(1).unwrap_or_default();
        assert!(examples.contains(&format!("  grader {name}")), "{name} has no example");
    }
    let texts = pages()
        .into_iter()
        .map(|page| read(&page))
        .chain(helps.iter().map(|(_, help)| help.clone()));
    for text in texts.map(|text| text.replace("\\\n", "")) {
        let commands = ["`grader ", "\ngrader ", "\n  grader ", "$ grader "]
            .iter()
            .flat_map(|start| text.split(start).skip(1));
        for command in commands.map(|rest| rest.split(['`', '\n', '#']).next().unwrap()) {
            let mut words = command.split_whitespace();
            let Some(name) = words.next().filter(|name| !name.starts_with('-')) else { continue };
            let (_, help) = helps
                .iter()
                .find(|(own, _)| *own == name)
                .unwrap_or_else(|| panic!("grader {command}"));
            let options = help.split("Example").next().unwrap();
            for flag in words.filter(|word| word.starts_with("--")) {
                assert!(options.split_whitespace().any(|own| own == flag), "grader {command}");
            }
        }
    }
}

#[test]
fn every_link_in_the_manual_leads_to_a_page_and_its_heading() {
    for page in pages() {
        let text = read(&page);
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for (file, heading) in links.map(|link| link.split_once('#').unwrap_or((link, ""))) {
            let path = repository(&page).with_file_name("").join(file);
            assert!(path.exists(), "{page}: {file}");
            if heading.is_empty() {
                continue;
            }
            let target =
                if file.is_empty() { text.clone() } else { std::fs::read_to_string(path).unwrap() };
            let is_there =
                target.to_lowercase().replace(' ', "-").contains(&format!("#-{heading}\n"));
            assert!(is_there, "{page}: {file}#{heading}");
        }
    }
}

#[test]
fn completions_offer_the_commands_that_are_for_people() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Scratch::new().run(&["completions", shell]).stdout;
        assert!(
            script.contains("accept-provisional") && !script.contains("serve-reference"),
            "{shell}"
        );
    }
}
