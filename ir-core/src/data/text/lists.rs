//! Comma-separated lists, as traits so that a closure gets the same parser or printer as its caller.

use std::ops::DerefMut;

use super::{Parser, Printer};
use crate::data::diagnostic::Result;

/// Reads comma-separated lists with a [`Parser`], or with anything that derefs to one.
pub trait CommaList<'s>: Sized {
    /// The parser that reads the punctuation.
    fn as_parser(&mut self) -> &mut Parser<'s>;

    /// Reads one or more items, and keeps none.
    #[inline]
    fn each_separated(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        item(self)?;
        while self.as_parser().eat(",") {
            item(self)?;
        }
        Ok(())
    }

    /// Reads any number of items between two delimiters, and keeps none.
    #[inline(always)]
    fn each_in(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result,
    ) -> Result {
        self.as_parser().expect(open)?;
        if self.as_parser().eat(close) {
            return Ok(());
        }
        self.each_separated(item)?;
        let p = self.as_parser();
        if p.eat(close) { Ok(()) } else { Err(p.expected(format_args!("`,` or `{close}`"))) }
    }

    /// Reads one or more items.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.each_separated(|p| item(p).map(|it| items.push(it)))?;
        Ok(items)
    }

    /// Reads any number of items between two delimiters.
    fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.each_in(open, close, |p| item(p).map(|it| items.push(it)))?;
        Ok(items)
    }
}

impl<'s> CommaList<'s> for Parser<'s> {
    #[inline]
    fn as_parser(&mut self) -> &mut Self {
        self
    }
}

impl<'s, T: DerefMut<Target = Parser<'s>>> CommaList<'s> for T {
    #[inline]
    fn as_parser(&mut self) -> &mut Parser<'s> {
        self
    }
}

/// Writes comma-separated lists with a [`Printer`], or with anything that derefs to one.
pub trait PrintCommas: Sized {
    /// The printer that writes the commas.
    fn as_printer(&mut self) -> &mut Printer;

    /// Writes each item with `print`, and `, ` between them.
    #[inline]
    fn commas<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.as_printer().text(", ");
            }
            print(self, item);
        }
    }
}

impl PrintCommas for Printer {
    #[inline]
    fn as_printer(&mut self) -> &mut Self {
        self
    }
}

impl<T: DerefMut<Target = Printer>> PrintCommas for T {
    #[inline]
    fn as_printer(&mut self) -> &mut Printer {
        self
    }
}
