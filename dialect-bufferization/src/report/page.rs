//! The page around the charts. It has no script, and all text from the program goes through [`Text`].

use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter, from_fn};

use ir_core::{Location, LocationKind};

use super::chart::Chart;
use super::usage::{Buffer, Kind, Usage};

/// Longer tables are folded into parts of this many rows, which a browser lays out only on demand.
const ROWS: usize = 250;
/// How many of the buffers that live at the peak are listed.
const LARGEST: usize = 8;

const HEAD: &str = concat!(
    "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>Memory report</title>\n",
    "<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n",
    include_str!("page.css"),
    "</style>\n<svg width=\"0\" height=\"0\"><pattern id=\"hatch\" width=\"6\" height=\"6\" ",
    "patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\"><path d=\"M0 0h3v6h-3z\"/>",
    "</pattern></svg>\n<h1>Memory report</h1>\n",
);

const NOTE: &str = "Time counts ops in the order of the text, so a loop is shown once and the arms of \
    a branch in turn. The peak counts what a callee allocates, but no argument or global. A box's \
    height is its size; its position is its offset only in an arena.";

/// Shows its contents as text, whatever they are.
pub(super) struct Text<T>(pub T);

impl<T: Display> Display for Text<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&html_escape::encode_quoted_attribute(&self.0.to_string()))
    }
}

/// A size in decimal units.
pub(super) struct Bytes(pub u128);

impl Display for Bytes {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let power = (self.0.max(1).ilog10() / 3).min(5);
        let amount = self.0 as f64 / 1000f64.powi(power as i32);
        let precision = if amount < 10.0 { 100.0 } else { 10.0 };
        let unit = ["B", "kB", "MB", "GB", "TB", "PB"][power as usize];
        write!(f, "{} {unit}", (amount * precision).round() / precision)
    }
}

/// A size that may be unknown.
pub(super) struct Size(pub Option<u64>);

impl Display for Size {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(size) => Bytes(size.into()).fmt(f),
            None => f.write_str("dynamic"),
        }
    }
}

/// The sum of the sizes that are known, and how many are not.
fn total(sizes: impl Iterator<Item = Option<u64>> + Clone) -> impl Display {
    let known = Bytes(sizes.clone().flatten().map(u128::from).sum());
    match (known.0, sizes.filter(Option::is_none).count()) {
        (_, 0) => known.to_string(),
        (0, unknown) => format!("{unknown} dynamic"),
        (_, unknown) => format!("{known} + {unknown} dynamic"),
    }
}

/// A cell with a place. The folders of its file are left to the tooltip.
fn place(location: Option<Location>) -> impl Display {
    from_fn(move |f| {
        let Some(location) = location.filter(|it| !it.is_unknown()) else {
            return write!(f, "<td>");
        };
        let Some(at) = location.file_range() else {
            return write!(f, "<td class=c>{}", Text(location));
        };
        let path = String::from_utf8_lossy(at.file.as_bytes());
        write!(f, r#"<td class=c title="{}">"#, Text(&path))?;
        if let LocationKind::Name { name, .. } = location.kind() {
            write!(f, "{} ", Text(String::from_utf8_lossy(name.as_bytes())))?;
        }
        let file = path.rsplit(['/', '\\']).next().unwrap_or_default();
        write!(f, "{}:{}:{}", Text(file), at.line, at.column)
    })
}

impl Buffer {
    /// Its colour, which is also its word in the legend.
    pub(super) fn class(&self) -> &'static str {
        if self.size.is_none() { "dynamic" } else { self.kind.name() }
    }
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Temporary => "temporary",
            Self::Returned => "returned",
            Self::NeverFreed => "unfreed",
            Self::Stack => "stack",
            Self::Arena => "arena",
            Self::Planned(..) => "planned",
        }
    }
}

pub(super) struct Page<'a>(pub &'a [Usage]);

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(HEAD)?;
        let shown = self.0.iter().filter(|it| !it.buffers.is_empty() || !it.copies.is_empty());
        let sections: Vec<Section> =
            shown.enumerate().map(|(id, usage)| Section { id, usage }).collect();
        if sections.is_empty() {
            writeln!(
                f,
                "<p>No function allocates or copies a buffer. Has <code>--bufferize</code> run?</p>"
            )?;
        } else if sections.len() > 1 {
            let mut by_peak: Vec<&Section> = sections.iter().collect();
            by_peak.sort_by_key(|it| Reverse(it.usage.peak()));
            let head = "<th>Function<th class=n>Peak<th class=n>Buffers<th class=n>Copies";
            f.write_str("<section>")?;
            table(f, "Functions", head, by_peak.len(), |f, row| {
                let &Section { id, usage } = by_peak[row];
                write!(f, r##"<tr><td><a href="#f{id}">{}</a>"##, Text(&usage.name))?;
                let (peak, buffers) = (by_peak[row].peak(), usage.holders().count());
                writeln!(
                    f,
                    "<td class=n>{peak}<td class=n>{buffers}<td class=n>{}",
                    usage.copies.len()
                )
            })?;
            f.write_str("</section>")?;
        }
        sections.iter().try_for_each(|it| it.fmt(f))?;
        writeln!(f, "<footer>{NOTE}</footer></html>")
    }
}

