//! Enums and flags, in each way of storing them.

use ir_core::prelude::*;

use crate::text::*;

#[attribute(dialect = T, name = "dir")]
#[derive(Default)]
enum Direction {
    #[default]
    Up,
    #[case(name = "down-left")]
    DownLeft,
}

#[attribute(dialect = T, format = "`<` `speed` $value `>`")]
enum Speed {
    Slow,
    VeryFast,
}

#[attribute(integer = I8)]
enum Level {
    Low = 2,
    High = 200,
}

#[attribute(keyword)]
enum Mode {
    Read,
    Write,
}

#[attribute(dialect = T, flags)]
enum Rights {
    None = 0,
    Read,
    Write,
    Run,
    Edit = 3,
}

#[op(dialect = T, format = "$direction $speed $level $mode (`rights` `` $rights^)? attr-dict")]
struct Move {
    #[attr]
    direction: Direction,
    #[attr]
    speed: Speed,
    #[attr]
    level: Level,
    #[attr]
    mode: Mode,
    #[attr(default = Rights::NONE)]
    rights: Rights,
}

#[test]
fn formats_spell_cases_as_keywords() {
    let custom = r#"t.move <"down-left"> <speed very_fast> high write rights<edit | run>"#;
    let generic = r#""t.move"() <{direction = #t.dir<"down-left">, level = -56 : i8, mode = "write", rights = #t.rights<edit | run>, speed = #t.speed<speed very_fast>}> : () -> ()"#;
    forms(custom, generic);
    round_trip("t.move <up> <speed slow> low read");
    rejects("t.move <up> <speed slow> medium read", "one of `low`, `high`");
    rejects(&generic.replace("-56", "3"), "`level` must be an i8 that stands for");

    let ir = parse(custom);
    let op = find::<Move>(&ir);
    assert_eq!(
        (op.direction(&ir), op.level(&ir), op.mode(&ir)),
        (Direction::DownLeft, Level::High, Mode::Write)
    );
}

#[test]
fn flags_combine() {
    let edit = Rights::READ | Rights::WRITE;
    assert_eq!((edit, Rights::RUN.bits(), Rights::default()), (Rights::EDIT, 4, Rights::NONE));
    assert!(edit.contains(Rights::READ) && !Rights::READ.contains(edit));
    assert_eq!((edit & Rights::WRITE, edit.without(Rights::WRITE)), (Rights::WRITE, Rights::READ));
    assert_eq!((Rights::READ | Rights::RUN).to_string(), "read | run");
    assert_eq!(Attr::parse(&context(), "#t.rights<write|read>").unwrap(), edit.into());
    assert_eq!(Rights::from_bits(8), None);
    assert_eq!(Attr::from(Direction::default()).cast::<Direction>(), Some(Direction::Up));
}
