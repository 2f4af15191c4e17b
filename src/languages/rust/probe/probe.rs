// Logs the variables at a statement that panics. It becomes a module beside each probed statement, so it has to
// compile in every edition and in a crate without the standard prelude.
extern crate std;

use self::std::fmt::{self, Debug, Write as FormatWrite};
use self::std::io::Write;
use self::std::string::String;
use self::std::sync::atomic::{AtomicUsize, Ordering};
use self::std::vec::Vec;
use self::std::{cell, env, fs, ops, thread};

const MAX_VALUE_BYTES: usize = 240;
const MAX_RECORDS: usize = 200;
/// Values are formatted each time that the statement is reached. Past this, a thread's statement gives none.
const MAX_VISITS: usize = 100_000;

static ORDER: AtomicUsize = AtomicUsize::new(0);
static WRITTEN: AtomicUsize = AtomicUsize::new(0);
self::std::thread_local! {
    static VISITS: cell::Cell<usize> = cell::Cell::new(0);
    /// A `Debug` implementation may itself reach the statement.
    static IS_FORMATTING: cell::Cell<bool> = cell::Cell::new(false);
}

/// `Value(&x).show()` finds this method where `x` is `Debug`, and through `Deref` that of `Opaque` where it is not.
pub struct Value<'a, T: ?Sized + 'a>(pub &'a T);
pub struct Opaque;

impl<'a, T: ?Sized + Debug> Value<'a, T> {
    pub fn show(&self) -> String {
        let mut text = Bounded(String::new());
        IS_FORMATTING.with(|it| it.set(true));
        if text.write_fmt(format_args!("{:?}", self.0)).is_err() {
            text.0.push('…');
        }
        IS_FORMATTING.with(|it| it.set(false));
        text.0
    }
}

impl<'a, T: ?Sized> ops::Deref for Value<'a, T> {
    type Target = Opaque;
    fn deref(&self) -> &Opaque {
        &Opaque
    }
}

impl Opaque {
    pub fn show(&self) -> String {
        String::from("(not Debug)")
    }
}

struct Bounded(String);

impl FormatWrite for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            if self.0.len() >= MAX_VALUE_BYTES {
                return Err(fmt::Error);
            }
            self.0.push(character);
        }
        Ok(())
    }
}

/// Holds the values from before the statement, and logs them if a panic unwinds through it.
pub struct Guard {
    site: usize,
    order: usize,
    pub is_armed: bool,
    variables: Vec<(&'static str, String)>,
}

impl Guard {
    pub fn new(site: usize) -> Guard {
        let is_armed = !thread::panicking()
            && !IS_FORMATTING.with(|it| it.get())
            && VISITS.with(|it| it.replace(it.get().saturating_add(1))) < MAX_VISITS;
        Guard { site, order: ORDER.fetch_add(1, Ordering::Relaxed), is_armed, variables: Vec::new() }
    }

    pub fn add(&mut self, name: &'static str, value: String) {
        self.variables.push((name, value));
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        if !self.is_armed || !thread::panicking() || WRITTEN.fetch_add(1, Ordering::Relaxed) >= MAX_RECORDS {
            return;
        }
        let pair = |it: &(&str, String)| self::std::format!(r#"{{"name":{},"value":{}}}"#, json(it.0), json(&it.1));
        let line = self::std::format!(
            "{{\"site\":{},\"order\":{},\"test\":{},\"variables\":[{}]}}\n",
            self.site,
            self.order,
            json(thread::current().name().unwrap_or("<unnamed>")),
            self.variables.iter().map(pair).collect::<Vec<_>>().join(","),
        );
        let path = env::var_os("REDGREEN_PROBE_LOG").unwrap_or_default();
        let log = fs::OpenOptions::new().append(true).create(true).open(path);
        let _ = log.and_then(|mut file| file.write_all(line.as_bytes()));
    }
}

fn json(text: &str) -> String {
    let mut quoted = String::from("\"");
    for character in text.chars() {
        if character < ' ' || character == '"' || character == '\\' {
            let _ = quoted.write_fmt(format_args!("\\u{:04x}", character as u32));
        } else {
            quoted.push(character);
        }
    }
    quoted + "\""
}
