//! Finding the jars that an existing JUnit assignment needs.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use zip::ZipArchive;

use super::jars;
use crate::base::error::{Error, Result};
use crate::language::testing::Imported;

/// Where Debian, Ubuntu and Fedora keep the jars that they install.
const SYSTEM: &str = "/usr/share/java";

struct Library {
    /// Code that has this text needs it.
    sign: &'static str,
    /// A class that shows a jar to be it.
    class: &'static str,
    system_jar: &'static str,
    in_maven: &'static str,
}

const LIBRARIES: [Library; 7] = [
    Library {
        sign: "org.junit.jupiter",
        class: "org/junit/jupiter/api/Test.class",
        system_jar: "junit-jupiter-api.jar",
        in_maven: "org.junit.jupiter:junit-jupiter-api:5.10.5",
    },
    Library {
        sign: "org.junit.jupiter",
        class: "org/junit/jupiter/engine/JupiterTestEngine.class",
        system_jar: "junit-jupiter-engine.jar",
        in_maven: "org.junit.jupiter:junit-jupiter-engine:5.10.5",
    },
    Library {
        sign: "org.junit.jupiter",
        class: "org/junit/platform/launcher/Launcher.class",
        system_jar: "junit-platform-launcher.jar",
        in_maven: "org.junit.platform:junit-platform-launcher:1.10.5",
    },
    Library {
        sign: "org.junit.jupiter.params",
        class: "org/junit/jupiter/params/ParameterizedTest.class",
        system_jar: "junit-jupiter-params.jar",
        in_maven: "org.junit.jupiter:junit-jupiter-params:5.10.5",
    },
    Library {
        sign: JUNIT_4,
        class: "org/junit/Test.class",
        system_jar: "junit4.jar",
        in_maven: "junit:junit:4.13.2",
    },
    Library {
        sign: "org.hamcrest",
        class: "org/hamcrest/Matchers.class",
        system_jar: "hamcrest.jar",
        in_maven: "org.hamcrest:hamcrest:2.2",
    },
    Library {
        sign: "org.assertj",
        class: "org/assertj/core/api/Assertions.class",
        system_jar: "assertj-core.jar",
        in_maven: "org.assertj:assertj-core:3.25.3",
    },
];
/// Stands for any of JUnit 4's imports.
const JUNIT_4: &str = "JUnit 4";

/// A dependency as Gradle writes it, and as Maven does.
static DEPENDENCY: LazyLock<Regex> = LazyLock::new(|| {
    let gradle =
        r#"(?:[iI]mplementation|[cC]ompile|Only)[ (]+["']([\w.-]+):([\w.-]+):([\w.-]+)["']"#;
    let maven = r"<dependency>\s*<groupId>([\w.-]+)</groupId>\s*<artifactId>([\w.-]+)</artifactId>\s*<version>([\w.-]+)<";
    Regex::new(&format!("{gradle}|{maven}")).expect("the pattern is valid")
});

/// The manifest's `jars`. Those that were named, or that this machine has, are copied into the
/// exercise, so that it works anywhere. The rest are left to Maven.
pub fn jars_for(assignment: &mut Imported) -> Result<Vec<String>> {
    let (mut found, mut in_maven) = (Vec::new(), Vec::new());
    for name in &assignment.libraries {
        match jars::coordinates(name).filter(|_| !Path::new(name).exists()) {
            Some(_) => in_maven.push(name.clone()),
            None => add(Path::new(name), &mut found)?,
        }
    }
    let code = [&assignment.tests, &assignment.solution].into_iter().flat_map(|own| own.iter());
    let code: String = code.map(|(_, text)| text).collect();
    let is_used = |sign: &str| {
        if sign == JUNIT_4 { super::suite::uses_junit_4(&code) } else { code.contains(sign) }
    };
    let listed = assignment.project.iter().flat_map(|(_, text)| DEPENDENCY.captures_iter(text));
    let listed: Vec<String> = listed.map(|own| own.extract::<3>().1.join(":")).collect();
    let artifact = |name: &str| name.rsplit_once(':').map(|(artifact, _)| artifact.to_owned());
    for library in LIBRARIES.iter().filter(|own| is_used(own.sign)) {
        let system = Path::new(SYSTEM).join(library.system_jar);
        let is_it = |name: &&String| artifact(name) == artifact(library.in_maven);
        if has(&found, library.class) || in_maven.iter().any(|own| is_it(&own)) {
            continue;
        } else if system.is_file() {
            add(&system, &mut found)?;
        } else {
            in_maven.push(listed.iter().find(is_it).map_or(library.in_maven, |own| own).to_owned());
        }
    }
    // Any other library of the project's is needed if the code has an import that nothing provides.
    let imports = code
        .lines()
        .filter_map(|line| line.trim().strip_prefix("import "))
        .map(|own| own.trim_start_matches("static "));
    let imports: Vec<String> =
        imports.map(|own| own.split('.').take(2).collect::<Vec<_>>().join(".")).collect();
    in_maven.extend(listed.into_iter().filter(|name| {
        let root = name.split(['.', ':']).take(2).collect::<Vec<_>>().join(".");
        let is_known = ["org.junit", "org.assertj", "org.hamcrest"].contains(&&*root);
        !is_known
            && imports.contains(&root)
            && !has(&found, &format!("{}/", root.replace('.', "/")))
    }));
    let own = found.into_iter().map(|(path, jar)| {
        let name = format!("lib/{}", path.file_name().unwrap_or_default().to_string_lossy());
        assignment.extra.insert_bytes(&name, &jar);
        format!("java/{name}")
    });
    Ok(own.chain(in_maven).collect())
}

/// Each jar's real path, and its bytes.
type Found = Vec<(PathBuf, Vec<u8>)>;

fn has(found: &Found, start: &str) -> bool {
    let mut jars = found.iter().filter_map(|(_, jar)| ZipArchive::new(Cursor::new(jar)).ok());
    jars.any(|jar| jar.file_names().flatten().any(|name| name.starts_with(start)))
}

/// Adds a jar, and those that its `Class-Path` leads to; or every jar in a folder.
fn add(path: &Path, found: &mut Found) -> Result<()> {
    let unreadable = |cause| Error::cannot_read(path, &cause);
    if path.is_dir() {
        let mut inside: Vec<_> =
            path.read_dir().map_err(unreadable)?.flatten().map(|own| own.path()).collect();
        inside.sort();
        inside.retain(|own| own.extension().is_some_and(|ending| ending == "jar"));
        return inside.iter().try_for_each(|own| add(own, found));
    }
    let real = path.canonicalize().map_err(unreadable)?;
    if found.iter().any(|(own, _)| own.file_name() == real.file_name()) {
        return Ok(());
    }
    let (bytes, mut manifest) = (std::fs::read(&real).map_err(unreadable)?, String::new());
    let mut jar = ZipArchive::new(Cursor::new(&bytes)).map_err(|_| {
        Error::input(format!("{} is not a jar. Name a .jar file after `--lib`.", path.display()))
    })?;
    let _ = jar.by_name("META-INF/MANIFEST.MF").map(|mut own| own.read_to_string(&mut manifest));
    found.push((real, bytes));
    // A line that starts with a space goes on from the one above.
    let manifest = manifest.replace("\r\n", "\n").replace("\n ", "");
    let others =
        manifest.lines().find_map(|line| line.strip_prefix("Class-Path:")).unwrap_or_default();
    let others = others.split_whitespace().map(|other| path.with_file_name("").join(other));
    others.filter(|other| other.is_file()).try_for_each(|other| add(&other, found))
}
