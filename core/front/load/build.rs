//! Embeds every Python file under `lib` as a table of `(relative path, bytes)`, sorted by path.
//! Comments and the text of docstrings stay behind, and all code keeps its line and column.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn find_sources(directory: &Path, prefix: &str, found: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            find_sources(&entry.path(), &format!("{path}/"), found)?;
        } else if path.ends_with(".py") {
            found.push(path);
        }
    }
    Ok(())
}

/// The length of the string literal that `text` starts with. Even in a raw one, a backslash keeps the
/// next character from ending it.
fn literal_length(text: &[u8]) -> usize {
    let quote = &text[..if text.starts_with(&[text[0]; 3]) { 3 } else { 1 }];
    let mut length = quote.len();
    while !text[length..].starts_with(quote) {
        length += if text[length] == b'\\' { 2 } else { 1 };
    }
    length + quote.len()
}

fn without_prose(mut source: &[u8]) -> Vec<u8> {
    let (mut code, mut brackets) = (Vec::new(), 0);
    while let Some(&byte) = source.first() {
        let length = match byte {
            b'#' => source.iter().position(|&it| it == b'\n').unwrap_or(source.len()),
            b'"' | b'\'' => literal_length(source),
            _ => 1,
        };
        let (token, rest) = source.split_at(length);
        let opens_body =
            || brackets == 0 && matches!(code.trim_ascii_end().last(), None | Some(b':'));
        if byte == b'#' {
            let blanks = code.iter().rev().take_while(|&&it| it == b' ').count();
            code.truncate(code.len() - blanks);
        } else if token.starts_with(b"\"\"\"") && rest.starts_with(b"\n") && opens_body() {
            code.extend(b"\"\"");
            code.extend(token.iter().filter(|&&it| it == b'\n'));
        } else {
            brackets += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
            code.extend(token);
        }
        source = rest;
    }
    code
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../../lib");
    let mut paths = Vec::new();
    find_sources(Path::new("../../lib"), "", &mut paths)?;
    paths.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let mut rows = String::new();
    for path in paths {
        let code = without_prose(&fs::read(Path::new("../../lib").join(&path))?);
        rows += &format!("({path:?}, b\"{}\"),\n", code.escape_ascii());
    }
    fs::write(out.join("library.rs"), format!("&[\n{rows}]"))
}