fn table(
    f: &mut Formatter<'_>,
    title: &str,
    head: &str,
    count: usize,
    row: impl Fn(&mut Formatter<'_>, usize) -> fmt::Result,
) -> fmt::Result {
    if count > 0 {
        writeln!(f, "<h3>{title}</h3>")?;
    }
    for first in (0..count).step_by(ROWS) {
        let end = count.min(first + ROWS);
        let (open, close) = match count > ROWS {
            true => (format!("<details><summary>{first} to {}</summary>", end - 1), "</details>"),
            false => (String::new(), ""),
        };
        write!(f, "{open}<table><tr>{head}")?;
        (first..end).try_for_each(|index| row(f, index))?;
        writeln!(f, "</table>{close}")?;
    }
    Ok(())
}

struct Section<'a> {
    id: usize,
    usage: &'a Usage,
}

impl Display for Section<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let &Self { id, usage } = self;
        writeln!(f, r#"<section id="f{id}"><h2>{}</h2>"#, Text(&usage.name))?;
        self.figures(f)?;
        if !usage.buffers.is_empty() {
            Chart(id, usage).fmt(f)?;
            self.legend(f)?;
        }
        self.copies(f)?;
        let head = "<th class=n>#<th class=n>Size<th>Type<th>Kind<th>First used by<th>Place\
            <th class=n>Ops<th>Lifetime";
        let lives_at_peak =
            |it: &(usize, &Buffer)| (it.1.start..=it.1.end).contains(&usage.peak_time);
        let mut largest: Vec<_> = usage.holders().filter(lives_at_peak).collect();
        largest.sort_by_key(|it| Reverse(it.1.size));
        if usage.buffers.len() > LARGEST && usage.peak() > 0 {
            table(f, "Largest at the peak", head, largest.len().min(LARGEST), |f, row| {
                f.write_str("<tr>")?;
                self.buffer(f, largest[row].0)
            })?;
        }
        table(f, "Buffers", head, usage.buffers.len(), |f, index| {
            write!(f, r#"<tr id="b{id}-{index}">"#)?;
            self.buffer(f, index)
        })?;
        writeln!(f, "</section>")
    }
}

impl Section<'_> {
    fn peak(&self) -> String {
        match (self.usage.peak(), !self.usage.is_dynamic) {
            (peak, true) => Bytes(peak).to_string(),
            (0, false) => "dynamic".into(),
            (peak, false) => format!("{} + dynamic", Bytes(peak)),
        }
    }

    fn figures(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let usage = self.usage;
        let sizes = usage.holders().map(|it| it.1.size);
        let arenas = usage.buffers.iter().filter(|it| it.kind == Kind::Arena).map(|it| it.size);
        let copied = usage.copies.iter().map(|it| it.size);
        write!(
            f,
            "<dl><div><dt>Peak<dd>{}<small>{} static bytes</small></div>",
            self.peak(),
            usage.peak()
        )?;
        if arenas.clone().next().is_some() {
            let views =
                usage.buffers.iter().filter(|it| matches!(it.kind, Kind::Planned(..))).count();
            write!(
                f,
                "<div><dt>Arena<dd>{}<small>holds {views} buffers</small></div>",
                total(arenas)
            )?;
        }
        let count = sizes.clone().count();
        write!(f, "<div><dt>Buffers<dd>{count}<small>{} in all</small></div>", total(sizes))?;
        let count = usage.copies.len();
        writeln!(f, "<div><dt>Copies<dd>{count}<small>{} in all</small></div></dl>", total(copied))
    }

    fn legend(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut classes: Vec<_> = self.usage.buffers.iter().map(Buffer::class).collect();
        classes.extend(self.usage.copies.first().map(|_| "copy"));
        classes.sort_unstable();
        classes.dedup();
        f.write_str("<p class=legend>")?;
        classes.iter().try_for_each(|class| write!(f, "<i class={class}></i>{class} "))?;
        writeln!(f, "</p>")
    }

    fn copies(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let head = "<th class=n>Op<th class=n>Size<th>Type<th>Because<th>Written at<th>Defined at<th>Read at";
        table(f, "Copies", head, self.usage.copies.len(), |f, index| {
            let copy = &self.usage.copies[index];
            let (size, ty, reason) = (Size(copy.size), Text(copy.ty), &copy.reason);
            write!(
                f,
                r#"<tr id="c{}-{index}"><td class=n>{}<td class=n>{size}"#,
                self.id, copy.time
            )?;
            write!(f, "<td class=c>{ty}<td>{}", Text(reason))?;
            let places = [Some(reason.write), reason.definition, reason.read];
            places.into_iter().try_for_each(|it| place(it).fmt(f))?;
            writeln!(f)
        })
    }

    fn buffer(&self, f: &mut Formatter<'_>, index: usize) -> fmt::Result {
        let it = &self.usage.buffers[index];
        write!(
            f,
            "<td class=n>{index}<td class=n>{}<td class=c>{}<td>",
            Size(it.size),
            Text(it.ty)
        )?;
        match it.kind {
            Kind::Planned(arena, offset) => write!(f, "at {offset} in #{arena}")?,
            kind => f.write_str(kind.name())?,
        }
        write!(f, "<td class=c>{}{}", Text(it.first_user), place(Some(it.location)))?;
        let share = |ops: usize| 100.0 * ops as f64 / self.usage.duration as f64;
        let (left, width) = (share(it.start), share(it.end + 1 - it.start));
        write!(f, "<td class=n>{}–{}<td><span><i class={}", it.start, it.end, it.class())?;
        writeln!(f, r#" style="left:{left:.1}%;width:{width:.1}%"></i></span>"#)
    }
}
