//! Dividing prose into sentences and words, and finding which words are denied.

/// Words that deny what follows them.
const NEGATORS: [&str; 9] =
    ["not", "no", "never", "neither", "nor", "without", "nobody", "none", "nothing"];
/// How many words after a negator are denied.
const REACH: usize = 5;
/// Words and signs that end a negation early.
const CLAUSE_BREAKS: &str = ", ; : ( ) ? = and but so because as since if then until unless when which while \
    whereas although though it there you we they otherwise just like";
/// Small words that any real sentence has some of, and a list of keywords has none of.
const GLUE: &str = "a all also an any are as at be because been but by can could do does each every for from \
    has have he his if in into is it its like may must no not of on once one onto otherwise out she should so \
    than that the their them then there these they this those to until up we what when where whether which \
    will with would yes you your ? [ =";
/// Short forms and signs, and the words they stand for.
const LONG_FORMS: &str = "cant=can,not cannot=can,not wont=will,not dont=do,not doesnt=does,not dosent=does,not \
    dosnt=does,not didnt=did,not isnt=is,not arent=are,not wasnt=was,not hasnt=has,not havent=have,not \
    couldnt=could,not wouldnt=would,not shouldnt=should,not aint=is,not theres=there,is thats=that,is \
    whats=what,is theyre=they,are youd=you,would id=i,would ill=i,will ive=i,have hes=he,is shes=she,is \
    u=you ur=your r=are w=with bc=because cos=because coz=because cuz=because til=until till=until \
    ten=10 tenth=10 10th=10 fifty=50 num=number pos=position diff=different len=length";
const MOST_WORDS: usize = 4_000;
/// A longer sentence is read in pieces, so that matching stays quick.
const MOST_WORDS_IN_A_SENTENCE: usize = 150;

pub struct Sentence {
    /// As the student wrote it.
    pub text: String,
    pub words: Vec<Word>,
}

#[derive(Clone)]
pub struct Word {
    pub text: String,
    pub stem: String,
    pub is_denied: bool,
}

/// The sentences of an answer. Each line and each item of a list is one too.
pub fn sentences(answer: &str) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let mut budget = MOST_WORDS;
    for text in unwrapped(answer).iter().flat_map(|paragraph| split(paragraph)) {
        let mut words = words(text);
        words.truncate(budget);
        budget -= words.len();
        for piece in words.chunks(MOST_WORDS_IN_A_SENTENCE) {
            let words = piece.iter().zip(denials(piece));
            sentences.push(Sentence {
                text: text.to_owned(),
                words: words
                    .map(|(text, is_denied)| Word {
                        text: text.clone(),
                        stem: String::new(),
                        is_denied,
                    })
                    .collect(),
            });
        }
    }
    sentences
}

impl Sentence {
    pub fn glue(&self) -> usize {
        self.words.iter().filter(|word| is_glue(&word.text)).count()
    }

    pub fn length(&self) -> usize {
        self.words.iter().filter(|word| word.is_word()).count()
    }
}

impl Word {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(char::is_alphanumeric)
    }
}

fn is_glue(word: &str) -> bool {
    GLUE.split_whitespace().any(|glue| glue == word)
}

pub fn is_grammar(word: &str) -> bool {
    is_glue(word)
        || NEGATORS.contains(&word)
        || CLAUSE_BREAKS.split_whitespace().any(|end| end == word)
}

/// Joins the lines that an editor has wrapped, and takes the markers off the items of lists.
fn unwrapped(answer: &str) -> Vec<String> {
    let mut paragraphs: Vec<String> = Vec::new();
    let mut is_open = false;
    for line in answer.lines().map(str::trim) {
        let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let item = unnumbered.strip_prefix(['.', ')']).filter(|_| unnumbered != line);
        let item = item.or(line.strip_prefix(['-', '*', '•', '+', '>', '#']));
        match paragraphs.last_mut() {
            Some(last) if is_open && item.is_none() && !line.is_empty() => {
                *last += &format!(" {line}")
            }
            _ => paragraphs.push(item.unwrap_or(line).trim().to_owned()),
        }
        is_open = line.chars().count() >= 50;
    }
    paragraphs
}

fn split(paragraph: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, _) in paragraph.match_indices(['.', '?', '!']) {
        let (before, after) = (paragraph[start..at].to_lowercase(), &paragraph[at + 1..]);
        let is_short_form =
            ["e.g", "i.e", " eg", " etc", " vs"].iter().any(|form| before.ends_with(form));
        if after.starts_with([' ', '"']) && !is_short_form {
            sentences.push(paragraph[start..=at].trim());
            start = at + 1;
        }
    }
    sentences.push(paragraph[start..].trim());
    sentences
}

/// Lower-case words and the signs that carry meaning, with code and short forms spelt out.
pub fn words(text: &str) -> Vec<String> {
    let mut text = text.to_lowercase().replace('’', "'").replace("it's", "it is");
    for (sign, meaning) in [
        ("->", " then "),
        ("=>", " then "),
        ("→", " then "),
        ("!=", " is not "),
        ("==", " is "),
        ("<", " under "),
        (" - ", " : "),
        ("+=", " add "),
    ] {
        text = text.replace(sign, meaning);
    }
    let mut spaced = String::new();
    for character in text.chars().filter(|c| *c != '\'') {
        match character {
            ',' | ';' | ':' | '(' | ')' | '?' | '[' | '=' => spaced.extend([' ', character, ' ']),
            _ if character.is_alphanumeric() => spaced.push(character),
            _ => spaced.push(' '),
        }
    }
    let long_form = |word: &str| -> Vec<String> {
        let forms = LONG_FORMS.split_whitespace().filter_map(|form| form.split_once('='));
        let long = forms.into_iter().find(|(short, _)| *short == word).map(|(_, long)| long);
        long.map_or(vec![word.to_owned()], |long| long.split(',').map(str::to_owned).collect())
    };
    spaced.split_whitespace().flat_map(long_form).collect()
}

/// For each word, whether a negator reaches it. "Not only", "nothing stops" and
/// "if it is not" deny nothing.
fn denials(words: &[String]) -> Vec<bool> {
    let mut reach: usize = 0;
    let denied = words.iter().enumerate().map(|(index, word)| {
        if CLAUSE_BREAKS.split_whitespace().any(|end| end == word) || word == "only" {
            reach = 0;
        }
        let is_denied = reach > 0;
        reach = match word.as_str() {
            "not" if words[index.saturating_sub(3)..index].iter().any(|word| word == "if") => 0,
            word if NEGATORS.contains(&word) => REACH,
            "stop" | "stops" | "prevent" | "prevents" | "against" => 0,
            _ => reach.saturating_sub(1),
        };
        is_denied
    });
    denied.collect()
}
