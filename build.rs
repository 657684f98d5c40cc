//! Copies the source, without its tests, to where the grader embeds it from. An autograder's
//! machine builds the grader from that copy if the ready-built one does not run there.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // The bundled exercises are embedded too, so a new file in either folder needs a rebuild.
    for folder in ["exercises", "src"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let copy = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("src");
    let _ = fs::remove_dir_all(&copy);
    copy_without_tests(Path::new("src"), &copy)
}

fn copy_without_tests(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        let (from, to) = (from.join(&name), to.join(&name));
        if ["tests.rs", "properties.rs", "__pycache__"].iter().any(|skipped| name == *skipped) {
            continue;
        } else if from.is_dir() {
            copy_without_tests(&from, &to)?;
        } else if let Ok(text) = fs::read_to_string(from) {
            let text = text.replace("\r\n", "\n");
            fs::write(to, text.split("\n#[cfg(test)]\nmod tests {").next().unwrap_or_default())?;
        }
    }
    Ok(())
}
