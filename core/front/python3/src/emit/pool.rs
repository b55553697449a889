//! The prebuilt objects that the code refers to, each made once.

use indexmap::IndexMap;

use super::literals;
use super::writer::Code;

/// From the expression that makes an object to the global that holds it.
#[derive(Default)]
pub struct Pool(IndexMap<String, String>);

impl Pool {
    pub fn add(&mut self, prefix: char, maker: String) -> Code {
        let number = self.0.len();
        Code::stable(self.0.entry(maker).or_insert_with(|| format!("{prefix}{number}")).clone())
    }

    pub fn constant(&mut self, maker: String) -> Code {
        self.add('K', maker)
    }

    pub fn string(&mut self, text: &str) -> Code {
        self.constant(format!("string({})", literals::text(text)))
    }

    pub fn attribute(&mut self, name: &str) -> Code {
        self.add('N', format!("name({})", literals::text(name)))
    }

    pub fn definitions(&self) -> String {
        self.0.iter().map(|(maker, name)| format!("{name} = {maker}\n")).collect()
    }
}
