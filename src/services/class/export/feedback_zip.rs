//! Everyone's feedback in one zip, with the file names by which Canvas or Moodle hands it out.

use std::borrow::Cow;

use super::feedback::Feedback;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::services::class::Class;
use crate::services::class::download::Kind;
use crate::services::class::gradebook::Gradebook;
use crate::services::class::student::Student;

pub struct FeedbackZip {
    pub bytes: Vec<u8>,
    pub count: usize,
    /// Each student whose feedback the LMS could not place, and why.
    pub left_out: Vec<(String, String)>,
}

pub fn make(book: &Gradebook, class: &Class, lms: Kind) -> Result<FeedbackZip> {
    let (mut entries, mut left_out) = (Vec::new(), Vec::new());
    for grade in &class.grades {
        let Some(feedback) = Feedback::of(book, class, grade)? else { continue };
        let student = &grade.student;
        let entry = match lms {
            _ if student.source != Some(lms) => {
                Err(format!("their work is not from {}", lms.noun()))
            }
            // Canvas gives the file the name of the student's own upload, such as `evens.py`. A page
            // would not open under that name, but plain text does.
            Kind::Canvas => canvas_name(student).map(|name| (name, feedback.plain_text())),
            _ => moodle_name(student).map(|name| (name, feedback.page())),
        };
        match entry {
            Ok(entry) => entries.push(entry),
            Err(why) => left_out.push((student.label(), why)),
        }
    }
    if entries.is_empty() {
        let why = left_out.first().map_or("nobody has a mark", |(_, why)| why);
        return Err(Error::input(format!(
            "no student's feedback can go in that zip: {why}. Leave out `--for`, to get a page for each."
        )));
    }
    let contents = entries.iter().map(|(name, text)| (&**name, Cow::Borrowed(text.as_bytes())));
    let bytes = files::zipped(contents).expect("writing to memory cannot fail");
    Ok(FeedbackZip { bytes, count: entries.len(), left_out })
}

/// Canvas takes the first two numbers in the name for the user and one of their uploads.
fn canvas_name(student: &Student) -> Result<String, String> {
    if student.is_anonymous() {
        return Err(
            "Canvas hid their name. Post the grades there, and `grade` a new download".into()
        );
    }
    let upload = student.upload.ok_or("Canvas takes a file only for those who uploaded one")?;
    Ok(format!("{}_{}_{upload}_feedback.txt", name_in_download(student), student.id))
}

/// The number is the download's own: a participant's, or a team's.
fn moodle_name(student: &Student) -> Result<String, String> {
    match &*student.id {
        "" => Err("Moodle has no number for the default group".into()),
        id => Ok(format!("{}_{id}_assignsubmission_file_feedback.html", name_in_download(student))),
    }
}

/// Both systems split a file's name at underscores, so this has none, and is never a bare number.
fn name_in_download(student: &Student) -> String {
    let name = student.handle.rsplit_once(&format!("_{}", student.id)).map_or("", |(name, _)| name);
    let name = name.replace(|c: char| !c.is_alphanumeric() && c != ' ', "-");
    if name.contains(char::is_alphabetic) { name } else { "student".into() }
}
