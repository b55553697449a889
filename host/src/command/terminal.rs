//! The command's own messages on stderr, in colour where that is wanted.

use std::io::IsTerminal;
use std::time::Duration;

use anstream::ColorChoice;
use clap::builder::styling::{AnsiColor, Style};

pub const HEADING: Style = Style::new().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
const NEWS: Style = AnsiColor::Green.on_default().bold();
const ERASE_LINE: &str = "\r\x1b[K";

/// Colour is off in a pipe and with `NO_COLOR`, unless `CLICOLOR_FORCE` asks for it.
pub fn has_color() -> bool {
    anstream::AutoStream::choice(&std::io::stderr()) != ColorChoice::Never
}

/// The text with its styles, or without.
pub fn colored(text: &str, has_color: bool) -> String {
    if has_color { text.to_owned() } else { anstream::adapter::strip_str(text).to_string() }
}

pub fn error(message: &str) {
    say(&format!("{ERROR}error{ERROR:#}: {message}"));
}

pub fn news(word: &str, message: &str) {
    say(&format!("{NEWS}{word}{NEWS:#} {message}"));
}

pub fn say(line: &str) {
    draw(&colored(&format!("{line}\n"), has_color()));
}

/// Shows the stage of a slow translation. The line is erased before anything else is written.
#[derive(Default)]
pub struct ProgressLine {
    is_shown: bool,
    /// The program has written a part of a line, which erasing would take along.
    is_blocked: bool,
}

impl ProgressLine {
    pub fn is_possible() -> bool {
        std::io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|it| it != "dumb")
    }

    /// `finished` is the last stage that is over.
    pub fn show(&mut self, finished: Option<&str>, elapsed: Duration) {
        let doing = match finished {
            None => "importing",
            Some("load") => "inferring types",
            Some("emit" | "engine") => "compiling",
            Some(_) => "optimizing",
        };
        if !self.is_blocked {
            let style = if has_color() { NEWS } else { Style::new() };
            let seconds = elapsed.as_secs_f64();
            draw(&format!("{ERASE_LINE}{style}Translating{style:#} for {seconds:.1} s: {doing}"));
            self.is_shown = true;
        }
    }

    /// Erases the line, before `text` is written to stderr.
    pub fn hide(&mut self, text: &[u8]) {
        if std::mem::take(&mut self.is_shown) {
            draw(ERASE_LINE);
        }
        self.is_blocked = text.last().map_or(self.is_blocked, |&last| last != b'\n');
    }
}

fn draw(text: &str) {
    // If stderr is closed, the exit status is all that is left to say.
    let _ =
        same_file::Handle::stderr().map(|it| kindling::write_all(it.as_file(), text.as_bytes()));
}
