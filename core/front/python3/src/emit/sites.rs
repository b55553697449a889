//! The table of the places that tracebacks show. `model/tracebacks.py` reads it.

use indexmap::IndexSet;
use kindling_source::{Sources, Span};

use super::literals;

#[derive(PartialEq, Eq, Hash)]
pub struct Site {
    pub span: Span,
    /// The operator or the brackets, which CPython marks apart.
    pub anchor: Option<Span>,
    pub function: String,
    /// The site of the comprehension that this one lies in, which is a frame further out, or 0.
    pub outer: usize,
}

#[derive(Default)]
pub struct Sites(IndexSet<Site>);

impl Sites {
    /// Counts from 1.
    pub fn number(&mut self, site: Site) -> usize {
        self.0.insert_full(site).0 + 1
    }

    pub fn table(&self, sources: &Sources) -> String {
        let mut names = IndexSet::new();
        let mut numbers = Vec::new();
        for site in &self.0 {
            let file = sources.file(site.span.file).expect("a site lies in a file");
            let place = |offset| {
                let (line, column) = file.line_and_column(offset);
                (line as usize, column as usize - 1)
            };
            let (start, end) = (place(site.span.start), place(site.span.end));
            let anchor = site.anchor.filter(|_| start.0 == end.0);
            let anchor = anchor.map_or((0, 0), |it| (place(it.start).1, place(it.end).1));
            let [path, function] = [&file.path, &site.function].map(|it| names.insert_full(it).0);
            numbers.extend([
                path, function, start.0, end.0, start.1, end.1, anchor.0, anchor.1, site.outer,
            ]);
        }
        let width = format!("{:x}", numbers.iter().max().unwrap_or(&0)).len();
        let table: String = numbers.iter().map(|number| format!("{number:0width$x}")).collect();
        let names: String = names.iter().map(|name| literals::text(name) + ", ").collect();
        format!("describe_sites('{table}', {width}, [{names}u''])\n")
    }
}
