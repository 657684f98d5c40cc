//! The JDK, and the driver that is built once for it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use include_dir::{Dir, include_dir};

use super::compiler::Compiler;
use crate::base::error::{Error, Result};
use crate::base::files::{self, Files, fingerprint};
use crate::base::sandbox::run_trusted;
use crate::language::cache::CacheFolder;
use crate::language::locate::{executable, on_path, resolved, stamp, version_numbers};
use crate::language::{Installed, bare_command};

const OLDEST: u32 = 17;
const JAR: &str = "driver.jar";
const ARCHIVE: &str = "classes.jsa";
static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/java/driver");

/// These make a JVM start quickly, keep its own messages off the protocol, and make it behave
/// alike on every machine.
const FLAGS: [&str; 18] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:ArchiveRelocationMode=0",
    "-XX:CompileThresholdScaling=0.5",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
    "-Xshare:auto",
    "-XX:+DisableAttachMechanism",
    "-Djava.io.tmpdir=.",
    "-Dsun.reflect.inflationThreshold=2147483647",
    "-Djdk.reflect.useNativeAccessorOnly=true",
    "-Djava.awt.headless=true",
    "-Dfile.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
];

/// Without a locale, a JVM cannot open a path that has an accent in it.
pub const ENVIRONMENT: &[(&str, &str)] = &[("LC_ALL", "C.UTF-8")];

pub struct Jdk {
    pub java: PathBuf,
    /// The cache entry that holds the driver, keyed by the JDK and the driver's sources.
    pub folder: PathBuf,
}

/// The first JDK on the PATH or in `JAVA_HOME` that is new enough.
pub fn locate() -> Result<Installed> {
    let home = env::var_os("JAVA_HOME").map(PathBuf::from);
    let in_home = home.iter().map(|home| executable(&home.join("bin"), "javac"));
    let mut problem = "no JDK (`javac`) is on the PATH".to_owned();
    for javac in on_path("javac").into_iter().chain(in_home) {
        let arguments = ["-J-XshowSettings:properties", "-version"];
        match resolved(&javac, &format!("{home:?}"), &arguments, from_settings)? {
            Some(found) if version_numbers(&found.version) >= vec![OLDEST] => return Ok(found),
            Some(found) => problem = format!("the JDK here is {}, which is too old", found.version),
            None => {}
        }
    }
    Err(Error::Machine(format!(
        "{problem}. Install JDK {OLDEST} or later from https://adoptium.net and open a new terminal."
    )))
}

fn from_settings(printed: &str) -> Option<Installed> {
    let setting = |name: &str| {
        printed.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "))
    };
    Some(Installed {
        path: executable(&Path::new(setting("java.home")?).join("bin"), "java"),
        version: setting("java.version")?.to_owned(),
    })
}

impl Jdk {
    pub fn get() -> Result<&'static Self> {
        static FOUND: OnceLock<Jdk> = OnceLock::new();
        if let Some(jdk) = FOUND.get() {
            return Ok(jdk);
        }
        let jdk = Self::find()?;
        Ok(FOUND.get_or_init(|| jdk))
    }

    /// The arguments of `java` that run one of the driver's classes.
    pub fn arguments(&self, flags: &[&str], libraries: Option<&Path>, class: &str) -> Vec<String> {
        let jars = env::join_paths([&*self.folder.join(JAR)].into_iter().chain(libraries));
        let (jar, class) =
            (jars.unwrap_or_default().display().to_string(), format!("{}.{class}", super::DRIVER));
        FLAGS
            .iter()
            .chain(flags)
            .chain(&["-cp", &jar, &class])
            .map(|word| word.to_string())
            .collect()
    }

    /// The flag that puts the driver on the boot class path, which skips bytecode verification.
    pub fn trust(&self) -> String {
        format!("-Xbootclasspath/a:{}", self.folder.join(JAR).display())
    }

    /// The flag that gives the compiler its archive of classes. Other JVMs start sooner without.
    pub fn archive(&self) -> Option<String> {
        let archive = self.folder.join(ARCHIVE);
        archive.is_file().then(|| format!("-XX:SharedArchiveFile={}", archive.display()))
    }

    /// What a JVM reads. Linux distributions move its settings to `/etc`, and conda keeps the
    /// libraries that it needs in the folder above.
    pub fn reads(&self) -> Vec<PathBuf> {
        let home = self.java.ancestors().nth(2).unwrap_or(&self.java);
        let settings =
            fs::read_dir("/etc").into_iter().flatten().flatten().map(|entry| entry.path());
        let settings = settings.filter(|path| path.to_string_lossy().starts_with("/etc/java"));
        let above = home.parent().filter(|folder| folder.ends_with("lib")).map(Path::to_owned);
        [home.to_owned(), self.folder.clone()].into_iter().chain(settings).chain(above).collect()
    }

    fn find() -> Result<Self> {
        let java = locate()?.path;
        let cache = CacheFolder::open("java-drivers")?;
        let sources = Files::embedded(&SOURCES);
        let key = fingerprint(sources.iter().map(|(_, text)| text).chain([&*stamp(&java)]));
        let _building = cache.lock(&key)?;
        let mut is_new = false;
        let folder = cache.entry(
            &key,
            |entry| entry.join(JAR).is_file(),
            |draft| {
                is_new = true;
                build_driver(&java, &sources, draft, &cache)
            },
        )?;
        let jdk = Self { java, folder };
        if is_new {
            jdk.archive_classes(&sources);
        }
        Ok(jdk)
    }

    /// Builds a class-data archive, which halves the compiler's time. It records the jar's final
    /// path, so it is made last. Failure is ignored.
    fn archive_classes(&self, sample: &Files) {
        let draft = self.folder.join("draft.jsa");
        let flag = format!("-XX:ArchiveClassesAtExit={}", draft.display());
        if Compiler::dry_run(self, &flag, sample) {
            let _ = fs::rename(draft, self.folder.join(ARCHIVE));
        }
    }
}

fn build_driver(java: &Path, sources: &Files, draft: &Path, cache: &CacheFolder) -> Result<()> {
    let work = draft.join("work");
    let unusable = |cause| cache.unusable(&cause);
    sources.write_into(&work).map_err(unusable)?;
    let run = |tool: &str, arguments: Vec<&OsStr>| {
        let tool = executable(java.parent().unwrap_or(java), tool);
        let ran = run_trusted(
            bare_command(&tool)
                .envs(ENVIRONMENT.iter().copied())
                .args(arguments)
                .current_dir(&work),
        );
        let complaint = match ran {
            Ok(ran) if ran.status.success() => return Ok(()),
            Ok(ran) => files::decode(&ran.stderr).lines().next().unwrap_or_default().to_owned(),
            Err(cause) => cause.to_string(),
        };
        Err(Error::Machine(format!(
            "{} failed ({complaint}). Check that the disk has space, or install the JDK again.",
            tool.display()
        )))
    };
    let flags = ["-proc:none", "-XDstringConcat=inline", "-d", "."];
    run("javac", flags.into_iter().chain(sources.paths()).map(OsStr::new).collect())?;
    let jar = format!("../{JAR}");
    run("jar", ["-c", "-0", "-M", "-f", &jar, super::DRIVER].map(OsStr::new).into())?;
    fs::remove_dir_all(&work).map_err(unusable)
}
