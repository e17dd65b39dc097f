//! The picture of one function: its buffers over time, and below them the bytes that are live.

use std::fmt::{self, Display, Formatter};

use super::page::{Bytes, Size, Text};
use super::usage::{Buffer, Kind, Usage};
use crate::buffers::{Item, pack};

const LEFT: f64 = 70.0;
const WIDTH: f64 = 1060.0;
/// The top and the height of each panel.
const MAP: (f64, f64) = (26.0, 250.0);
const CURVE: (f64, f64) = (316.0, 100.0);
/// Larger buffers are drawn this large, so that offsets cannot overflow.
const LARGEST: u64 = 1 << 40;

/// The chart of the function with this index.
pub(super) struct Chart<'a>(pub usize, pub &'a Usage);

impl Display for Chart<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, r#"<svg viewBox="0 0 1140 442" role="img" aria-label="Buffers over time">"#)?;
        self.map(f)?;
        self.curve(f)?;
        let (usage, bottom) = (self.1, CURVE.0 + CURVE.1);
        for time in (0..usage.duration).step_by(tick_step(usage.duration as u128, 10) as usize) {
            let label = if time == 0 { "op " } else { "" };
            let (x, y) = (self.x(time), bottom + 18.0);
            write!(f, r#"<text x="{x:.1}" y="{y}" text-anchor="middle">{label}{time}</text>"#)?;
        }
        for (index, copy) in usage.copies.iter().enumerate() {
            let (x, y) = (self.middle(copy.time), MAP.0 + MAP.1 + 3.0);
            write!(
                f,
                r##"<a href="#c{}-{index}"><path class="copy" d="M{x:.1} {y}l5 9h-10z">"##,
                self.0
            )?;
            write!(
                f,
                "<title>copy of {}: {}</title></path></a>",
                Size(copy.size),
                Text(&copy.reason)
            )?;
        }
        writeln!(f, "</svg>")
    }
}

impl Chart<'_> {
    fn x(&self, time: usize) -> f64 {
        LEFT + WIDTH * time as f64 / self.1.duration.max(1) as f64
    }

    fn middle(&self, time: usize) -> f64 {
        self.x(time).midpoint(self.x(time + 1))
    }

    fn map(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let buffers = &self.1.buffers;
        // A buffer of unknown size is drawn as a quarter of the peak, and hatched.
        let unknown = u64::try_from(self.1.peak() / 4).unwrap_or(LARGEST);
        let size = |it: &Buffer| it.size.unwrap_or(unknown).clamp(1, LARGEST);
        let (offsets, top) = stack(buffers, size);
        let has_scale = buffers.iter().all(|it| it.size.is_some_and(|size| size <= LARGEST));
        axis(f, "Buffers", MAP, if has_scale { top.into() } else { 0 })?;
        let scale = MAP.1 / top.max(1) as f64;
        for (index, (buffer, offset)) in buffers.iter().zip(offsets).enumerate() {
            let (x, height) = (self.x(buffer.start), (size(buffer) as f64 * scale).max(1.0));
            let width = (self.x(buffer.end + 1) - x).max(0.6);
            let y = MAP.0 + MAP.1 - offset as f64 * scale - height;
            let (class, ty) = (buffer.class(), Text(buffer.ty));
            write!(f, r##"<a href="#b{}-{index}"><rect class="{class} s{}" "##, self.0, index % 3)?;
            write!(f, r#"x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}">"#)?;
            writeln!(f, "<title>#{index} {ty}, {}</title></rect></a>", Size(buffer.size))?;
        }
        Ok(())
    }

    fn curve(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (usage, bottom) = (self.1, CURVE.0 + CURVE.1);
        let is_exact = usage.buffers.iter().all(|it| it.size.is_some());
        let title = if is_exact { "Live bytes" } else { "Live bytes of static size" };
        axis(f, title, CURVE, usage.peak())?;
        write!(f, r#"<path class="live" d="M{LEFT} {bottom}"#)?;
        let mut level = 0;
        for (time, &live) in usage.live.iter().enumerate() {
            if std::mem::replace(&mut level, live) != live {
                let y = bottom - CURVE.1 * live as f64 / usage.peak() as f64;
                write!(f, "H{:.1}V{y:.1}", self.x(time))?;
            }
        }
        write!(f, r#"z"/>"#)?;
        if usage.peak() == 0 {
            return Ok(());
        }
        let x = self.middle(usage.peak_time);
        let anchor = if x > LEFT + WIDTH - 100.0 { "end" } else { "middle" };
        write!(f, r#"<path class="peak" d="M{x:.1} {}V{bottom}"/>"#, MAP.0 - 4.0)?;
        let (x, y) = (x.max(LEFT + 150.0), MAP.0 - 9.0);
        write!(f, r#"<text class="peak" x="{x:.1}" y="{y}" text-anchor="{anchor}">"#)?;
        let what = if is_exact { "peak" } else { "static peak" };
        write!(f, "{what} {} at op {}</text>", Bytes(usage.peak()), usage.peak_time)
    }
}

/// A height for each buffer at which it covers no other, and the height of all. A view is where its
/// arena has it.
fn stack(buffers: &[Buffer], size: impl Fn(&Buffer) -> u64) -> (Vec<u64>, u64) {
    let count = buffers.len();
    let whole = buffers.iter().enumerate().filter(|it| !matches!(it.1.kind, Kind::Planned(..)));
    let item = |(index, it): (usize, &Buffer)| Item {
        start: 2 * it.start * count + index,
        end: (2 * it.end + 1) * count + index,
        size: size(it),
    };
    let (packed, mut top) = pack(&whole.map(item).collect::<Vec<_>>());
    let (mut packed, mut offsets) = (packed.into_iter(), Vec::<u64>::new());
    for buffer in buffers {
        let offset = match buffer.kind {
            Kind::Planned(arena, offset) => offsets[arena] + offset.min(LARGEST),
            _ => packed.next().unwrap_or(0),
        };
        top = top.max(offset + size(buffer));
        offsets.push(offset);
    }
    (offsets, top)
}

/// The title and the grid of a panel whose top is at `most` bytes.
fn axis(f: &mut Formatter<'_>, title: &str, (top, height): (f64, f64), most: u128) -> fmt::Result {
    write!(f, r#"<text class="title" x="{LEFT}" y="{}">{title}</text>"#, top - 9.0)?;
    let step = tick_step(most, (height / 33.0) as u128);
    for bytes in (0..=most / step).map(|it| it * step) {
        let y = top + height - height * bytes as f64 / most.max(1) as f64;
        write!(f, r#"<path class="grid" d="M{LEFT} {y:.1}h{WIDTH}"/>"#)?;
        let (x, y) = (LEFT - 8.0, y + 4.0);
        write!(f, r#"<text x="{x}" y="{y:.1}" text-anchor="end">{}</text>"#, Bytes(bytes))?;
    }
    Ok(())
}

/// The least round step that covers `range` in `count` steps.
fn tick_step(range: u128, count: u128) -> u128 {
    let steps = (0..36).flat_map(|power| [1, 2, 5].map(|it| it * 10u128.pow(power)));
    steps.into_iter().find(|step| step * count >= range).unwrap_or(range)
}
